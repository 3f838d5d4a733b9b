use v5.36;
use lib 't/lib';

use Fleet qw(await_log insert_links started_node);
use IO::Socket::INET;
use List::Util qw(first sum0);
use Stack      qw(finish in_background scratch_folder tally wait_until write_file);
use Stack::Proxy;
use Test::More;

my $store  = Stack::MariaDB->start;
my $script = write_file( scratch_folder() . '/scan.lua', <<'END' );
local sent = 0
function request() sent = sent + 1; return wrk.format("GET", "/unknown" .. sent) end
END

# Returns how many requests were made, and how many of them were refused. They are enough for the node's own chores not
# to count, however slow the machine is.
sub scan ($node) {
    my ( $requests, $refused ) = ( 0, 0 );
    my $more = sub {
        my $report = $node->run_client( qw(wrk -t1 -c64 -d3s --timeout 60s -s), $script, $node->url ) // die "$node->{client_output}\n";
        $requests += sum0 $report =~ /(\d+) requests in/;
        $refused  += sum0 $report =~ /3xx responses: (\d+)/;
        return $requests >= 5000;
    };
    wait_until( 'enough requests', $more, 600 );
    return ( $requests, $refused );
}

started_node( store => $store );
insert_links( $store, 5000 );

for my $filter ( 'off', 'links=10000' ) {
    subtest "a scan of unknown codes with shortlink_bloom $filter" => sub {

        # Polls and a search index would add statements by the second, and a late poll would send visits to the store.
        my $node = started_node(
            store     => $store->directive('timeout=20s'),
            http      => "shortlink_bloom $filter; shortlink_zone 1m; shortlink_clicks off; shortlink_poll_interval 1h;",
            locations => 'location / { shortlink; }',
        );
        await_log( $node, qr/Bloom filter is built/ ) if $filter ne 'off';
        $node->get("/c$_") for 1 .. 200;

        $store->sql(q{TRUNCATE mysql.general_log; SET GLOBAL log_output = 'TABLE', general_log = ON});
        my ( $requests, $refused ) = scan($node);
        $store->sql('SET GLOBAL general_log = OFF');
        my @statements = split /\n/, $store->sql(q{SELECT argument FROM mysql.general_log WHERE user_host LIKE '%shortlink%'});
        my $keys       = sum0 map { scalar( () = /'unknown\d+'/g ) } @statements;
        note "$requests requests, ${\ scalar @statements} statements, $keys keys looked for";

        is $refused, $requests, 'finds nothing';
        cmp_ok @statements * 10, '<=', $requests, 'costs at most one statement for ten requests';
        if ( $filter eq 'off' ) { cmp_ok $keys, '>=', $requests,      'looks for every code in the table' }
        else                    { cmp_ok $keys, '<',  $requests / 50, 'looks for hardly any code in the table' }
        is_deeply tally( map { $node->get("/c$_")->{source} } 1 .. 200 ), { memory => 200 }, 'and evicts no link';
    };
}

subtest 'ten thousand requests at once for one cold code' => sub {
    my $network = Stack::Proxy->start( to => $store );
    my $node    = Stack::Nginx->new(
        store     => $network->directive('timeout=120s'),
        http      => 'shortlink_clicks off;',
        locations => 'location / { shortlink; } location = /status { stub_status; }'
    );
    $node->{conf} = $node->configuration =~ s/(worker_connections|worker_rlimit_nofile) \d+/$1 12000/gr =~ s/backlog=\d+/backlog=12000/r;
    $node->start;
    wait_until( 'the store', sub { $node->get('/c1')->{status} == 302 } );
    $store->sql(q{TRUNCATE mysql.general_log; SET GLOBAL general_log = ON});

    $network->freeze;
    # Several processes, each within the usual limit on open files.
    my @crowds = map {
        in_background sub {
            my @sockets = map { IO::Socket::INET->new( $node->address ) // die "cannot connect: $!\n" } 1 .. 500;
            print {$_} "GET /c4000 HTTP/1.0\r\n\r\n" for @sockets;
            return map { ( split q{ }, readline $_ )[1] } @sockets;
        }
    } 1 .. 20;
    wait_until( 'all requests to wait', sub { ( $node->get('/status')->{content} =~ /Writing: (\d+)/ )[0] > 10_000 } );
    $network->thaw;

    is_deeply tally( map { $_->() } @crowds ), { 302 => 10_000 }, 'are all redirected';
    my @statements = split /\n/, $store->sql(q{SELECT argument FROM mysql.general_log WHERE user_host LIKE '%shortlink%' AND argument LIKE '%''c4000''%'});

    # Afterwards, the node notes in the statistics that the link is in use, and reads it again for that.
    my $reads = ( first { $statements[$_] =~ /shortlink_link_stats/ } keys @statements ) // @statements;
    like $reads, qr/\A[12]\z/, 'for one read in each of the two workers' or diag join "\n", @statements;
};

finish;
