# A database that refuses or cancels a statement gives 503, with the cause.
use v5.36;
use lib 't/lib';

use Fleet qw(make_link started_node);
use Stack qw(eventually_is finish in_background is_problem wait_until);
use Test::More;

my $store = Stack::MariaDB->start( lean => 1, arguments => ['--log-bin=binlog'] );

# A statement waits a tenth of that for a table's lock.
my $node = started_node( store => $store->directive('timeout=300s'), workers => 1 );
make_link( $node, 'link' );

sub create () { return $node->api( POST => 'links', { url => 'https://example.com/', reuse => \0 } ) }

# Most settings hold for new connections only.
sub with_setting ( $name, $value, $normal, $check ) {
    $store->sql("SET GLOBAL $name = $value");
    $node->reload;
    $check->();
    $store->sql("SET GLOBAL $name = $normal");
    return;
}

for ( [ read_only => 1, 0, qr/read-only/ ], [ tx_read_only => 1, 0, qr/read-only/ ], [ binlog_format => 'STATEMENT', 'MIXED', qr/binlog_format to ROW/ ] ) {
    my ( $name, $value, $normal, $cause ) = @{$_};
    with_setting $name, $value, $normal, sub {
        my $reply = create();
        is_problem $reply, 503, 'unavailable', qr/takes no writes: .*$cause/, "with $name=$value, a create is told why";
        unlike $reply->{json}{detail}, qr/may or may not|127[.]0/, 'and neither that it may be stored, nor where';
        is $node->api( GET => 'links/link' )->{status}, 200, 'reads go on';
    };
    eventually_is sub { create()->{status} }, 201, 'and writes come back without a reload';
}

sub while_links_are_locked ($check) {
    open my $client, '|-', $store->client, 'shortlink' or die "cannot start a client: $!\n";
    $client->printflush("LOCK TABLES shortlink_links WRITE; DO GET_LOCK('links are locked', 60);\n");
    wait_until( 'the lock', sub { $store->sql(q{SELECT IS_USED_LOCK('links are locked') IS NOT NULL}) } );
    $check->();
    $client->printflush("UNLOCK TABLES;\n");
    return close $client;
}

# The search index may wait for the table too, so the list is known by its filter.
while_links_are_locked sub {
    my $list = in_background sub { $node->api( GET => 'links?owner=sought' ) };
    my $id   = wait_until( 'the list to wait', sub { $store->sql(q{SELECT MAX(id) FROM information_schema.processlist WHERE info LIKE 'SELECT%shortlink\_links%sought%' AND user = 'shortlink'}) =~ s/NULL//r } );
    $store->sql("KILL QUERY $id");
    is_problem $list->(), 503, 'unavailable', qr/cancelled the statement\z/, 'a read that is killed says so, and nothing of a write';
};

with_setting max_statement_time => 6, 0, sub {
    while_links_are_locked sub { is_problem $node->api( GET => 'links' ), 503, 'unavailable', qr/time limit\z/, 'so does one that runs out of time' };
};

$store->stop;
unlike $node->api( GET => 'links' )->{json}{detail}, qr/write|Idempotency/, 'in an outage, a read is told nothing of a write';
is_problem create(), 503, 'unavailable', qr/may or may not.*Idempotency-Key/, 'and a create how to repeat it';

finish;
