# An edge at 100 ms of round trip from its centre, over TLS, and what idle edges cost that centre.
use v5.36;

use Bench              qw(bench_url cpu_seconds fill_links median report scaled start_node);
use Edges              qw(listed_node must_sync new_centre new_edge);
use Edges::Wire        qw(call poll_message raw_call read_poll_reply);
use IO::Select;
use IO::Socket::INET;
use List::Util         qw(max shuffle);
use Stack              qw(wait_until);
use Stack::Accounts    qw(must);
use Stack::Certificate qw(make_certificate);
use Stack::Proxy;
use Time::HiRes        qw(sleep time);

my $tls    = make_certificate('IP:127.0.0.1');
my $store  = Stack::MariaDB->start;
my $centre = start_node( new_centre( store => $store, tls => $tls ) );
my @codes  = shuffle fill_links( $centre, max 300, scaled(20_000) );

# Sends a request on a connection that is kept, and returns the reply's head and body.
sub exchange ( $socket, $request ) {
    print {$socket} $request;
    return take_reply($socket);
}

sub take_reply ($socket) {
    my $head = do { local $/ = "\r\n\r\n"; readline $socket } // die "a connection was closed\n";
    read $socket, my $body, ( $head =~ /^Content-Length: (\d+)/m )[0] // 0;
    return ( $head, $body );
}

sub connect_to ($server) { return IO::Socket::INET->new( $server->address ) // die "cannot connect: $!\n" }

sub visit ( $socket, $code ) { return ( exchange( $socket, "GET /$code HTTP/1.1\r\nHost: s.example\r\n\r\n" ) )[0] }

sub milliseconds ($code) {
    my $start = time;
    $code->();
    return 1000 * ( time - $start );
}

sub time_visits ( $edge, $status, @wanted ) {
    my $socket = connect_to($edge);
    my @times;
    for my $code (@wanted) {
        push @times, milliseconds( sub { visit( $socket, $code ) =~ /\AHTTP\S+ $status/ or die "/$code gave no $status\n" } );
    }
    return @times;
}

sub report_times ( $what, @times ) { return report( $what, '%.1f ms (median), %.1f ms (most)', median(@times), max @times ) }

sub far_edge ( $line, $name, $settings = q{} ) {
    my $edge = start_node( new_edge( to => [$line], tls => $tls, name => $name, origin => q{}, http => $settings ) );
    wait_until( 'the edge', sub { $edge->get("/$codes[0]")->{status} == 302 } );
    return $edge;
}

sub retire ( $edge, $name ) {
    $edge->stop;
    return must $centre->api( DELETE => 'nodes/' . listed_node( $centre, $name )->{id} );
}

sub report_with_copy ($line) {
    my $edge = far_edge( $line, 'copying' );
    wait_until( 'the copy', sub { listed_node( $centre, 'copying' )->{copy}{complete} } );
    my @first = sort { $a <=> $b } time_visits( $edge, 302, @codes[ 1 .. @codes / 2 ] );
    report( q{A link's first visit on an edge}, '%.2f ms (median), %.2f ms (p99)', median(@first), $first[ 0.99 * $#first ] );
    report_times( 'An unknown code on an edge, at 100 ms of round trip', map { sleep 0.05; time_visits( $edge, 404, "unknown$_" ) } 1 .. scaled(40) );

    my ( $socket, @edits, @syncs ) = connect_to($edge);
    for my $round ( 1 .. scaled(50) ) {
        sleep 0.15 + rand 0.2;
        my $url = bench_url( 1e9 + $round );
        must $centre->api( PATCH => "links/$codes[0]", { url => $url } );
        push @edits, milliseconds( sub { sleep 0.001 while index( visit( $socket, $codes[0] ), $url ) < 0 } );
        sleep 0.15;
        push @syncs, milliseconds( sub { must_sync($centre) } );
    }
    report_times( q{From an edit's reply to the new answer on the edge}, @edits );
    report_times( 'v1/sync',                                             @syncs );
    return retire( $edge, 'copying' );
}

# The centre closes a connection that is idle for 30 s, so 35 s of quiet stand for an hour.
sub report_without_copy ($line) {
    my $edge = far_edge( $line, 'asking', 'shortlink_copy off;' );
    sleep 2;
    report_times( 'A link with shortlink_copy off', time_visits( $edge, 302, @codes[ 1 .. scaled(40) ] ) );
    sleep scaled(35);
    report( 'The same, first after a time of quiet', '%.1f ms', time_visits( $edge, 302, $codes[-1] ) );
    return retire( $edge, 'asking' );
}

# Each is a connection that polls again as soon as it is answered. Returns when $is_done says so after a reply.
sub run_edges ( $polling, $places, $is_done ) {
    until ( $is_done->() ) {
        for my $socket ( $polling->can_read(0.05) ) {
            my $place = $places->{$socket} = { %{ $places->{$socket} }, read_poll_reply( ( take_reply($socket) )[1] ) };
            print {$socket} raw_call( changes => poll_message( %{$place}, waits => 1 ) );
        }
    }
    return;
}

sub report_idle_edges ($count) {
    my $threads = sub { scalar( () = map { glob "/proc/$_/task/*" } $centre->workers ) };
    my $measure = sub ($wait) {
        my @before  = ( $store->status('Questions'), cpu_seconds($centre) );
        my $end     = time + scaled(12);
        my $seconds = milliseconds( sub { $wait->( sub { time > $end } ) } ) / 1000;
        return ( ( $store->status('Questions') - $before[0] ) / $seconds, ( cpu_seconds($centre) - $before[1] ) / $seconds, $threads->() );
    };
    my @without = $measure->( sub ($is_done) { sleep 0.05 until $is_done->() } );

    my %joined = read_poll_reply( call( $centre, changes => poll_message( id => 1 ) )->{content} );
    my ( $polling, %places ) = IO::Select->new;
    for my $id ( 1 .. $count ) {
        my $socket = connect_to($centre);
        $polling->add($socket);
        print {$socket} raw_call( changes => poll_message( %{ $places{$socket} = { %joined, id => $id } } ) );
    }
    my $settled = time + 2;
    run_edges( $polling, \%places, sub { time > $settled } );
    my @with = $measure->( sub ($is_done) { run_edges( $polling, \%places, $is_done ) } );
    report( "$count idle edges: more statements a second, and more threads", '%.1f, %d', $with[0] - $without[0], $with[2] - $without[2] );
    report( q{The centre's CPU without and with them}, '%.1f%%, %.1f%% of a core', 100 * $without[1], 100 * $with[1] );

    must $centre->api( PATCH => "links/$codes[0]", { title => 'News' } );
    my $all_have_it = sub { !grep { $_->{end} == $joined{end} } values %places };
    return report( 'One edit reaches them all, on loopback', '%.0f ms', milliseconds( sub { run_edges( $polling, \%places, $all_have_it ) } ) );
}

$centre->reload( server => "$centre->{server} keepalive_timeout 30s;" );
my $line = Stack::Proxy->start( to => $centre->{door}, delay => 0.1 );
report_with_copy($line);
report_without_copy($line);
report_idle_edges( scaled(1000) );
