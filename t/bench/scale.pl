# Ten million links beside one million, and a store that is 50 ms away.
use v5.36;

use Bench qw(bench_url code_sql cpu_ratios each_build fill_links load_links median report scaled start_node zipf_file);
use Carp  qw(croak);
use Fleet qw(await_log);
use IO::Socket::INET;
use Stack qw(wait_until);
use Stack::Proxy;
use Stack::Search qw(index_sql);
use Time::HiRes qw(time);

my $ROUNDS = 20;
my $CALLS  = scaled(100);

# Of all tables and their indexes.
sub stored_bytes ($store) {
    $store->sql('ANALYZE TABLE shortlink_links, shortlink_reuse, shortlink_changes');
    return $store->sql(q{SELECT SUM(data_length + index_length) FROM information_schema.tables WHERE table_schema = 'shortlink'});
}

sub start_store ($links) {
    my $memory = 128 + int $links * 450 / 2**20;
    my $store  = Stack::MariaDB->start( arguments => [ "--innodb-buffer-pool-size=${memory}M", '--innodb-log-file-size=1G', '--innodb-sort-buffer-size=64M' ] );
    my $node   = start_node( store => $store, http => 'shortlink_clicks off;' );
    wait_until( 'the tables', sub { $node->get('/none')->{status} == 404 } );
    return ( $store, $node );
}

# Returns a function that makes one request on a connection that stays open, and gives its seconds.
sub stopwatch ($node) {
    my $socket = IO::Socket::INET->new( $node->address ) or croak "cannot connect: $!";
    return sub ( $status, $line, $body = q{} ) {
        my $request = "$line HTTP/1.1\r\nHost: s.example\r\nAuthorization: Bearer $Stack::Client::ADMIN_KEY\r\n"
            . "Content-Type: application/json\r\nContent-Length: ${\ length $body}\r\n\r\n$body";
        my $start = time;
        syswrite $socket, $request;
        my $head = do { local $/ = "\r\n\r\n"; readline $socket };
        read $socket, my $content, ( $head =~ /^Content-Length: (\d+)/mi )[0];
        my $seconds = time - $start;
        croak "$line gave $head$content" if $head !~ /\AHTTP\S+ $status/;
        return $seconds;
    };
}

sub loaded ($count) {
    my ( $store, $node ) = start_store($count);
    load_links( $store, $count );
    report( "Bytes a link in MariaDB, $count links loaded in key order", '%.0f', stored_bytes($store) / $count );

    my $filtered = start_node( store => $store, quiet => 0, http => 'shortlink_bloom links=' . int( $count * 1.1 ) . q{;} );
    await_log( $filtered, qr/Bloom filter is built/ );
    report( "Building the Bloom filter, $count links", '%.1f s', ( $filtered->error_log =~ /codes in (\d+) ms/ )[0] / 1000 );
    $filtered->stop;

    $store->sql( join q{;}, map {"SELECT COUNT(*) FROM $_"} 'shortlink_reuse', 'shortlink_links FORCE INDEX (shortlink_links_newest)' );
    my $sample = $ROUNDS * $CALLS;
    my @codes  = split /\n/, $store->sql( 'SELECT ' . code_sql( '(seq * ' . int( $count / $sample ) . ')' ) . " FROM seq_1_to_$sample" );
    return { count => $count, store => $store, node => $node, codes => \@codes };
}

sub compare_sizes () {
    my @sizes = map { loaded( scaled($_) ) } 1_000_000, 10_000_000;
    my $made  = 0;
    my @calls = (
        [ 'Cold lookup' => sub ($size) { ( 302, 'GET /' . shift @{ $size->{codes} } ) } ],
        [ 'Create'      => sub ($) { ( 201, 'POST /api/v1/links', '{"url":"' . bench_url( --$made ) . '"}' ) } ],
        [ 'List 50, from a random place' => sub ($size) { ( 200, 'GET /api/v1/links?limit=50&cursor=' . ( 1_700_000_000_000_000 + 1000 * int rand $size->{count} ) . '-30' ) } ],
    );
    for my $call (@calls) {
        my ( $name, $request ) = @{$call};
        my @seconds;
        for my $n ( map { keys @sizes } 1 .. $ROUNDS ) {
            my $timed = stopwatch( $sizes[$n]{node} );
            push @{ $seconds[$n] }, map { $timed->( $request->( $sizes[$n] ) ) } 1 .. $CALLS;
        }
        my ( $small, $large ) = map { 1000 * median( @{$_} ) } @seconds;
        report( "$name, $sizes[1]{count} links over $sizes[0]{count}", '%.2f (%.2f ms over %.2f ms)', $large / $small, $large, $small );
    }
    return;
}

sub compare_distances () {
    my $count = scaled(200_000);
    my ( $store, $near ) = start_store($count);
    my $empty = stored_bytes($store);
    my @codes = fill_links( $near, $count );
    report( "Bytes a link in MariaDB, $count links made through the API", '%.0f', ( stored_bytes($store) - $empty ) / $count );

    my $network = Stack::Proxy->start( to => $store, delay => 0.05 );
    my $far     = start_node( store => $network, http => 'shortlink_clicks off;' );
    wait_until( 'the distant store', sub { $far->get('/none')->{status} == 404 } );

    # Or the nodes would still be at their search indexes.
    for my $node ( $near, $far ) {
        wait_until( 'the search index', sub { $node->api( GET => 'links?q=none' )->{success} && index_sql( $node, 'SELECT is_complete FROM progress' ) }, 300 );
    }
    my $timed = stopwatch($far);
    my @hot   = splice @codes, 0, 200;
    report( 'A miss with 50 ms to the store and back', '%.1f ms', 1000 * median( map { $timed->( 302, "GET /$_" ) } @hot ) );

    $near->get("/$_") for @hot;
    report( 'Hits in memory with 50 ms to the store, over those with none', '%.2f (CPU)', cpu_ratios( zipf_file( \@hot ), scaled(10), [ $near, $far ] ) );
    my @waits = map { my $watch = stopwatch($_); 1e6 * median( map { $watch->( 302, "GET /$_" ) } (@hot) x 10 ) } $far, $near;
    report( 'Their median time, with 50 ms and with none', '%.0f us and %.0f us', @waits );
    return;
}

each_build sub ($) { compare_distances() };
each_build sub ($) { compare_sizes() };
