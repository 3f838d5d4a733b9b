use v5.36;
use lib 't/lib';

use File::Basename qw(basename);
use File::Glob     qw(bsd_glob);
use Stack          qw(each_store eventually eventually_is eventually_like finish project_root read_file wait_until write_file);
use Stack::Clicks  qw(counts flood hold_uploads metric settle spool_files spool_folder stats_at);
use Stack::Threads qw(freeze_thread);
use Test::More;

sub dropped ( $node, $reason, $clicks ) {
    wait_until( "clicks dropped as $reason", sub { metric( $node, 'clicks_dropped_total', reason => $reason ) >= $clicks } );
    return metric( $node, 'clicks_dropped_total', reason => $reason );
}

# Returns the file that these clicks end up in. Uploads must be held.
sub spool_one_file ( $node, $clicks ) {
    my %before  = map { $_ => 1 } spool_files($node);
    my $spooled = metric( $node, 'clicks_spooled_total' );
    flood( $node, $clicks, '/a' );
    wait_until( 'the spool', sub { metric( $node, 'clicks_spooled_total' ) == $spooled + $clicks } );
    return ( grep { !$before{$_} } spool_files($node) )[0];
}

sub start_with_link (%options) {
    my $node = Stack::Nginx->start( store => Stack::SQLite->start, workers => 1, %options );
    $node->create( code => 'a' );
    return $node;
}

subtest 'damaged files' => sub {
    my $node = start_with_link();
    my $lock = hold_uploads($node);
    my ( $flipped, $cut ) = map { spool_one_file( $node, $_ ) } 1, 1, 5;
    write_file( $flipped, read_file($flipped) =~ s{default/a}{default/b}r );
    write_file( $cut, substr read_file($cut), 0, 40 );
    write_file( spool_folder($node) . "/$_", 'not clicks' ) for qw(stray.clicks notes.txt);
    undef $lock;
    settle( $node, 7 );

    is stats_at( $node, 'stats', 5 )->{clicks}, 5, 'the sound file among damaged ones is stored';
    is_deeply [ dropped( $node, 'damaged', 2 ), metric( $node, 'spool_errors_total', kind => 'damaged' ) ], [ 2, 3 ], 'the metrics count the loss';
    like $node->error_log, qr/\[error\].*a spool file is damaged.*[.]clicks[.]damaged/, 'the log names a file';
    ok -f "$flipped.damaged" && -f spool_folder($node) . '/notes.txt', 'damaged files are kept, and foreign ones left alone';
    is $node->get('/a')->{status}, 302, 'redirects go on';
};

subtest 'a spool at its cap' => sub {
    my $node = start_with_link( http => 'shortlink_state_path shortlink_temp max_size=4k;' );
    my $lock = hold_uploads($node);
    spool_one_file( $node, 1 );
    is flood( $node, 30, '/a' ),           30, 'redirects go on';
    is dropped( $node, 'spool_full', 30 ), 30, 'the metrics count the loss';
    eventually_like sub { $node->error_log }, qr/\[error\].*clicks are being dropped.*is full at 4096 bytes/, 'the log gives the cause';
    my $health = $node->get('/health');
    is_deeply [ $health->{status}, $health->{json}{status}, $health->{json}{spool}{status} ], [ 200, 'degraded', 'full' ], 'the node is degraded';
    undef $lock;
    wait_until( 'room in the spool', sub { !metric( $node, 'spool_bytes' ) } );
    flood( $node, 2, '/a' );
    is stats_at( $node, 'stats', 3 )->{clicks}, 3, 'clicks count again once there is room';
};

# A limit on the size of files makes write() stop half way and then fail, as a full disk does, and needs no root.
subtest 'a disk that takes no more' => sub {
    local $SIG{XFSZ} = 'IGNORE';
    my $node  = start_with_link( store => my $store = Stack::MariaDB->start( lean => 1, patient => 1 ) );
    my $limit = sub ($bytes) { $node->run_client( 'prlimit', '--pid=' . ( $node->workers )[0], "--fsize=$bytes:" ) // die "prlimit failed\n" };
    my $lock  = hold_uploads($node);
    $limit->(8000);
    is flood( $node, 100, sub ($number) { ( '/a', 'User-Agent: ' . $number x 400, 'Referer: ' . $number x 200 ) } ), 100, 'redirects go on';
    my $lost = dropped( $node, 'write_failed', 1 );
    cmp_ok metric( $node, 'spool_errors_total', kind => 'write' ), '>', 0, 'the metrics show the failure';
    eventually_like sub { $node->error_log }, qr/\[error\].*clicks are being dropped.*cannot write a spool file in .*: File too large/, 'the log gives the cause';
    wait_until( 'all clicks to be accounted for', sub { metric( $node, 'clicks_spooled_total' ) + ( $lost = dropped( $node, 'write_failed', 1 ) ) == 100 } );
    is_deeply [ glob spool_folder($node) . '/*.partial' ], [], 'no half of a file is left';
    $limit->('unlimited');
    undef $lock;
    flood( $node, 2, '/a' );
    is stats_at( $node, 'stats', 102 - $lost )->{clicks}, 102 - $lost, 'clicks count again afterwards';
};

subtest 'a disk that is too slow' => sub {
    my $node   = start_with_link();
    my $thaw   = freeze_thread( ( $node->workers )[0], 'sl-spool' );
    my $served = 0;
    my $lost   = sub { metric( $node, 'clicks_dropped_total', reason => 'buffer_full' ) };
    eventually sub { $served += flood( $node, 10, '/a' ); $lost->() }, 'clicks are dropped once all buffers wait for it';
    is flood( $node, 10, '/a' ), 10, 'redirects go on';
    eventually_is sub { $served += flood( $node, 1, '/a' ); $node->get('/health')->{json}{spool}{status} }, 'dropping', 'the health check says so';
    like $node->error_log, qr/\[error\].*clicks are being dropped.*the disk under .* is too slow/, 'the log gives the cause';
    my $kept = $served + 10 - $lost->();
    $thaw->();
    eventually_is sub { $node->api( GET => 'links/a' )->{json}{clicks} }, $kept, 'every click that the metrics do not count as lost is stored';
    flood( $node, 2, '/a' );
    eventually_is sub { $node->api( GET => 'links/a' )->{json}{clicks} }, $kept + 2, 'and clicks count again afterwards';
};

each_store sub ($store) {
    my $node = Stack::Nginx->start( store => $store, http => 'shortlink_purge click_log=off;' );
    $node->create( code => 'spring' );
    my ($sample) = bsd_glob project_root() . '/t/data/spool-1/*.clicks';
    $node->stop;
    write_file( spool_folder($node) . q{/} . basename($sample), read_file($sample) );
    $node->start;
    my $stats = stats_at( $node, 'links/spring/stats?from=2020-01-01&to=2040-01-01', 4 );
    is_deeply [ @{$stats}{qw(clicks bot_clicks visitors)}, map { counts($_) } @{$stats}{qw(browsers referrers channels)} ],
        [ 3, 1, 2, { Chrome => 2, 'Mobile Safari' => 1 }, { 'news.example' => 2 }, { sms => 3 } ], 'a spool file of format 1 is read';
    is_deeply [ map { $_->{ip} } @{ $node->api( GET => 'links/spring/clicks' )->{json}{clicks} } ], ['127.0.0.0'], 'with its row for the log';
};

finish;
