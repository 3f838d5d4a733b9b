use v5.36;
use lib 't/lib';

use List::Util      qw(sum0);
use POSIX           qw(strftime);
use Stack           qw(each_store finish is_problem);
use Stack::Accounts qw(add_user);
use Stack::Clicks   qw(counts flood settle stats_at %AGENT);
use Test::More;

my $PROXY = 'set_real_ip_from 127.0.0.1; real_ip_header X-Forwarded-For; shortlink_country $http_x_country; shortlink_namespace $space;'
    . ' shortlink_base_url https://s.example/; map $http_x_space $space { "" default; default $http_x_space; }';

sub written ($time) { return strftime '%Y-%m-%dT%H:%M:%SZ', gmtime $time }

sub one_link ($node) {
    $node->create( code => 'a', campaign => 'spring', channel => 'sms', title => 'A' );
    my %windows = ( 'user-agent' => $AGENT{chrome}, 'accept-language' => 'en-US,en;q=0.9', 'x-country' => 'us' );
    $node->get( '/a', %windows, referer => "https://News.example:8443/page?$_" ) for 1 .. 3;
    $node->get( '/a?utm_source=we+chat', 'user-agent' => $AGENT{iphone}, 'accept-language' => 'zh-CN', 'x-country' => 'CN' ) for 1, 2;
    $node->get( '/a', 'user-agent' => $_ ) for @AGENT{qw(crawler chat)}, 'curl/8.5.0';
    $node->request( HEAD => '/a' );
    flood( $node, 1, '/a' );
    settle( $node, 9 );

    my $stats = stats_at( $node, 'links/a/stats', 9 );
    is_deeply [ @{$stats}{qw(clicks bot_clicks visitors)} ], [ 7, 2, 4 ], 'crawlers and previews count apart, HEAD not at all, and curl counts';
    my %lists = map { $_ => counts( $stats->{$_} ) } qw(referrers browsers systems devices languages countries channels destinations);
    is_deeply \%lists,
        {
        referrers    => { 'news.example' => 3 },
        browsers     => { Chrome  => 3, 'Mobile Safari' => 2, curl  => 1, Other => 1 },
        systems      => { Windows => 3, iOS             => 2, Other => 2 },
        devices      => { desktop => 3, mobile          => 2, other => 2 },
        languages    => { en      => 3, zh              => 2 },
        countries    => { US      => 3, CN              => 2 },
        channels     => { sms     => 5, 'we chat'       => 2 },
        destinations => {},
        },
        'clicks are broken down by every dimension';
    is $node->api( GET => 'links/a' )->{json}{clicks}, 7, 'the link shows its clicks';
    is_deeply [ scalar @{ $stats->{series} }, sum0 map { $_->{clicks} } @{ $stats->{series} } ], [ 30, 7 ], 'the series has 30 days by default';
    is_deeply $node->api( GET => 'links/a/stats?limit=1' )->{json}{browsers}, [ { value => 'Chrome', clicks => 3 } ], 'limit keeps the top of each list';
    return;
}

sub periods ($node) {
    my $hour   = time - time % 3600;
    my $period = sub ( $from, $to ) { $node->api( GET => 'links/a/stats?interval=hour&from=' . written($from) . '&to=' . written($to) )->{json} };
    my $recent = $period->( $hour - 7199, $hour + 1 );
    is_deeply [ $recent->{clicks}, map { $_->{time} } @{ $recent->{series} } ], [ 7, map { written( $hour - $_ ) } 7200, 3600, 0 ],
        'a period is widened to whole hours, each of which has a point';
    is_deeply [ map { $period->( $hour + $_, $hour + $_ + 3600 )->{clicks} } -7200, 3600 ], [ 0, 0 ], 'other hours hold no clicks';
    my $ever = $period->( 0, 253_402_300_799 );
    is_deeply [ $ever->{clicks}, grep { !$_->{clicks} } @{ $ever->{series} } ], [7], 'a very long period lists only the hours with clicks';

    my %refused = ( 'from=yesterday' => 'from', 'from=2031-01-02&to=2031-01-01' => 'from', 'interval=year' => 'interval', 'since=1' => 'since' );
    is_problem $node->api( GET => "links/a/stats?$_" ), 400, 'invalid_request', qr/"$refused{$_}"/, "$_ is refused" for sort keys %refused;
    is $node->api( GET => 'links/nothing/stats' )->{status}, 404, 'an unknown link has no stats';
    return;
}

sub across_links ($node) {
    my $key = add_user( $node, 'ann' );
    $node->api( POST => 'links', { url => 'https://example.com/b', code => 'b', campaign => 'autumn' }, key => $key );
    $node->api( POST => 'links', { url => 'https://example.com/c', code => 'a' }, headers => { 'x-space' => 'other' } );
    $node->create( code => 'removed' );
    flood( $node, 10, '/b' );
    flood( $node, 20, '/removed' );
    flood( $node, 4,  sub { ( '/a', 'X-Space: other' ) } );
    $node->api( DELETE => 'links/removed' );
    settle( $node, 43 );

    my $all = stats_at( $node, 'stats', 39 );
    is_deeply [ @{$all}{qw(clicks bot_clicks links)}, sum0 map { $_->{links} } @{ $all->{links_created} } ], [ 37, 2, 2, 3 ],
        'an admin sees the clicks and the links of the namespace';
    is_deeply [ map {"$_->{code} $_->{clicks}"} @{ $all->{top_links} } ], [ 'b 10', 'a 7' ], 'top links are ranked, without the deleted';
    is $all->{top_links}[0]{state},     'live',                'each with its state';
    is $all->{top_links}[0]{short_url}, 'https://s.example/b', 'behind a proxy their short URLs follow the base URL, without nginx\'s port';
    is_deeply [ map {"$_->{campaign}/$_->{channel} $_->{clicks}"} @{ $all->{campaigns} } ], [ 'autumn/ 10', 'spring/sms 5', 'spring/we chat 2' ],
        'campaigns are broken down by channel';

    my $own = $node->api( GET => 'stats', undef, key => $key )->{json};
    is_deeply [ @{$own}{qw(clicks links)}, map { $_->{code} } @{ $own->{top_links} } ], [ 10, 1, 'b' ], 'a user sees only their own';
    is $node->api( GET => 'stats?owner=ann' )->{json}{clicks}, 10, 'an admin may ask for one owner';
    is_deeply [ map { $node->api( GET => $_, undef, key => $key )->{status} } qw(stats?owner=admin links/a/stats links/a/clicks node) ],
        [ 403, 404, 404, 403 ], 'a user reaches nothing of another';
    is_deeply [ map { $node->api( GET => $_, undef, headers => { 'x-space' => 'other' } )->{json}{clicks} } qw(stats links/a/stats) ], [ 4, 4 ],
        'a namespace has stats of its own';
    return;
}

sub rules_and_previews ($node) {
    $node->create( code => 'app', rules => [ { if => { device => 'ios' }, url => 'https://example.com/ios' } ] );
    $node->get( '/app', 'user-agent' => $AGENT{$_} ) for qw(iphone iphone chrome);
    $node->create( code => 'once', max_clicks => 1 );
    my @replies = ( $node->request( HEAD => '/once' ), map { $node->get( '/once', 'user-agent' => $AGENT{$_} ) } qw(chat chrome chrome) );

    is_deeply counts( stats_at( $node, 'links/app/stats', 3 )->{destinations} ), { 'https://example.com/ios' => 2, 'https://example.com/' => 1 },
        'a link with rules counts clicks per destination';
    is_deeply [ map { $_->{location} } @replies ], [ undef, undef, 'https://example.com/', undef ], 'only the browser gets a one-time destination';
    is_deeply [ @{ stats_at( $node, 'links/once/stats', 2 ) }{qw(clicks bot_clicks)} ], [ 1, 1 ], 'and only the browser counts as its click';
    return;
}

sub visitors_on_two_nodes ( $one, $two ) {
    $one->create( code => 'many' );
    for my $part ( [ $one, 0 ], [ $two, 2000 ] ) {
        my ( $node, $skipped ) = @{$part};
        flood( $node, 4000, sub ($number) { ( '/many', 'X-Forwarded-For: 10.0.' . join q{.}, unpack 'CC', pack 'n', $number + $skipped ) } );
    }
    my $stats = stats_at( $one, 'links/many/stats', 8000 );
    is $stats->{clicks}, 8000, 'the clicks of two nodes add up';

    # The store's key is random, and the standard error is 0.4% here, so this fails once in a million runs.
    cmp_ok abs( $stats->{visitors} - 6000 ), '<=', 120, 'their visitors are merged, within 2%';
    return;
}

each_store sub ($store) {
    my ( $one, $two ) = map { Stack::Nginx->start( store => $store, http => $PROXY ) } 1, 2;
    $_->($one) for \&one_link, \&periods, \&across_links, \&rules_and_previews;
    visitors_on_two_nodes( $one, $two );
};

finish;
