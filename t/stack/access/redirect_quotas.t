# A node counts its own redirects against a key's quota, without waiting for the store to count them.
use v5.36;
use lib 't/lib';

use Fleet           qw(await_log started_node);
use Stack           qw(each_store eventually_is finish in_parallel tally wait_until);
use Stack::Accounts qw(add_key add_user link_of must);
use Test::More;

sub metered_key ( $node ) { return add_key( $node, 'alice', quota => { redirects => 10, period => 'month' } ) }

sub rush ( $node, @paths ) {
    return tally( in_parallel 4, sub ($n) { map { $node->get( $paths[ $n % @paths ] )->{status} } 1 .. 10 } );
}

sub stored_use ( $node, $key ) {
    return ( grep { $_->{id} == $key->{id} } @{ must( $node->api( GET => 'users/alice/keys' ) )->{keys} } )[0]{usage}{redirects};
}

each_store sub ($store) {
    my $node = started_node( store => $store, workers => 3 );
    add_user( $node, 'alice' );

    my $key = metered_key($node);
    is_deeply rush( $node, link_of( $node, $key->{key} ), link_of( $node, $key->{key}, max_clicks => 100 ) ), { 302 => 10, 429 => 30 },
        'a rush on the links of one key gets exactly its quota';
    eventually_is sub { stored_use( $node, $key ) }, 10, 'and the store counts the same';

    my $unaware = started_node( store => $store, http => 'shortlink_poll_interval 1h; shortlink_clicks off;' );
    is_deeply rush( $unaware, link_of( $node, metered_key($node)->{key} ) ), { 302 => 10, 429 => 30 },
        'so does one on a node that has yet to hear of the key, with clicks off';

    $key = metered_key($node);
    my $path = link_of( $node, $key->{key} );
    $node->get($path) for 1 .. 7;
    wait_until( 'the redirects to be stored', sub { stored_use( $node, $key ) == 7 } );
    is_deeply rush( started_node( store => $store ), $path ), { 302 => 3, 429 => 37 }, 'a node that starts lets through only what is left';
};

subtest 'while the store is down' => sub {
    my ( $store, $redis ) = ( Stack::MariaDB->start( lean => 1, patient => 1 ), Stack::Redis->start );
    my $node = started_node( store => $store, redis => $redis->directive('timeout=10s') );
    add_user( $node, 'alice' );
    my $path = link_of( $node, metered_key($node)->{key} );
    wait_until( 'the link to be in Redis', sub { $node->request( HEAD => $path ) && $redis->has_link( substr $path, 1 ) } );
    $store->stop;
    await_log( $node, qr/the store is unavailable/ );
    is_deeply tally( map { $node->get($path)->{status} } 1 .. 4 ), { 302 => 4 }, 'redirects go on';
    $node->stop;
    $node->start;
    wait_until( 'Redis to be used', sub { $node->request( HEAD => $path )->{status} == 302 } );
    is_deeply rush( $node, $path ), { 302 => 6, 429 => 34 }, 'and stop at the quota, even across a restart';
};

finish;
