package Bench;

# For the benchmarks in t/bench/*.pl: servers pinned to the first core, load pinned to the last, and ratios to a
# bare `return 302` that is measured in the same run.
#
# SHORTLINK_BENCH_RELEASED names the folder of a released build, which is then measured beside this one.

use v5.36;

use Carp       qw(croak);
use Exporter   qw(import);
use List::Util qw(max sum0);
use Stack      qw(build_folder in_parallel project_root read_file scratch_folder write_file);

our @EXPORT_OK = qw(
    scaled each_build report report_each median medians start_node start_bare bench_url fill_links fill_alike code_sql load_links codes_file zipf_file
    cpu_seconds database_seconds private_bytes on_load_core alternate cpu_ratios median_cpu_ratios wrk throughput_ratios
);

STDOUT->autoflush(1);
my ( $SERVER_CORE, $LOAD_CORE ) = ( read_file('/proc/self/status') =~ /^Cpus_allowed_list:\s*(\S+)/m )[0] =~ /^(\d+).*?(\d+)$/
    or croak 'the benchmarks need two cores';

my @BUILDS = ( build_folder(), $ENV{SHORTLINK_BENCH_RELEASED} || () );

# While each_build runs, the rows that it has yet to print, and how many of them the present build has reported.
my ( $held_rows, $reported );

# A size or a duration, times SHORTLINK_BENCH_SCALE, which is for trying a benchmark out. At least 1.
sub scaled ($amount) { return max 1, int $amount * ( $ENV{SHORTLINK_BENCH_SCALE} // 1 ) }

sub print_row ( $what, @figures ) {
    return say sprintf( '| %-66s |', $what ), map { sprintf ' %-44s |', $figures[$_] // q{} } keys @BUILDS;
}

sub print_heading () {
    print_row( 'Measure', @BUILDS > 1 ? ( 'This build', 'The release' ) : 'Figure' );
    return print_row( q{-} x 66, ( q{-} x 44 ) x @BUILDS );
}

# One row of the table.
sub report ( $what, $format, @values ) {
    my $figure = sprintf $format, @values;
    return print_row( $what, $figure ) if !$held_rows;
    return push @{ $held_rows->[ $reported++ ] //= [$what] }, $figure;
}

# One row, from a figure for each build. A figure of several values is an array.
sub report_each ( $what, $format, @figures ) {
    return print_row( $what, map { sprintf $format, ref $_ ? @{$_} : $_ } @figures );
}

# Calls the code with 0 for this build and then with 1 for the released one, and returns a result for each. The nodes
# and programs that it starts are that build's, and the rows that it reports get a column for each.
sub each_build ($code) {
    my @results;
    $held_rows = [];
    for my $build ( keys @BUILDS ) {
        local $ENV{SHORTLINK_BUILD} = $BUILDS[$build];
        delete local @ENV{ $build ? 'SHORTLINK_MODULE' : () };
        $reported = 0;
        push @results, scalar $code->($build);
    }
    print_row( @{$_} ) for @{$held_rows};
    undef $held_rows;
    return @results;
}

sub median (@values) {
    my @sorted = sort { $a <=> $b } @values;
    return ( $sorted[ $#sorted / 2 ] + $sorted[ @sorted / 2 ] ) / 2;
}

# Takes a list of figures for each round, and returns each figure's median.
sub medians (@rounds) {
    my @medians;
    for my $figure ( keys @{ $rounds[0] } ) {
        push @medians, median( map { $_->[$figure] } @rounds );
    }
    return @medians;
}

# Takes the options of Stack::Nginx. One worker, unless they ask for a second, which shares the load's core.
sub start_node (%options) {
    my $mask = join q{ }, map { '1' . '0' x $_ } ( $SERVER_CORE, $LOAD_CORE )[ 0 .. ( $options{workers} // 1 ) - 1 ];
    return Stack::Nginx->start(
        workers => 1, quiet => 1, %options,
        main => "worker_cpu_affinity $mask;" . ( $options{main} // q{} ),
        http => 'keepalive_requests 1000000000; keepalive_timeout 600s; client_max_body_size 16m;' . ( $options{http} // q{} ),
    );
}

# 100 bytes.
sub bench_url ($number) { return sprintf 'https://example.com/articles/%s?id=%012d', 'x' x 55, $number }

sub start_bare (%options) { return start_node( plain => 1, locations => 'location / { return 302 ' . bench_url(0) . '; }', %options ) }

# Creates links to bench_url(1) and onwards through the API, and returns their codes. The codes are hashes, so they
# are as scattered as random ones, and the same in every store.
sub fill_links ( $node, $count ) {
    my @codes;
    while ( @codes < $count ) {
        my @numbers = grep { $_ <= $count } @codes + 1 .. @codes + 1000;
        my $body    = '{"links":[' . join( q{,}, map { '{"generator":"hash","url":"' . bench_url($_) . '"}' } @numbers ) . ']}';
        my @made    = $node->api( POST => 'batch', $body, raw => 1 )->{content} =~ /"code":"(\w+)"/g;
        croak 'a batch failed' if @made != @numbers;
        push @codes, @made;
    }
    return @codes;
}

# Gives the store of each node the same links, and returns their codes.
sub fill_alike ( $count, @nodes ) {
    my ( $codes, @others ) = map { [ fill_links( $_, $count ) ] } @nodes;
    croak 'the stores made different codes' if grep { "@{$_}" ne "@{$codes}" } @others;
    return @{$codes};
}

# Nth code, as SQL: seven characters in no order, like the random generator's. The factor is coprime to the modulus.
sub code_sql ($n) { return "LPAD(CONV(($n * 48271300037) % 78364164096, 10, 36), 7, '0')" }

# Rows go in by the order of each primary key, which is far quicker than the API, and packs the pages tighter.
sub load_links ( $store, $count ) {
    my $numbers = "SELECT seq, ${\ code_sql('seq')} AS code FROM seq_1_to_$count";
    my $url     = bench_url(0) =~ s/\d+\z//r;
    my $session = 'SET SESSION sort_buffer_size = 1024 * 1024 * 1024;';
    my $links   = <<"END";
ALTER TABLE shortlink_links DROP KEY shortlink_links_newest, DROP KEY shortlink_links_owner;
INSERT INTO shortlink_links (namespace, code, state, url, owner, created_us, updated_at)
    SELECT 'default', code, 0, CONCAT('$url', LPAD(seq, 12, '0')), 'admin', 1700000000000000 + seq * 1000, 1700000000
    FROM ($numbers) n ORDER BY CAST(code AS BINARY(7));
END
    my $reuse = "INSERT INTO shortlink_reuse SELECT UNHEX(MD5(seq)), code FROM ($numbers) n ORDER BY CAST(UNHEX(MD5(seq)) AS BINARY(16))";
    my $keys  = join ', ', map {"ADD $_"} $store->sql('SHOW CREATE TABLE shortlink_links') =~ /(KEY `\w+` [(].*?[)])/g;
    in_parallel 2, sub ($part) { $store->sql( $session . ( $part == 1 ? "$links ALTER TABLE shortlink_links $keys" : $reuse ) ) };
    return;
}

sub codes_file (@codes) { return write_file( scratch_folder() . '/codes', join "\n", @codes, q{} ) }

# A file of $count draws from the codes, with Zipf's exponent 1.
sub zipf_file ( $codes, $count = scaled(1_000_000) ) {
    my $total = 0;
    my @reach = map { $total += 1 / $_ } 1 .. @{$codes};
    my @draws;
    srand 1;
    for ( 1 .. $count ) {
        my ( $point, $low, $high ) = ( rand $total, 0, $#reach );
        while ( $low < $high ) {
            my $middle = ( $low + $high ) >> 1;
            $reach[$middle] < $point ? ( $low = $middle + 1 ) : ( $high = $middle );
        }
        push @draws, $codes->[$low];
    }
    return codes_file(@draws);
}

# Of all threads of all workers.
sub cpu_seconds ($node) {
    return sum0( map { ( split q{ }, read_file($_) )[0] } map { glob "/proc/$_/task/*/schedstat" } $node->workers ) / 1e9;
}

# With the threads that have ended, which schedstat would miss.
sub database_seconds ($store) { return sum0( ( split q{ }, read_file( '/proc/' . $store->pid . '/stat' ) )[ 13, 14 ] ) / 100 }

sub private_bytes ($node) {
    return 1024 * sum0 map { read_file("/proc/$_/status") =~ /^RssAnon:\s*(\d+)/m } $node->workers;
}

# Runs a command and returns its output.
sub on_load_core (@command) {
    open my $pipe, '-|', 'taskset', '-c', $LOAD_CORE, @command or croak "cannot run $command[0]: $!";
    my $output = do { local $/ = undef; <$pipe> };
    close $pipe or croak "$command[0] failed: $output";
    return $output;
}

# Returns how many requests each node got. All answers must be 302s.
sub alternate ( $file, $seconds, @nodes ) {
    my ( $sent, $wrong ) = split q{ }, on_load_core( "$BUILDS[0]/alternate", $file, $seconds, map { $_->port } @nodes );
    croak "$wrong answers were no 302" if $wrong;
    return $sent;
}

# The first node's CPU time over each other node's, for the same requests. $settle, if any, is given the number
# of requests, and waits for the work that the nodes finish afterwards.
sub cpu_ratios ( $file, $seconds, $nodes, $settle = undef ) {
    my @before = map { cpu_seconds($_) } @{$nodes};
    my $sent   = alternate( $file, $seconds, @{$nodes} );
    $settle->($sent) if $settle;
    my ( $bare, @others ) = map { cpu_seconds( $nodes->[$_] ) - $before[$_] } keys @before;
    return map { $bare / $_ } @others;
}

# The same in five rounds of $seconds each, of which each node's median counts.
sub median_cpu_ratios ( $file, $seconds, $nodes ) {
    return medians( map { [ cpu_ratios( $file, $seconds, $nodes ) ] } 1 .. 5 );
}

# Runs a script of t/bench/ on 64 connections. Returns requests a second, and in list context the requests too.
sub wrk ( $node, $seconds, $script, @arguments ) {
    my $output = on_load_core( qw(wrk -t1 -c64 --timeout 10s), "-d${seconds}s", '-s', project_root() . "/t/bench/$script", $node->url, '--', @arguments );
    croak "some requests failed:\n$output" if $output =~ /Non-2xx|Socket errors/;
    my ( $requests, $rate ) = $output =~ m{(\d+) requests in.*Requests/sec:\s*(\S+)}s;
    return wantarray ? ( $rate, $requests ) : $rate;
}

# Takes functions that each return a rate, and runs them by turns for five rounds. For each but the first, returns a
# pair: the median of its rate over the first's, and the median of its rate.
sub throughput_ratios ( $bare, @others ) {
    my @rounds;
    for ( 1 .. 5 ) {
        my ( $yardstick, @rates ) = map { scalar $_->() } $bare, @others;
        push @{ $rounds[$_] }, [ $rates[$_] / $yardstick, $rates[$_] ] for keys @rates;
    }
    return map { [ medians( @{$_} ) ] } @rounds;
}

1;
