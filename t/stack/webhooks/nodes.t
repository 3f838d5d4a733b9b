# Delivery through restarts, with several nodes, and what it costs the store.
use v5.36;
use lib 't/lib';

use Edges         qw(start_centre start_edge);
use List::Util    qw(first uniq);
use Stack         qw(eventually eventually_is finish wait_until);
use Stack::Clicks qw(flood fold_uploads metric);
use Stack::Receiver;
use Test::More;
use Time::HiRes qw(time);

my $store    = Stack::MariaDB->start( lean => 1, patient => 1 );
my $receiver = Stack::Receiver->start;

sub create_many ( $node, $prefix, $count ) {
    return $node->api( POST => 'batch', { links => [ map { { code => "$prefix-$_", url => 'https://example.com/' } } 1 .. $count ] } );
}

# Runs the code, idles for five seconds or more, and returns the statements about webhooks and the seconds.
sub statements_during ($code) {
    my $logged = sub ($table) { $store->sql("SELECT COUNT(*) FROM mysql.general_log WHERE argument LIKE '%shortlink_$table%' AND argument NOT LIKE '%general_log%'") };
    my $started = time;
    $store->sql(q{TRUNCATE mysql.general_log; SET GLOBAL log_output = 'TABLE', GLOBAL general_log = 1});
    $code->();
    my $polls = $logged->('changes');
    wait_until( 'fifty polls', sub { sleep 1; $logged->('changes') > $polls + 50 } );
    $store->sql('SET GLOBAL general_log = 0');
    return ( $logged->('webhook'), time - $started );
}

subtest 'what the store is asked' => sub {
    my $node = start_centre( store => $store, workers => 1 );
    my ($asked) = statements_during( sub { $node->create( reuse => \0 ) for 1 .. 20 } );
    cmp_ok $asked, '<=', 1, 'a node that has no webhook looks for one only once, and its creates never do';

    my $id = $receiver->subscribe( $node, '/idle' )->{id};
    $node->reload( workers => 16 );
    ( $asked, my $seconds ) = statements_during( sub { } );
    cmp_ok $asked / $seconds, '<', 8, 'of 16 workers, not each looks after a webhook';
    $node->api( DELETE => "webhooks/$id" );
};

my @nodes = map { start_centre( store => $store ) } 1, 2;

subtest 'a receiver that is down' => sub {
    my $id = $receiver->subscribe( $nodes[0], '/down' )->{id};
    $receiver->answer( '/down', status => 503 );
    my $edge = start_edge( to => [ $nodes[0] ], workers => 1 );
    $nodes[0]->create( code => $_ ) for qw(clicked other);
    flood( $_, 50, '/clicked' ) for $edge, $nodes[1];
    wait_until( 'the clicks', sub { $nodes[0]->api( GET => 'links/clicked' )->{json}{clicks} == 100 } );
    fold_uploads( $nodes[0], 'other' );
    $nodes[1]->api( DELETE => 'links/clicked' );
    wait_until( 'an attempt', sub { $receiver->requests('/down') } );
    $_->stop for $edge, @nodes;
    $store->sql('DELETE FROM shortlink_events');
    $receiver->answer('/down');
    $_->start for @nodes;

    eventually_is sub { $nodes[0]->api( GET => "webhooks/$id" )->{json}{backlog} }, 0, 'gets its backlog after all nodes have restarted';
    is $receiver->sums('/down')->{clicks}, 100, 'with all clicks, those of an edge too, though they were folded meanwhile';
    is_deeply [ map {"$_->{type} $_->{data}{code}"} grep { $_->{data}{code} } $receiver->messages('/down') ],
        [ 'link.created clicked', 'link.created other', 'link.deleted clicked' ], 'and all changes, though the history was pruned';
    my @requests = $receiver->requests('/down');
    is scalar( uniq map {"$_->{id} $_->{body}"} @requests ), scalar( uniq map { $_->{id} } @requests ), 'an id keeps its body';
    $nodes[0]->api( DELETE => "webhooks/$id" );
};

subtest 'a long backlog' => sub {
    my $id = $receiver->subscribe( $nodes[0], '/far', 'link.created' )->{id};
    $receiver->answer( '/far', delay => 0.05, tally => 1 );
    create_many( $nodes[0], 'far', 250 );
    eventually sub { $receiver->sums('/far')->{most_at_once} > 1 }, 'goes to a far receiver several messages at a time';
    $receiver->answer( '/far', tally => 1 );
    eventually_is sub { $receiver->sums('/far')->{messages} }, 250, 'and all arrive';
    wait_until( 'the last round to end', sub { $nodes[0]->api( GET => "webhooks/$id" )->{json}{backlog} == 0 } );
    $nodes[0]->api( DELETE => "webhooks/$id" );
};

subtest 'two nodes' => sub {
    my %before = map { $_ => metric( $_, 'webhook_attempts_total' ) } @nodes;
    my $id     = $receiver->subscribe( $nodes[0], '/once', 'link.created' )->{id};
    create_many( $nodes[$_], "node$_", 10 ) for 0, 1;
    eventually_is sub { $nodes[0]->api( GET => "webhooks/$id" )->{json}{delivered} }, 20, 'deliver what each has made';
    is scalar $receiver->requests('/once'), 20, 'once';

    $receiver->answer( '/once', hang => 1 );
    my $holder = wait_until( 'the count', sub { first { metric( $_, 'webhook_attempts_total' ) > $before{$_} } @nodes } );
    $nodes[0]->create( code => 'under-way' );
    wait_until( 'the attempt', sub { $receiver->requests('/once') > 20 } );
    $holder->crash;
    $receiver->answer('/once');
    eventually_is sub { scalar $receiver->messages('/once') }, 21, 'when the one that delivers is killed, the other takes over';
    is scalar( uniq map {"$_->{id} $_->{body}"} ( $receiver->requests('/once') )[ -2, -1 ] ), 1, 'with the message that was under way';
};

finish;
