# Aborted requests, killed processes, reloads and stops.
use v5.36;
use lib 't/lib';

use Fleet          qw(started_node);
use Stack          qw(each_store eventually eventually_is eventually_like finish free_port in_background read_file repeat_during wait_until);
use Stack::Pending qw(answer_to arrive reset_connection send_bytes);
use Test::More;
use Time::HiRes    qw(sleep);

sub h2_frame ( $type, $flags, $stream, $payload ) {
    return substr( pack( 'N', length $payload ), 1 ) . pack( 'CCN', $type, $flags, $stream ) . $payload;
}

# A GET on stream 1, with its headers in HPACK's literal form.
sub h2_get ($path) {
    my $headers = "\x82\x86\x04" . pack( 'C/a', $path ) . "\x01" . pack( 'C/a', 'localhost' );
    return "PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n" . h2_frame( 4, 0, 0, q{} ) . h2_frame( 1, 5, 1, $headers );
}

my $store = Stack::MariaDB->start;

subtest 'clients that abort while the store is frozen' => sub {
    my $h2   = '127.0.0.1:' . free_port();
    my $node = started_node( store => $store->directive('timeout=60s'), workers => 1, server => "listen $h2 http2; access_log access.log;" );
    $node->create( code => "abort$_" ) for 1 .. 10;
    $store->freeze;
    my $body    = 'url=https://example.com/aborted';
    my $post    = "POST /api/v1/links HTTP/1.1\r\nHost: a\r\nX-Api-Key: $Stack::Client::ADMIN_KEY\r\nContent-Length: " . length($body) . "\r\n\r\n";
    my $patient = send_bytes( $node->address, "GET /abort1 HTTP/1.0\r\n\r\n" );
    my @plain   = map { send_bytes( $node->address, $_ ) } map { ( "GET /abort$_ HTTP/1.1\r\nHost: a\r\n\r\n", $post . $body ) } 1 .. 10;
    my @streams = map { send_bytes( $h2, h2_get("/abort$_") ) } 1 .. 10;
    $node->get(q{/});
    print {$_} h2_frame( 3, 0, 1, pack 'N', 8 ) for @streams[ 0 .. 4 ];
    reset_connection($_) for @plain[ 0 .. 9 ];
    close $_ for @plain[ 10 .. 19 ], @streams[ 5 .. 9 ];
    my $aborted = sub ($protocol) { return scalar( () = read_file( $node->folder . '/access.log' ) =~ m{HTTP/$protocol" (?:499|000)}g ) };
    eventually_is sub { $aborted->('1.1') }, 20, 'end at once on HTTP/1.1';
    eventually_is sub { $aborted->('2.0') }, 10, 'and on HTTP/2';
    $store->thaw;
    like scalar <$patient>, qr/ 302 /, 'a request that shares their lookup gets its answer';
    is $node->get("/abort$_")->{status}, 302, 'and the worker goes on' for 2, 10;
};

subtest 'a client that aborts into a post_action' => sub {
    my $silent = IO::Socket::INET->new( LocalAddr => '127.0.0.1', Listen => 1 );
    my $node   = Stack::Nginx->start(
        store   => $store->directive('timeout=60s'),
        workers => 1,
        server  => 'location /p/ { shortlink; post_action @after; } location @after { proxy_pass http://127.0.0.1:' . $silent->sockport . '; }',
    );
    $node->create( code => 'limited', max_clicks => 5 );
    $node->get('/limited');
    $store->freeze;
    my $visitor = send_bytes( $node->address, "GET /p/limited HTTP/1.1\r\nHost: a\r\n\r\n" );
    $node->get(q{/});
    close $visitor;
    my $upstream = $silent->accept;
    $store->thaw;
    eventually_is sub { $node->get('/limited')->{status} }, 410, 'leaves the worker running';
    close $upstream;
};

subtest 'while the store is frozen' => sub {
    my $node = Stack::Nginx->start( store => $store, workers => 1 );
    wait_until( 'the link to be cached', sub { ( $node->get('/abort1')->{source} // q{} ) eq 'memory' } );
    $store->freeze;
    my $waiting = arrive( $node, '/cold' );
    my $writing = arrive( $node, '/api/v1/links', 'url=https://example.com/frozen' );
    $node->reload;
    is answer_to($waiting),             503,      'a reload lets a waiting redirect end';
    is answer_to($writing),             503,      'and a waiting create';
    is $node->get('/abort1')->{source}, 'memory', 'the new worker serves from memory';
    is $node->stop('QUIT'),             0,        'a graceful stop ends';

    # Not through the master, which kills a worker that a busy machine holds up for a second.
    my ($worker) = $node->start->workers;
    $node->get('/metrics');
    kill 'TERM', $worker;
    eventually_like sub { $node->error_log }, qr/worker process $worker exited with code 0/, 'and so does a fast one';
    $store->thaw;
};

# Creates links from several clients until $disturb returns, and returns the acknowledged codes.
sub create_during ( $node, $disturb ) {
    my $create = sub ($) {
        my $reply = $node->api( POST => 'links', { url => 'https://example.com/', reuse => \0 } );
        return $reply->{json}{code} if $reply->{status} == 201;
        sleep 0.02;
        return;
    };
    return repeat_during( 6, $create, $disturb );
}

sub await_more_links ($database) {
    my $before = $database->sql('SELECT COUNT(*) FROM shortlink_links');
    return wait_until( 'more links', sub { $database->sql('SELECT COUNT(*) FROM shortlink_links') > $before + 30 } );
}

sub lost ( $database, @codes ) {
    my %stored = map { $_ => 1 } split /\n/, $database->sql('SELECT code FROM shortlink_links');
    return [ grep { !$stored{$_} } @codes ];
}

subtest 'a database that is killed during creates' => sub {
    my $node  = Stack::Nginx->start( store => $store );
    my @codes = create_during( $node, sub { for ( 1 .. 3 ) { await_more_links($store); $store->crash; $store->start } } );
    cmp_ok scalar @codes, '>', 60, 'has acknowledged links';
    is_deeply lost( $store, @codes ), [], 'and has lost none';
};

each_store sub ($database) {
    my $node = Stack::Nginx->start( store => $database, http => 'shortlink_zone 1m;', allowed_alerts => qr/exited on signal 9/ );
    my @long = map { { code => "w$_", url => "https://example.com/$_/" . 'x' x 3000 } } 1 .. 600;
    $node->api( POST => 'batch', { links => [ @long[ $_ * 200 .. $_ * 200 + 199 ] ] } ) for 0 .. 2;

    # The links do not fit the zone, so the workers keep writing buckets.
    my $wrong = sub {
        return grep { my $reply = $node->get("/$_->{code}"); $reply->{status} != 599 && ( $reply->{location} // q{} ) ne $_->{url} } @long;
    };
    my @readers = map { in_background($wrong) } 1, 2;
    my @codes   = create_during( $node, sub { for ( 1 .. 5 ) { await_more_links($database); kill 'KILL', $node->workers } } );
    is_deeply [ map { $_->() } @readers ], [], 'workers that are killed while they fill memory cause no wrong redirect';
    is_deeply lost( $database, @codes ),   [], 'and lose no acknowledged link';

    # Memory is passed by until the new workers have polled.
    my $is_kept = sub ($code) { $node->get("/$code"); ( $node->get("/$code")->{source} // q{} ) eq 'memory' };
    my @untried = map { $_->{code} } @long;
    eventually sub { !( @untried = grep { !$is_kept->($_) } @untried ) }, 'every bucket works afterwards';
};

finish;
