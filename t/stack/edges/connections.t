# How an edge reaches its centres: TLS, keys, proxies, failover and outages.
use v5.36;
use lib 't/lib';

use Edges              qw(key_file must_sync new_edge origin_directive start_centre start_edge $EDGE_KEY);
use Fleet              qw(await_log destination edit_link make_link);
use Stack              qw(eventually eventually_is eventually_like finish repeat_during tally wait_until write_file);
use Stack::Certificate qw(make_certificate);
use Stack::Clicks      qw(flood metric settle spool_files %AGENT);
use Stack::Proxy;
use Test::More;

my $store  = Stack::SQLite->start;
my $tls    = make_certificate('IP:127.0.0.1');
my $keys   = key_file($EDGE_KEY);
my $centre = start_centre( store => $store, tls => $tls, keys => $keys, workers => 1 );
make_link( $centre, 'home' );

sub url_of     ($server) { return 'http://' . $server->address . '/edge/' }
sub url_in_use ($edge) { return ( $edge->get('/metrics')->{content} =~ /^shortlink_store_address_active[{]address="(.*)"[}] 1$/m )[0] }

sub clicks_of ($code) { return $centre->api( GET => "links/$code" )->{json}{clicks} }

# A sync would wait for them.
sub forget_edges () {
    $centre->api( DELETE => "nodes/$_->{id}" ) for grep { $_->{kind} eq 'edge' } @{ $centre->api( GET => 'nodes' )->{json}{nodes} };
    return;
}

subtest 'certificates are verified' => sub {
    my $door = $centre->{door};
    is destination( start_edge( to => [$door], tls => $tls ), 'home' ), 'home', 'the right one is accepted';
    my $other_name = make_certificate('DNS:other.example');
    my $misnamed   = start_centre( store => $store, tls => $other_name, workers => 1 );
    for (
        [ 'one from another authority',       origin_directive( to => [$door], tls => $other_name ) ],
        [ 'one that the system does not know', origin_directive( to => [$door], tls => $tls ) =~ s/ssl_ca=\S+//r ],
        [ 'one for another name',             origin_directive( to => [ $misnamed->{door} ], tls => $other_name ) ],
        )
    {
        my ( $what, $directive ) = @{$_};
        my $edge = Stack::Nginx->start( new_edge( to => [] ), store => $directive, workers => 1 );
        is destination( $edge, 'home' ), 503, "$what is refused";
        eventually_like sub { $edge->error_log }, qr{https://\S+/edge/: SSL.*certificate}, 'and the log says why';
    }
    $misnamed->stop;
    $centre->api( DELETE => "nodes/$_->{id}" ) for @{ $centre->api( GET => 'nodes' )->{json}{nodes} };
};

subtest 'keys' => sub {
    is $centre->api( GET => 'links', undef, key => $EDGE_KEY )->{status}, 401, q{an edge's key opens nothing in the API};
    my $stranger = Stack::Nginx->start( new_edge( to => [$centre], key => $Stack::Client::ADMIN_KEY ), workers => 1 );
    is destination( $stranger, 'home' ), 503, q{and the admin's key makes no edge};
    like await_log( $stranger, qr/refuses this node/ ), qr/not in this centre's file of edge keys/, 'the log names the cause';
    is $stranger->get('/health')->{status}, 503, 'and the edge is not fit for visitors';

    my $edge = start_edge( to => [$centre] );
    my @got  = repeat_during 1, sub ($) { destination( $edge, 'unknown' ) }, sub {
        write_file( $keys, "$EDGE_KEY\nnext-key\n" );
        $centre->reload;
        $edge->reload( store => origin_directive( to => [$centre], key => 'next-key' ) );
        write_file( $keys, "next-key\n" );
        $centre->reload;
    };
    is_deeply [ keys %{ tally(@got) } ], [404], 'while a key is rotated, the centre confirms every 404';
    is destination( $edge, make_link( $centre, 'rotated' )->{code} ), 'rotated', 'and the new key works alone';
    write_file( $keys, "$EDGE_KEY\n" );
    $centre->reload;
};

subtest 'an ordinary proxy_pass' => sub {
    forget_edges();
    my $proxy = Stack::Nginx->start( plain => 1, quiet => 1, workers => 1, locations => 'location / { proxy_pass ' . $centre->url(q{}) . '; }' );
    my $edge  = start_edge( to => [$proxy], workers => 1, http => 'shortlink_clicks log;' );
    make_link( $centre, 'proxied', 'first' );
    is destination( $edge, 'proxied' ), 'first', 'passes lookups';
    edit_link( $centre, 'proxied', 'second' );
    must_sync($centre);
    is destination( $edge, 'proxied' ), 'second', 'and polls';
    make_link( $centre, 'bulky' );
    flood( $edge, 2500, sub ($number) { return ( '/bulky', "User-Agent: $AGENT{chrome}", "Referer: https://r$number.example/" . 'x' x 900 ) } );
    eventually_is sub { clicks_of('bulky') }, 2500, 'and megabytes of clicks';
    unlike $proxy->error_log, qr/too large/, 'in bodies that its default limit allows';
};

subtest 'failover' => sub {
    forget_edges();
    my ( $first, $second ) = map { Stack::Proxy->start( to => $centre ) } 1, 2;
    my $edge   = start_edge( to => [ $first, $second ], origin => 'timeout=8s', http => 'shortlink_copy off;' );
    my $in_use = sub { url_in_use($edge) };
    my %url    = map { $_ => url_of($_) } $first, $second;
    $first->crash;
    is destination( $edge, make_link( $centre, 'failed-over' )->{code} ), 'failed-over', 'when the first URL refuses, the second answers at once';
    is $in_use->(), $url{$second}, 'and stays in use';
    $first->start;
    eventually_is $in_use, $url{$first}, 'until the first is back';

    $first->freeze;
    edit_link( $centre, 'failed-over', 'edited' );
    must_sync($centre);
    is destination( $edge, 'failed-over' ), 'edited', 'one that falls silent is left too';
    $first->thaw;
};

subtest 'a lost reply' => sub {
    forget_edges();
    my $line = Stack::Proxy->start( to => $centre );
    my $edge = start_edge( to => [ $line, $centre ], workers => 1 );
    $centre->create( code => 'twice', max_clicks => 2 );
    $line->hold('v1/admit');
    my $waiting = Stack::in_background( sub { $edge->get( '/twice', 'user-agent' => $AGENT{chrome} )->{status} } );
    $line->await_held;
    $line->crash;
    is( ( $waiting->() )[0], 503, 'a click whose outcome is unknown is refused' );
    is_deeply [ map { $edge->get( '/twice', 'user-agent' => $AGENT{chrome} )->{status} } 1, 2 ], [ 302, 410 ], 'and was not spent twice';

    $line->release;
    $line->start;
    eventually_is sub { url_in_use($edge) }, url_of($line), 'the edge goes back';
    wait_until( 'an empty spool', sub { metric( $edge, 'clicks_stored_total' ) == 1 } );
    make_link( $centre, 'once' );
    $line->hold('v1/upload');
    $edge->get( '/once', 'user-agent' => $AGENT{chrome} );
    $line->await_held;
    $line->crash;
    settle( $edge, 2 );
    is clicks_of('once'), 1, 'an upload that is sent again counts once';
};

subtest 'an outage' => sub {
    forget_edges();
    my $line = Stack::Proxy->start( to => $centre );
    my $edge = start_edge( to => [$line] );
    make_link( $centre, $_ ) for qw(kept dropped);
    $centre->create( code => 'limited', max_clicks => 9 );
    $edge->request( HEAD => "/$_" ) for qw(kept dropped limited);
    $centre->api( DELETE => 'links/dropped' );
    must_sync($centre);
    $edge->request( HEAD => '/dropped' );
    $line->crash;
    eventually_is sub { metric( $edge, 'store_up' ) }, 0, 'the edge notices';
    is_deeply [ map { $edge->request( HEAD => "/$_" )->{status} } qw(kept dropped limited unknown) ], [ 302, 410, 503, 503 ],
        'it serves what it knows, and never says 404';
    is $edge->get('/health')->{json}{status}, 'degraded', 'and stays in service';
    $edge->get( '/kept', 'user-agent' => $AGENT{chrome} ) for 1 .. 5;
    eventually sub { metric( $edge, 'clicks_spooled_total' ) == 5 }, 'clicks are spooled';
    $edge->crash;
    $edge->start;
    edit_link( $centre, 'kept', 'edited' );
    $line->start;
    wait_until( 'the spool to empty', sub { !spool_files($edge) } );
    is clicks_of('kept'), 5, 'and outlast a crash';
    must_sync($centre);
    is destination( $edge, 'kept' ), 'edited', 'the edge catches up by itself';
};

subtest 'a centre that has lost its store' => sub {
    my $database = Stack::MariaDB->start( lean => 1, patient => 1 );
    my $line     = Stack::Proxy->start( to => $database );
    my @centres  = map { start_centre( store => $_, workers => 1 ) } $line, $database;
    my $edge     = start_edge( to => \@centres, workers => 1 );
    make_link( $centres[1], 'news', 'old' );
    destination( $edge, 'news' );
    $line->crash;
    edit_link( $centres[1], 'news', 'new' );
    eventually_is sub { destination( $edge, 'news' ) }, 'new', 'sends its edges on to the next';
    $_->stop for $edge, @centres;
};

finish;
