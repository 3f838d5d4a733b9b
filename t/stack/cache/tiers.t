use v5.36;
use lib 't/lib';

use Fleet qw(started_node);
use Stack qw(each_store finish is_problem wait_until);
use Test::More;

each_store sub ($store) {
    my $redis = Stack::Redis->start;

    # No poll can be late then, which would make a node pass its caches by.
    my ( $one, $two ) = map { started_node( store => $store, redis => $redis->directive('timeout=10s'), http => 'shortlink_poll_interval 1h;' ) } 1, 2;
    my $code = $one->create( url => 'https://example.com/a' )->{code};

    is $one->get("/$code")->{source}, 'store',  'the first visit reads the store';
    is $one->get("/$code")->{source}, 'memory', 'the second is served from memory';
    wait_until( 'Redis to be filled', sub { $redis->has_link($code) } );
    is_deeply [ @{ $two->get("/$code") }{qw(status location source)} ], [ 302, 'https://example.com/a', 'redis' ],
        'another node finds the link in Redis';
    is $two->get("/$code")->{source}, 'memory', 'and keeps it in its own memory';
    cmp_ok $redis->cli( TTL => "shortlink:default/$code" ), '>', 86_000, 'the key in Redis has a time to live';

    $one->reload;
    is $one->get("/$code")->{source}, 'memory', 'memory is kept across a reload';

    for my $value ( 'nonsense', "\x01\x01\x01\x04", q{} ) {
        my $other = $one->create( reuse => \0 )->{code};
        $redis->cli( SET => "shortlink:default/$other", $value );
        is $one->get("/$other")->{source}, 'store', 'a damaged value in Redis is a miss';
    }

    $one->api( PATCH => "links/$code", { url => 'https://example.com/b' } );
    is $one->get("/$code")->{location}, 'https://example.com/b', 'an edit passes by both caches';
    is $one->api( DELETE => "links/$code" )->{status}, 204, 'a link is deleted';
    is_deeply [ map { @{ $one->get("/$code") }{qw(status source)} } 1, 2 ], [ 410, 'store', 410, 'memory' ],
        'a deleted link is gone, and that is cached';
    is_problem $one->get( '/nothing', accept => 'application/json' ), 404, 'not_found', qr/no link/, 'an unknown code is not found';
};

finish;
