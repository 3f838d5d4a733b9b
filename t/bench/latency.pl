# The latency of hits in memory, their cost on two workers, and the hit rate of a zone that is too small.
use v5.36;

use Bench qw(alternate codes_file cpu_ratios fill_links medians on_load_core report scaled start_bare start_node wrk zipf_file);
use Stack           qw(build_folder);
use Stack::Clicks   qw(metric settle);
use Stack::Overload qw(overfill_api overfill_lookups);

my $store = Stack::MariaDB->start( arguments => [qw(--innodb-buffer-pool-size=1G --innodb-log-file-size=512M)] );
my $bare  = start_bare();
my $node  = start_node( store => $store, http => 'shortlink_zone 64m;' );
my @codes = fill_links( $node, scaled(100_000) );
my ( $in_turn, $zipf ) = ( codes_file(@codes), zipf_file( \@codes ) );

sub warm () {
    for ( my $sent = 0; $sent < @codes; ) { $sent = alternate( $in_turn, scaled(4), $node ) }

    # Or the database would still be storing these clicks, on the same two cores.
    settle( $node, metric( $node, 'requests_total' ), 120 );
    return;
}

warm();
my $rate = int wrk( $bare, scaled(3), 'visit.lua', $zipf ) / 2;

# Of seven rounds, since one stall of the machine sets a round's p99.
sub report_latency ($when) {
    my @rounds = map { [ split q{ }, on_load_core( build_folder() . '/paced', $zipf, scaled(4), $rate, $bare->port, $node->port ) ] } 1 .. 7;
    die "some answers were no 302\n" if grep { $_->[2] || $_->[5] } @rounds;
    return report( "Median and p99 at $rate a second$when", '%d us, %d us (bare: %d us, %d us)', ( medians(@rounds) )[ 3, 4, 0, 1 ] );
}

report_latency(q{});
$store->freeze;
report_latency(', database frozen');
$store->thaw;
$node->stop;

$node = start_node( store => $store->directive('timeout=120s'), http => 'shortlink_zone 64m;' );
warm();
$store->freeze;
overfill_lookups($node);
overfill_api($node);
report_latency(', all queues full');
$store->thaw;
$node->stop;

# The load comes from one core, so the second worker shares that with it. CPU time counts only the workers.
my $hot = codes_file( $codes[0] );
my ( $single, $double ) = map { start_node( store => $store, workers => $_ ) } 1, 2;
$_->get("/$codes[0]") for $single, $double;
my $two_bare = start_bare( workers => 2 );
my @costs;
for ( 1 .. 7 ) {
    my ( $one, $bare_pair, $pair ) = cpu_ratios( $hot, scaled(6), [ $bare, $single, $two_bare, $double ] );
    push @costs, [ $one / $pair, 1 / $bare_pair ];
}
report( 'CPU a hit on one hot link, two workers over one', '%.2f (bare: %.2f)', medians(@costs) );
$_->stop for $single, $double;

my ( $ours, $exact ) = split q{ }, on_load_core( build_folder() . '/hit_rate', scaled(1_000_000) );
report( 'Hit rate of 32 MB on 1,000,000 Zipf links', '%.1f%% (an exact LRU: %.1f%%)', 100 * $ours, 100 * $exact );
