# Redirects from each tier, and single creates, beside a bare `return 302`.
use v5.36;

use Bench qw(
    alternate codes_file cpu_ratios each_build fill_alike median_cpu_ratios private_bytes report_each scaled start_bare start_node
    throughput_ratios wrk zipf_file
);
use List::Util qw(min);
use Stack      qw(wait_until);

my @stores = each_build sub ($) { Stack::MariaDB->start( arguments => [qw(--innodb-buffer-pool-size=1G --innodb-log-file-size=512M)] ) };
my @redis  = each_build sub ($) { Stack::Redis->start };
my $bare   = start_bare();

sub start_nodes ( $settings, @caches ) {
    return each_build sub ($build) { start_node( store => $stores[$build], redis => $caches[$build], http => $settings ) };
}

my @plain = start_nodes('shortlink_zone 64m; shortlink_clicks off;');
my @codes = fill_alike( scaled(100_000), @plain );
my ( $in_turn, $zipf ) = ( codes_file(@codes), zipf_file( \@codes ) );

sub warm (@nodes) {
    my $sent = alternate( $in_turn, 2 * @nodes, @nodes );
    $sent += alternate( $in_turn, 10 * @nodes, @nodes ) if $sent < @codes;
    return $sent;
}

# Only what is folded, so that waiting for it takes in all the work. The second table is 1.0.0's.
sub stored_clicks () {
    return min map { $stores[$_]->sql( 'SELECT COALESCE(SUM(clicks), 0) FROM ' . ( $_ ? 'shortlink_totals' : 'shortlink_link_stats' ) ) } keys @stores;
}

sub report_throughput ( $what, $nodes, @script ) {
    my $round = 0;
    my @loads = sub { wrk( $bare, scaled(2), 'visit.lua', $in_turn ) };
    for my $node ( @{$nodes} ) {
        push @loads, sub { wrk( $node, scaled(3), @script, 'round' . ++$round ) };
    }
    return report_each( $what, '%.2f (throughput), %.0f a second', throughput_ratios(@loads) );
}

warm(@plain);
report_each( 'Hit in shared memory, clicks off', '%.3f (CPU)', median_cpu_ratios( $zipf, scaled(5), [ $bare, @plain ] ) );
$_->stop for @plain;

my @counting = start_nodes('shortlink_zone 64m;');
my $served   = warm(@counting);
my $settle   = sub ($more) { $served += $more; wait_until( 'the clicks to be stored', sub { sleep 1; stored_clicks() >= $served }, 120 ) };
$settle->(0);
report_each( 'Hit in shared memory, default analytics', '%.3f (CPU)', cpu_ratios( $zipf, scaled(30), [ $bare, @counting ], $settle ) );
$_->stop for @counting;

my $bypass     = 'shortlink_cache_bypass 1; shortlink_clicks off;';
my @from_redis = start_nodes( $bypass, @redis );
warm(@from_redis);
report_throughput( 'From Redis, memory bypassed', \@from_redis, 'visit.lua', $in_turn );
$_->stop for @from_redis;

my @from_store = start_nodes($bypass);
warm(@from_store);
my @before = map { private_bytes($_) } @from_store;
report_throughput( 'From MariaDB, no caches', \@from_store, 'visit.lua', $in_turn );
report_each( 'The worker\'s private memory before and after that',
    '%.1f MB, %.1f MB', map { [ $before[$_] / 1e6, private_bytes( $from_store[$_] ) / 1e6 ] } keys @from_store );
report_throughput( 'Single creates on MariaDB, durable', \@from_store, 'create.lua', $Stack::Client::ADMIN_KEY );
