# How many connections a node holds, and what it does when one has died or the server allows no more.
use v5.36;
use lib 't/lib';

use Fleet           qw(destination insert_links make_link started_node);
use List::Util      qw(max);
use Stack           qw(eventually finish in_parallel tally);
use Stack::Accounts qw(add_key add_user);
use Stack::Proxy;
use Test::More;

my $store = Stack::MariaDB->start( lean => 1, patient => 1 );

sub connections () { return $store->sql(q{SELECT COUNT(*) FROM information_schema.processlist WHERE user = 'shortlink'}) }

# A lookup, a write and a read of the API, each of which needs the store.
sub use_store ( $node, $number ) {
    return map { $_->{status} } $node->get("/c$number"), $node->api( POST => 'links', { url => "https://example.com/new$number" } ),
        $node->api( GET => "links/c$number" );
}

subtest '32 workers' => sub {
    my $node = started_node( store => $store, workers => 32 );
    insert_links( $store, 200 );
    add_user( $node, 'alice' );
    add_key( $node, 'alice', quota => { redirects => 10 } );
    is_deeply tally( in_parallel 8, sub ($client) { map { use_store( $node, $client * 20 + $_ ) } 1 .. 15 } ),
        { 302 => 120, 201 => 120, 200 => 120 }, 'all are served by a server with the default limit';
    cmp_ok $store->status('Max_used_connections'), '<=', 110, 'which they stay well under';
    eventually sub { max( map { connections() } 1 .. 5 ) <= 12 }, 'and once idle, they hold a dozen connections at most';
};

subtest 'a NAT that forgets its connections' => sub {
    my $proxy = Stack::Proxy->start( to => $store );
    my $node  = started_node( store => $proxy->directive('timeout=6s'), workers => 1 );
    make_link( $node, 'before' );
    $proxy->drop_connections;
    is $node->api( POST => 'links', { code => 'after', url => 'https://example.com/after' } )->{status}, 201, 'a write goes through';
    is destination( $node, 'after' ), 'after', 'and so does a lookup';
    unlike $node->error_log, qr/unavailable/, 'and the store never counts as down';
};

subtest 'a server that allows no more' => sub {
    $store->sql('ALTER USER shortlink WITH MAX_USER_CONNECTIONS 2');
    my $node = started_node( store => $store, workers => 1 );
    is_deeply [ map { use_store( $node, $_ ) } 1, 2 ], [ ( 302, 201, 200 ) x 2 ], 'idle connections make room for those that are needed';
};

finish;
