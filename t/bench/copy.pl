# An edge's copy of a million links: fetching it at 100 ms of round trip over TLS, answering from it, and restarting.
# SHORTLINK_BENCH_SCALE=10 gives ten million links.
use v5.36;

use Bench              qw(code_sql codes_file load_links median report scaled start_bare start_node throughput_ratios wrk);
use Edges              qw(new_centre new_edge);
use List::Util         qw(max min sum0);
use Stack              qw(read_file wait_until);
use Stack::Certificate qw(make_certificate);
use Stack::Copy        qw(copy_file copy_of);
use Stack::Proxy;
use Time::HiRes        qw(sleep time);

my $links  = scaled(1_000_000);
my $tls    = make_certificate('IP:127.0.0.1');
my $memory = 128 + int $links * 450 / 2**20;
my $store  = Stack::MariaDB->start( arguments => [ "--innodb-buffer-pool-size=${memory}M", qw(--innodb-log-file-size=1G --innodb-sort-buffer-size=64M) ] );
my $centre = start_node( new_centre( store => $store, tls => $tls ) );
wait_until( 'the tables', sub { $centre->get('/none')->{status} == 404 } );
load_links( $store, $links );

# From all over the copy, and in no order of its own. wrk prepares a request for each.
my $step  = max 4, int $links / 250_000;
my @codes = split /\n/, $store->sql( 'SELECT ' . code_sql('seq') . " FROM seq_1_to_${links}_step_$step" );

my $line    = Stack::Proxy->start( to => $centre->{door}, delay => 0.1 );
my $started = time;
my $edge    = start_node( new_edge( to => [$line], tls => $tls, origin => q{}, http => 'shortlink_cache_bypass 1; shortlink_clicks off;' ) );

sub peak_megabytes () { return max map { ( read_file("/proc/$_/status") =~ /^VmHWM:\s*(\d+)/m )[0] * 1024 / 1e6 } $edge->workers }

wait_until( 'the copy', sub { sleep 0.1; copy_of($edge)->{status} eq 'ok' }, 600 + $links / 1000 );
die "the copy lacks links\n" if copy_of($edge)->{links} != $links;
report( "A whole copy of $links links, at 100 ms of round trip", '%.1f s', time - $started );
report( 'Its bytes a link on disk', '%.0f', sum0( map { -s copy_file( $edge, $_ ) } qw(links index) ) / $links );

my ( $bare, $in_turn ) = ( start_bare(), codes_file(@codes) );
my ($rates) = throughput_ratios( map { my $node = $_; sub { wrk( $node, min( 3, scaled(3) ), 'visit.lua', $in_turn ) } } $bare, $edge );
report( 'From the copy, memory bypassed', '%.2f (throughput), %.0f a second', @{$rates} );
report( q{The worker's peak resident memory, with the zone and the index}, '%.0f MB', peak_megabytes() );

$line->crash;
my @restarts;
for my $code ( @codes[ 0 .. 4 ] ) {
    $edge->crash;
    my $start = time;
    $edge->start;
    sleep 0.002 while $edge->get("/$code")->{status} != 302;
    push @restarts, time - $start;
}
report( "From a restart to the first redirect, $links links and no centre", '%.2f s (median), %.2f s (most)', median(@restarts), max @restarts );
