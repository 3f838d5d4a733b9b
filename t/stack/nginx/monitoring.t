use v5.36;
use lib 't/lib';

use Stack         qw(eventually eventually_is finish project_root read_file wait_until write_file);
use Stack::Clicks qw(metric settle);
use Test::More;

my ( $store, $redis ) = ( Stack::MariaDB->start( lean => 1, patient => 1 ), Stack::Redis->start );
my ( $node,  $other ) = map { Stack::Nginx->start( store => $store, redis => $redis->directive('timeout=10s'), http => 'shortlink_zone 1m;' ) } 1, 2;

# The HTTP status, and the statuses of the node, Redis and the store.
sub health ($server) {
    my $reply = $server->get('/health');
    return join q{ }, $reply->{status}, map { $_->{status} } $reply->{json}, @{ $reply->{json} }{qw(redis store)};
}

sub health_becomes ( $server, $wanted, $title ) {
    return eventually_is sub { $server->get('/unknown'); health($server) }, $wanted, $title;
}

health_becomes( $node, '200 ok ok ok', 'a node with all tiers is healthy' );
my $missed = metric( $node, 'requests_total', result => 'not_found', tier => 'store' );
my $read   = metric( $node, 'lookup_duration_seconds_count', tier => 'store' );
$node->create( code => $_ ) for qw(a b);
$other->get('/b');
wait_until( 'Redis to be filled', sub { $redis->has_link('b') } );
my @replies = map { $node->get($_) } ('/a') x 40, '/b', '/unknown', '/a%3C';
my ( %wanted, %workers );
$wanted{ $_->{result} }{ $_->{source} || 'none' }++ for @replies;
$workers{ $_->{headers}{'x-worker'} }++ for @replies;
$wanted{not_found}{store} += $missed;
is keys %workers, 2, 'both workers served requests';
settle( $node, 41 );
$node->reload;

for my $result ( sort keys %wanted ) {
    is metric( $node, 'requests_total', result => $result, tier => $_ ), $wanted{$result}{$_}, "$result from $_ is summed over workers and survives a reload"
        for sort keys %{ $wanted{$result} };
}
is metric( $node, 'lookup_duration_seconds_bucket', tier => 'store', le => '+Inf' ), $read + grep( { ( $_->{source} // q{} ) eq 'store' } @replies ),
    'each lookup in the store is timed';
cmp_ok metric( $node, 'lookup_duration_seconds_sum', tier => 'store' ), '>', 0, 'and its time is summed';
is_deeply [ map { metric( $node, $_ ) } qw(cache_links clicks_spooled_total clicks_stored_total clicks_dropped_total queue_depth store_up) ],
    [ 2, 41, 41, 0, 0, 1 ], 'the cache, the clicks, the queues and the store are reported';

my $state = $node->api( GET => 'node' )->{json};
is_deeply [ $state->{requests}, $state->{memory}{links}, $state->{store}{kind}, $state->{redis}{servers} ], [ metric( $node, 'requests_total' ), 2, 'mysql', 1 ],
    'an admin reads the same through the API';

my $text = $node->get('/metrics')->{content};
is $node->run_client( 'sh', '-c', 'promtool check metrics <"$0"', write_file( $node->folder . '/metrics', $text ) ), q{}, 'promtool has no complaint'
    or diag $node->{client_output};
my $manual = read_file( project_root() . '/docs/monitoring.md' );
is_deeply [ grep { $manual !~ /`$_[`{]/ } $text =~ /^# TYPE (\S+)/mg ], [], 'every metric is in the manual';
is_deeply [ grep { $manual !~ /^[|] `$_` [|]/m } $text =~ /^shortlink_condition[{]name="(\w+)"/mg ], [], 'and so is every condition';

my $results = $other->api( POST => 'batch', { links => [ map { { url => "https://example.com/$_/" . 'x' x 4000 } } 1 .. 240 ] } )->{json}{results};
$other->get("/$_->{code}") for @{$results};
cmp_ok metric( $other, 'cache_evictions_total' ), '>',  0,                                        'a full cache counts its evictions';
cmp_ok metric( $other, 'cache_used_bytes' ),      '<=', metric( $other, 'cache_capacity_bytes' ), 'and stays within its room';

$redis->crash;
health_becomes( $node, '200 degraded down ok', 'without Redis the node is degraded' );
$store->crash;
health_becomes( $node, '200 degraded down down', 'without the store it still serves from memory' );
cmp_ok metric( $node, 'backend_errors_total', backend => $_ ), '>', 0, "errors of $_ are counted" for qw(redis store);
eventually sub { metric( $node, 'poll_age_seconds' ) > 1 && !metric( $node, 'store_up' ) }, 'the metrics show the outage';

my $cold = Stack::Nginx->start( store => $store );
health_becomes( $cold, '503 down off down', 'a node with nothing cached is down' );
$node->reload( http => 'shortlink_zone 1m; shortlink_stale off;' );
health_becomes( $node, '503 down down down', 'and so is one that may not serve stale links' );
$store->start;
health_becomes( $cold, '200 ok off ok', 'health comes back with the store' );

finish;
