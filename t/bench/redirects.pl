# Redirects from each tier, and single creates, beside a bare `return 302`.
use v5.36;

use Bench qw(alternate codes_file cpu_ratios fill_links median_cpu_ratios private_bytes report scaled start_bare start_node throughput_ratio wrk zipf_file);
use Stack qw(wait_until);

my $store = Stack::MariaDB->start( arguments => [qw(--innodb-buffer-pool-size=1G --innodb-log-file-size=512M)] );
my $redis = Stack::Redis->start;
my $bare  = start_bare();
my $plain = start_node( store => $store, http => 'shortlink_zone 64m; shortlink_clicks off;' );
my @codes = fill_links( $plain, scaled(100_000) );
my ( $in_turn, $zipf ) = ( codes_file(@codes), zipf_file( \@codes ) );

sub warm ($node) {
    my $sent = alternate( $in_turn, 2, $node );
    $sent += alternate( $in_turn, 10, $node ) if $sent < @codes;
    return $sent;
}

sub stored_clicks () { return $store->sql('SELECT COALESCE(SUM(clicks), 0) FROM shortlink_totals') }

sub report_throughput ( $what, $node, @script ) {
    my $yardstick = sub { wrk( $bare, scaled(2), 'visit.lua', $in_turn ) };
    my $round     = 0;
    my $ours      = sub { wrk( $node, scaled(3), @script, 'round' . ++$round ) };
    return report( $what, '%.2f (throughput), %.0f a second', throughput_ratio( $yardstick, $ours ) );
}

warm($plain);
report( 'Hit in shared memory, clicks off', '%.3f (CPU)', median_cpu_ratios( $zipf, scaled(5), [ $bare, $plain ] ) );
$plain->stop;

my $counting = start_node( store => $store, http => 'shortlink_zone 64m;' );
my $served   = warm($counting);
my $settle   = sub ($more) { $served += $more; wait_until( 'the clicks to be stored', sub { sleep 1; stored_clicks() >= $served }, 120 ) };
$settle->(0);
report( 'Hit in shared memory, default analytics', '%.3f (CPU)', cpu_ratios( $zipf, scaled(30), [ $bare, $counting ], $settle ) );
$counting->stop;

my $bypass     = 'shortlink_cache_bypass 1; shortlink_clicks off;';
my $from_redis = start_node( store => $store, redis => $redis, http => $bypass );
warm($from_redis);
report_throughput( 'From Redis, memory bypassed', $from_redis, 'visit.lua', $in_turn );
$from_redis->stop;

my $from_store = start_node( store => $store, http => $bypass );
warm($from_store);
my $before = private_bytes($from_store);
report_throughput( 'From MariaDB, no caches', $from_store, 'visit.lua', $in_turn );
report( 'The worker\'s private memory before and after that', '%.1f MB, %.1f MB', $before / 1e6, private_bytes($from_store) / 1e6 );
report_throughput( 'Single creates on MariaDB, durable', $from_store, 'create.lua', $Stack::Client::ADMIN_KEY );
