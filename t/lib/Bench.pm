package Bench;

# For the benchmarks in t/bench/*.pl: servers pinned to the first core, load pinned to the last, and ratios to a
# bare `return 302` that is measured in the same run.

use v5.36;

use Carp       qw(croak);
use Exporter   qw(import);
use List::Util qw(max sum0);
use Stack      qw(build_folder project_root read_file scratch_folder write_file);

our @EXPORT_OK = qw(
    scaled report median medians start_node start_bare bench_url fill_links codes_file zipf_file
    cpu_seconds private_bytes on_load_core alternate cpu_ratios median_cpu_ratios wrk throughput_ratio
);

STDOUT->autoflush(1);
my ( $SERVER_CORE, $LOAD_CORE ) = ( read_file('/proc/self/status') =~ /^Cpus_allowed_list:\s*(\S+)/m )[0] =~ /^(\d+).*?(\d+)$/
    or croak 'the benchmarks need two cores';

# A size or a duration, times SHORTLINK_BENCH_SCALE, which is for trying a benchmark out. At least 1.
sub scaled ($amount) { return max 1, int $amount * ( $ENV{SHORTLINK_BENCH_SCALE} // 1 ) }

# One row of the table.
sub report ( $what, $format, @values ) { return printf "| %-66s | %-44s |\n", $what, sprintf $format, @values }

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

# Creates links to bench_url(1) and onwards through the API, and returns their codes.
sub fill_links ( $node, $count ) {
    my @codes;
    while ( @codes < $count ) {
        my @numbers = grep { $_ <= $count } @codes + 1 .. @codes + 1000;
        my $body    = '{"links":[' . join( q{,}, map { '{"url":"' . bench_url($_) . '"}' } @numbers ) . ']}';
        my @made    = $node->api( POST => 'batch', $body, raw => 1 )->{content} =~ /"code":"(\w+)"/g;
        croak 'a batch failed' if @made != @numbers;
        push @codes, @made;
    }
    return @codes;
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
    my ( $sent, $wrong ) = split q{ }, on_load_core( build_folder() . '/alternate', $file, $seconds, map { $_->port } @nodes );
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

# Takes two functions that each return a rate, and runs them by turns. Returns the median of the second's rate over
# the first's, and the median of the second's rate.
sub throughput_ratio ( $bare, $ours, $rounds = 5 ) {
    my @pairs = map { [ scalar $bare->(), scalar $ours->() ] } 1 .. $rounds;
    return medians( map { [ $_->[1] / $_->[0], $_->[1] ] } @pairs );
}

1;
