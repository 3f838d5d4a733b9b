# shortlink_try beside the same server without the module, and links from a file beside nginx's own map.
use v5.36;

use Bench       qw(alternate bench_url codes_file fill_links median_cpu_ratios report scaled start_node zipf_file);
use Digest::MD5 qw(md5_hex);
use List::Util  qw(sum0);
use Stack       qw(read_file scratch_folder wait_until write_file);
use Time::HiRes qw(time);

my $folder = scratch_folder();

sub seconds_for ($step) {
    my $start = time;
    $step->();
    return time - $start;
}

# `return` would answer before shortlink_try runs, so the site's cheapest page comes from a named location.
sub measure_misses () {
    my %site  = ( locations => 'location / { try_files "" @site; } location @site { return 302 ' . bench_url(0) . '; }' );
    my $store = Stack::MariaDB->start( arguments => [qw(--innodb-buffer-pool-size=1G --innodb-log-file-size=512M --innodb-flush-log-at-trx-commit=0)] );
    my $api   = start_node( store => $store, http => 'shortlink_code_charset path;' );
    fill_links( $api, scaled(1_000_000) );
    my @prefixes = map { +{ code => "section-$_/old/*", url => "https://example.com/$_/*" } } 1 .. scaled(1000);
    $api->api( POST => 'batch', { links => \@prefixes } )->{success} or die "cannot make the prefixes\n";
    $api->stop;

    my $node = start_node( store => $store, server => 'shortlink_code_charset path; shortlink_try;',
        locations => "$site{locations} location = /health { shortlink_health; }" );
    wait_until( 'the copy', sub { $node->get('/health')->{json}{copy}{status} eq 'ok' }, 600 );
    $node->get('/section-1/old/page')->{location} eq 'https://example.com/1/page' or die "a prefix does not redirect\n";
    my $pages = codes_file( map { sprintf 'section-%d/articles/%s.html%s', $_ % 1000, substr( md5_hex($_), 0, 12 ), $_ % 4 ? q{} : '?page=2' }
            1 .. scaled(100_000) );
    my @nodes = ( start_node( plain => 1, %site ), $node );
    report( 'No link, through shortlink_try, with 1M links and 1,000 prefixes', '%.3f (CPU)', median_cpu_ratios( $pages, scaled(4), \@nodes ) );

    # The node polls the log all the while, so an idle stretch is taken off.
    my $statements = sub ($step) {
        my $count  = sub { ( split q{ }, $store->sql(q{SHOW GLOBAL STATUS LIKE 'Com_select'}) )[1] };
        my $before = $count->();
        $step->();
        return $count->() - $before;
    };
    my $sent;
    my $busy = $statements->( sub { $sent = alternate( $pages, 2, $node ) } );
    return report( 'Statements in 2 s of such requests, and in 2 s of none', '%d for %d requests; %d', $busy, $sent, $statements->( sub { sleep 2 } ) );
}

# Returns the codes, and the options of a node with a map and of one with the module, both on the same file.
sub servers_for ($count) {
    my @codes = map { 'moved/' . substr md5_hex($_), 0, 12 } 1 .. $count;
    my $file  = write_file( "$folder/$count.map", join q{}, map { "/$codes[$_] " . bench_url($_) . ";\n" } keys @codes );
    my %map   = (
        plain     => 1,
        http      => "map_hash_max_size @{[ 4 * $count + 2048 ]}; map_hash_bucket_size 512; map \$uri \$target { include $file; }",
        locations => 'location / { if ($target) { return 302 $target; } }',
    );
    my %module = ( server => "shortlink_code_charset path; shortlink_link_file $file; shortlink_try;", locations => q{} );
    return ( \@codes, \%map, \%module );
}

# Of the master and the workers together. A page that they share counts once.
sub resident_megabytes ($node) {
    return sum0( map { read_file("/proc/$_/smaps_rollup") =~ /^Pss:\s*(\d+)/m } $node->pid, $node->workers ) / 1000;
}

sub measure_hits () {
    my ( $codes, @servers ) = servers_for( scaled(100_000) );
    my @nodes = map { start_node( %{$_} ) } @servers;
    return report( 'A hit among 100,000 links from a file, beside a map', '%.3f (CPU)', median_cpu_ratios( zipf_file($codes), scaled(4), \@nodes ) );
}

sub measure_loading () {
    my ( $codes, @servers ) = servers_for( scaled(1_000_000) );
    my ( $in_turn, %figures ) = codes_file( @{$codes} );
    for my $options ( reverse @servers ) {
        my $node = start_node( %{$options}, workers => 2 );
        my $test = sub { $node->test_configuration =~ /successful/ or die "nginx -t failed\n" };
        push @{ $figures{test} },   seconds_for($test);
        push @{ $figures{reload} }, seconds_for( sub { $node->reload } );
        alternate( $in_turn, scaled(2), $node );
        push @{ $figures{memory} }, resident_megabytes($node);
    }
    report( '1M links in a file: nginx -t',                      '%.1f s; a map %.1f s',   @{ $figures{test} } );
    report( '1M links in a file: a reload',                      '%.1f s; a map %.1f s',   @{ $figures{reload} } );
    report( '1M links in a file: memory of master and 2 workers', '%.0f MB; a map %.0f MB', @{ $figures{memory} } );
    return;
}

measure_hits();
measure_loading();
measure_misses();
