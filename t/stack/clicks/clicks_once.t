use v5.36;
use lib 't/lib';

use Stack         qw(each_store finish in_background read_file wait_until write_file);
use Stack::Clicks qw(flood hold_uploads metric settle spool_files stats_at);
use Test::More;

# The link's total, its stats and its rows in the log, once the spool is empty and at least $clicks are stored.
sub stored ( $node, $store, $code, $clicks ) {
    stats_at( $node, "links/$code/stats", $clicks );
    wait_until( 'an empty spool', sub { !spool_files($node) } );
    return [ ( map { $node->api( GET => $_ )->{json}{clicks} } "links/$code", "links/$code/stats" ),
        $store->sql("SELECT COUNT(*) FROM shortlink_click_log WHERE code = '$code'") ];
}

sub start_logging ($store) { return Stack::Nginx->start( store => $store, http => 'shortlink_clicks log;', allowed_alerts => qr/exited on signal 9/ ) }

each_store sub ($store) {
    my $node = start_logging($store);
    $node->create( code => $_ ) for qw(reload stop replay);

    my $load = in_background( sub { flood( $node, 3000, '/reload' ) } );
    $node->reload for 1, 2;
    my ($served) = $load->();
    $served += flood( $node, 10, '/reload' );
    $node->reload;

    # A pipeline that a closing worker cuts short may lose replies, so nginx's own count is the one to match.
    my $redirects = metric( $node, 'requests_total', result => 'ok' ) + metric( $node, 'requests_total', result => 'stale' );
    cmp_ok $redirects, '>=', $served, 'the metrics hold every redirect across reloads';
    is_deeply stored( $node, $store, 'reload', $redirects ), [ ($redirects) x 3 ], 'reloads under load lose and double nothing';

    flood( $node, 250, '/stop' );
    $node->stop;
    $node->start;
    is_deeply stored( $node, $store, 'stop', 250 ), [ (250) x 3 ], 'nor does a graceful stop';

    # Holding the spool's lock keeps the files there. Putting them back is what a kill after the commit leaves.
    my $lock = hold_uploads($node);
    flood( $node, 120, '/replay' );
    wait_until( 'the spool', sub { metric( $node, 'clicks_spooled_total' ) == 120 } );
    my %files = map { $_ => read_file($_) } spool_files($node);
    undef $lock;
    settle( $node, 120 );
    $node->crash;
    write_file( $_, $files{$_} ) for keys %files;
    $node->start;
    flood( $node, 1, '/replay' );
    is_deeply stored( $node, $store, 'replay', 121 ), [ (121) x 3 ], 'a file that outlives its commit does not count again';
};

my $store = Stack::MariaDB->start( lean => 1, patient => 1 );
my $node  = start_logging($store);
$node->create( code => $_ ) for qw(outage killed);
$node->get('/outage');
settle( $node, 1 );

$store->crash;
is flood( $node, 300, '/outage' ), 300, 'redirects go on in an outage';
$node->reload;
flood( $node, 200, '/outage' );
wait_until( 'the spool', sub { metric( $node, 'clicks_spooled_total' ) == 501 } );
cmp_ok metric( $node, $_ ), '>', 0, "$_ shows the backlog" for qw(spool_bytes spool_files);
$node->stop;
$node->start;
$store->start;
is_deeply stored( $node, $store, 'outage', 501 ), [ (501) x 3 ], 'an outage with a reload and a restart in it loses nothing';
wait_until( 'the gauges to fall', sub { !metric( $node, 'spool_bytes' ) && !metric( $node, 'spool_files' ) } );

# The frozen store keeps an upload under way while the workers are killed.
$node->get('/killed');
$store->freeze;
flood( $node, 199, '/killed' );
wait_until( 'the spool', sub { metric( $node, 'clicks_spooled_total' ) == 200 } );
flood( $node, 50, '/killed' );
kill 'KILL', $node->workers;
$store->thaw;
is_deeply stored( $node, $store, 'killed', 250 ), [ (250) x 3 ], 'nor does SIGKILL in the middle of an upload';

finish;
