# The latency of hits in memory, their cost on two workers, and the hit rate of a zone that is too small.
use v5.36;

use Bench qw(alternate codes_file cpu_ratios each_build fill_alike medians on_load_core report report_each scaled start_bare start_node wrk zipf_file);
use Stack           qw(build_folder);
use Stack::Clicks   qw(metric settle);
use Stack::Overload qw(overfill_api overfill_lookups);

my @stores = each_build sub ($) { Stack::MariaDB->start( arguments => [qw(--innodb-buffer-pool-size=1G --innodb-log-file-size=512M)] ) };
my $bare   = start_bare();

sub start_nodes ( $store_options, %options ) {
    return each_build sub ($build) { start_node( store => $stores[$build]->directive($store_options), %options ) };
}

my @nodes = start_nodes( q{}, http => 'shortlink_zone 64m;' );
my @codes = fill_alike( scaled(100_000), @nodes );
my ( $in_turn, $zipf ) = ( codes_file(@codes), zipf_file( \@codes ) );

sub warm ($node) {
    for ( my $sent = 0; $sent < @codes; ) { $sent = alternate( $in_turn, scaled(4), $node ) }

    # Or the database would still be storing these clicks, on the same two cores.
    settle( $node, metric( $node, 'requests_total' ), 120 );
    return;
}

warm($_) for @nodes;
my $rate = int wrk( $bare, scaled(3), 'visit.lua', $zipf ) / 2;

# Returns the node's median and p99, and then the bare server's.
sub latencies ($node) {
    my @figures = split q{ }, on_load_core( build_folder() . '/paced', $zipf, scaled(4), $rate, $bare->port, $node->port );
    die "some answers were no 302\n" if $figures[2] || $figures[5];
    return [ @figures[ 3, 4, 0, 1 ] ];
}

# Of seven rounds, since one stall of the machine sets a round's p99.
sub report_latency ($when) {
    my @rounds;
    for my $build ( map { keys @nodes } 1 .. 7 ) {
        push @{ $rounds[$build] }, latencies( $nodes[$build] );
    }
    return report_each( "Median and p99 at $rate a second$when", '%d us, %d us (bare: %d us, %d us)', map { [ medians( @{$_} ) ] } @rounds );
}

report_latency(q{});
$_->freeze for @stores;
report_latency(', database frozen');
$_->thaw for @stores;
$_->stop for @nodes;

@nodes = start_nodes( 'timeout=120s', http => 'shortlink_zone 64m;' );
warm($_) for @nodes;
$_->freeze for @stores;
for my $node (@nodes) {
    overfill_lookups($node);
    overfill_api($node);
}
report_latency(', all queues full');
$_->thaw for @stores;
$_->stop for @nodes;

# The load comes from one core, so the second worker shares that with it. CPU time counts only the workers.
my $hot    = codes_file( $codes[0] );
my @single = start_nodes( q{}, workers => 1 );
my @double = start_nodes( q{}, workers => 2 );
$_->get("/$codes[0]") for @single, @double;
my $two_bare = start_bare( workers => 2 );
my @costs;
for ( 1 .. 7 ) {
    my ( $bare_pair, @ratios ) = cpu_ratios( $hot, scaled(6), [ $bare, $two_bare, @single, @double ] );
    push @{ $costs[$_] }, [ $ratios[$_] / $ratios[ @single + $_ ], 1 / $bare_pair ] for keys @single;
}
report_each( 'CPU a hit on one hot link, two workers over one', '%.2f (bare: %.2f)', map { [ medians( @{$_} ) ] } @costs );
$_->stop for @single, @double;

each_build sub ($) {
    my ( $ours, $exact ) = split q{ }, on_load_core( build_folder() . '/hit_rate', scaled(1_000_000) );
    report( 'Hit rate of 32 MB on 1,000,000 Zipf links', '%.1f%% (an exact LRU: %.1f%%)', 100 * $ours, 100 * $exact );
};
