use v5.36;
use lib 't/lib';

use Stack         qw(each_store finish is_problem wait_until);
use Stack::Clicks qw(counts flood settle stats_at %AGENT);
use Test::More;

my $LOCATIONS = <<'END';
set_real_ip_from 127.0.0.1;
real_ip_header X-Forwarded-For;
shortlink_country $http_x_country;
location /          { shortlink; shortlink_clicks log; }
location /full/     { shortlink; shortlink_clicks log ip=full; }
location /none/     { shortlink; shortlink_clicks log ip=none; }
location /summary/  { shortlink; }
location /off/      { shortlink; shortlink_clicks off; }
location /api/      { shortlink_api; }
location = /metrics { shortlink_metrics; }
END

sub rows_of ( $node, $code, $query = q{} ) { return $node->api( GET => "links/$code/clicks?$query" )->{json}{clicks} }

sub addresses ($node) {
    $node->create( code => 'a' );
    my %headers = ( 'user-agent' => $AGENT{chrome}, referer => 'https://news.example/a?b', 'accept-language' => 'de-CH,de;q=0.9', accept => 'text/html' );
    $node->get( '/a', %headers, 'x-forwarded-for' => '203.0.113.77' );
    $node->get( '/a', 'x-forwarded-for' => $_ ) for '2001:db8:1:2:3:4:5:6', '::ffff:198.51.100.9';
    $node->get( "/$_/a", 'x-forwarded-for' => '203.0.113.77' ) for qw(full none summary off);
    $node->get( '/a', 'user-agent' => $AGENT{crawler} );
    settle( $node, 7 );

    my $rows = rows_of( $node, 'a' );
    is_deeply [ map { $_->{ip} } @{$rows} ], [ undef, '203.0.113.77', '198.51.100.0', '2001:db8:1::', '203.0.113.0' ],
        'addresses come from realip, and are masked unless ip= says otherwise';
    like delete $rows->[-1]{time}, qr/^\d{4}-\d\d-\d\dT[\d:]{8}Z$/, 'a row has its time';
    is_deeply $rows->[-1],
        { ip => '203.0.113.0', user_agent => $AGENT{chrome}, referrer => $headers{referer}, language => 'de-CH,de;q=0.9', accept => 'text/html' },
        'and the headers of its click';
    is $node->api( GET => 'links/a' )->{json}{clicks}, 6, 'summary counts without a row, and off does not count';
    ok $node->api( GET => 'links/a/clicks' )->{json}{logging}, 'the API knows that another location logs';
    return;
}

sub paging ($node) {
    $node->create( code => 'paged' );
    flood( $node, 100, sub ($number) { ( '/paged', "Referer: https://example.org/$number" ) } );
    stats_at( $node, 'links/paged/stats', 100 );
    my @pages = map { [ map { $_->{referrer} =~ /(\d+)$/ } @{ $_->{clicks} } ] } $node->pages('links/paged/clicks?limit=25');
    is_deeply [ scalar @pages, sort { $a <=> $b } map { @{$_} } @pages ], [ 4, 1 .. 100 ], 'pages hold every click once, also those of one instant';
    is_deeply [ map { @{ rows_of( $node, 'paged', $_ ) } } 'to=2020-01-01', 'from=2999-01-01' ], [], 'from and to narrow the log';
    is_problem $node->api( GET => 'links/paged/clicks?cursor=x' ), 400, 'invalid_request', qr/"cursor"/, 'a made-up cursor is refused';
    return;
}

sub odd_headers ($node) {
    $node->create( code => 'odd' );
    my @values = (
        'https://long.example/' . 'x' x 3000, "https://\xff\xfe.example/\xc3", q{'<b>}, "\x01\x1b[2J\x7f\xc2\x85", '?\\\'); --', "\xed\xa0\x80\xf4\x90\x80\x80",
        'x' . "\xf0\x9f\x98\x80" x 1500, '://@:', ';q=,;q=nan,-',
    );
    my $request = sub ($number) {
        my $value = $values[ $number - 1 ];
        return ( '/odd?utm_source=%FF%00', map {"$_: $value"} qw(Referer User-Agent Accept-Language X-Country) ), 'Accept: ' . substr $value, 0, 1000;
    };
    is flood( $node, scalar @values, $request ), scalar @values, 'long and malformed headers are redirected';
    my $stats = stats_at( $node, 'links/odd/stats', scalar @values );
    is $stats->{clicks}, scalar @values, 'and their clicks are stored';
    is_deeply [ @{ counts( $stats->{referrers} ) }{ 'long.example', q{'<b>}, "\x{fffd}\x{fffd}.example" } ], [ 1, 1, 1 ], 'with their referrers as text';
    my %referrers = map { $_->{referrer} => 1 } @{ rows_of( $node, 'odd' ) };
    is_deeply [ @referrers{ substr( $values[0], 0, 2048 ), "https://\x{fffd}\x{fffd}.example/\x{fffd}", $values[4] } ], [ 1, 1, 1 ],
        'the log cuts what is long and marks what is not UTF-8';
    return;
}

each_store sub ($store) {
    my $node = Stack::Nginx->start( store => $store, locations => $LOCATIONS, workers => 1, http => 'large_client_header_buffers 8 16k;' );
    $_->($node) for \&addresses, \&paging, \&odd_headers;

    $store->sql(q{UPDATE shortlink_click_log SET clicked_us = clicked_us + 3600000000 WHERE code = 'a'});
    $store->sql(q{INSERT INTO shortlink_click_batches VALUES ('old.clicks', 1)});
    $node->reload( http => 'shortlink_purge click_log=2s;' );
    wait_until( 'the purge', sub { $store->sql('SELECT COUNT(*) FROM shortlink_click_log') <= 5 } );
    is scalar @{ rows_of( $node, 'a' ) }, 5, 'old rows are purged, and young ones stay';
    is stats_at( $node, 'links/paged/stats', 0 )->{clicks}, 100, 'the stats outlive the log';
    wait_until( 'the pruning', sub { !$store->sql(q{SELECT COUNT(*) FROM shortlink_click_batches WHERE name = 'old.clicks'}) } );
    cmp_ok $store->sql('SELECT COUNT(*) FROM shortlink_click_batches'), '>=', 3, 'only receipts that have run out are pruned';
};

finish;
