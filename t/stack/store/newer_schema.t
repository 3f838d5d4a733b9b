use v5.36;
use lib 't/lib';

use Fleet qw(await_log destination make_link started_node);
use Stack qw(each_store eventually_is finish);
use Test::More;

each_store sub ($store) {
    my $node = started_node( store => $store );
    make_link( $node, $_ ) for qw(cached other);
    destination( $node, 'cached' );
    my $create = sub { $node->api( POST => 'links', { url => 'https://example.com/', reuse => \0 } )->{status} };

    $store->sql('INSERT INTO shortlink_migrations VALUES (900, 1, 0), (901, 901, 0)');

    # A worker's first statement may meet the migration before the node's poll does.
    like await_log( $node, qr/the store is unavailable.*needs a newer ngx_shortlink/ ), qr/migration 901/, 'a running node notices a migration that is too new';
    is_deeply [ map { $create->() } 1 .. 6 ], [ (503) x 6 ], 'none of its workers writes any more';
    is_deeply [ map { destination( $node, $_ ) } qw(cached other) ], [ 'cached', 503 ], 'and it serves its cache, as in an outage';

    $store->sql('DELETE FROM shortlink_migrations WHERE number = 901');
    eventually_is $create, 201, 'a migration that allows for older releases stops nothing';
};

finish;
