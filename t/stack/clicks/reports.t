# Time zones, weeks and months, campaigns, channels and tags, remainders, CSV, and listings by clicks.
use v5.36;
use lib 't/lib';

use JSON::PP        ();
use List::Util      qw(sum0);
use Stack           qw(each_store finish is_problem);
use Stack::Accounts qw(add_user);
use Stack::Clicks   qw(flood fold_uploads stats_at);
use Stack::Ctl      qw(ctl ctl_json);
use Stack::Uploads  qw(upload_clicks);
use Test::More;
use Time::Local qw(timegm_modern);

my $YEAR = 'from=2025-01-01&to=2026-01-01';

sub unix ($text) {
    my ( $year, $month, @rest ) = $text =~ /(\d+)/g;
    return timegm_modern( reverse(@rest), $month - 1, $year );
}

sub stats ( $node, $path, %options ) { return $node->api( GET => $path, undef, %options )->{json} }

sub points ( $node, $path ) {
    return join ', ', map {"$_->{time} $_->{clicks}"} grep { $_->{clicks} } @{ stats( $node, $path )->{series} };
}

sub fill_past ( $node, $store ) {
    $node->create( code => $_ ) for qw(zoned many);
    my @times = ( '2025-03-29 22:59:59', '2025-03-29 23:00:00', '2025-03-30 21:59:59', '2025-03-30 22:00:00', '2025-05-31 18:14:59', '2025-05-31 18:15:00',
        '2025-05-31 18:30:00' );
    upload_clicks(
        $store,
        ( map { { code => 'zoned', time => unix($_) } } @times ),
        map { { code => 'many', time => unix('2025-07-01 00:00:00') + $_, campaign => 'c' . $_ % 1200, channel => 'h' . $_ % 300 } } 1 .. 1500
    );
    return;
}

sub zones ($node) {
    my $zoned = 'links/zoned/stats?timezone';
    is points( $node, "$zoned=Europe/Berlin&from=2025-03-29&to=2025-04-01" ),
        '2025-03-29T00:00:00+01:00 1, 2025-03-30T00:00:00+01:00 2, 2025-03-31T00:00:00+02:00 1', 'a day has 23 hours where the clocks go forward';
    is scalar @{ stats( $node, "$zoned=Europe/Berlin&from=2025-10-26&to=2025-10-27&interval=hour" )->{series} }, 25, 'and 25 where they go back';
    is_deeply [ map { stats( $node, "$zoned=$_&from=2025-06-01&to=2025-06-02" )->{clicks} } qw(Asia/Kathmandu Asia/Kolkata UTC) ], [ 2, 1, 0 ],
        'dates are exact in Nepal and in India';
    is points( $node, "$zoned=Europe/Berlin&$YEAR&interval=week" ), '2025-03-24T00:00:00+01:00 3, 2025-03-31T00:00:00+02:00 1, 2025-05-26T00:00:00+02:00 3',
        'weeks start on Monday';
    is points( $node, "stats?timezone=Asia/Kolkata&$YEAR&interval=month" ),
        '2025-03-01T00:00:00+05:30 4, 2025-05-01T00:00:00+05:30 2, 2025-06-01T00:00:00+05:30 1, 2025-07-01T00:00:00+05:30 1500', 'months follow the zone too';
    return;
}

sub campaigns ($node) {
    is_deeply [ map { stats( $node, "stats?$YEAR&$_" )->{clicks} } qw(campaign=c1 campaign=c1199 channel=h7 campaign=c7&channel=h7 campaign=c7&channel=h8) ],
        [ 2, 1, 5, 2, 0 ], 'each of many campaigns and channels is exact';
    for my $limit ( 10, 1000 ) {
        my $all = stats( $node, "stats?$YEAR&limit=$limit" );
        is_deeply [ map { $all->{rest}{$_} + sum0 map { $_->{clicks} } @{ $all->{$_} } } qw(channels campaigns top_links referrers) ], [ 1500, 1500, 1507, 0 ],
            "a list of at most $limit and its rest add up";
    }
    my $whole = stats( $node, "stats?$YEAR&limit=10&campaign_limit=5000" );
    is_deeply [ ( map { scalar @{ $whole->{$_} } } qw(campaigns channels) ), $whole->{rest}{campaigns} ], [ 1200, 10, 0 ], 'campaigns can have a limit of their own';
    return;
}

sub tables ($node) {
    my $reply = $node->api( GET => "stats?$YEAR&campaign=c7&interval=month&format=csv" );
    is $reply->{headers}{'content-type'}, 'text/csv; charset=utf-8', 'a report comes as CSV';
    is join( q{ }, grep { !/^series.*,0$/ } split /\r\n/, $reply->{content} ),
        'list,value,channel,clicks totals,clicks,,2 totals,visitors,,1 totals,bot_clicks,,0 series,2025-07-01T00:00:00Z,,2 channels,h7,,2 campaigns,c7,h7,2 top_links,many,,2',
        'with a row for each number';
    like $node->api( GET => "links/many/stats?$YEAR&format=csv&limit=1" )->{content}, qr/^channels,,,1495\r$/m, 'and one without a value for the rest';
    is ctl( $node, qw(stats --from 2025-01-01 --to 2026-01-01 --campaign c7 --interval month --format csv) )->{out}, $reply->{content}, 'shortlinkctl prints it';
    like ctl( $node, qw(stats many --from 2025-01-01 --timezone Asia/Tokyo -n 1) )->{out}, qr/^[(]all others[)] +1495$/m, 'and names the rest in its tables';

    my %refused = ( 'timezone=Mars/Olympus' => 'timezone', 'format=xml' => 'format', 'campaign=c7' => 'campaign' );
    is_problem $node->api( GET => "links/many/stats?$_" ), 400, 'invalid_request', qr/"$refused{$_}"/, "$_ is refused" for sort keys %refused;
    return;
}

sub tags_and_owners ($node) {
    my $ann = add_user( $node, 'ann' );
    $node->api( POST => 'links', { url => 'https://example.com/', code => 'anns', tags => [qw(sale new)], campaign => 'spring' }, key => $ann );
    $node->create( code => 'admins', tags => ['sale'], channel => 'sms' );
    flood( $node, 3, '/anns?utm_source=%3D1%2B1%3B%3D2' );
    flood( $node, 2, '/admins' );
    $node->api( PATCH => 'links/admins', { tags => ['new'] } );
    flood( $node, 4, '/admins' );
    stats_at( $node, 'stats', 9 );
    is_deeply [ map { stats( $node, "stats?$_" )->{clicks} } qw(tag=sale tag=new tag=new&channel=sms tag=sale&owner=ann tag=other) ], [ 5, 7, 4, 3, 0 ],
        'a click counts for the tags that its link had at the time';
    is stats( $node, 'stats?tag=sale', key => $ann )->{clicks}, 3, 'a user\'s report on a tag holds only their own links';
    like $node->api( GET => 'stats?format=csv' )->{content}, qr/^channels,"'=1[+]1;'=2",,3\r$/m, 'a visitor cannot put a formula into the CSV, even behind a semicolon';
    return;
}

sub listings ($node) {
    $node->create( code => 'moved', clicks => 5 );
    $node->create( code => 'quiet' );
    is_deeply [ map { @{ stats( $node, "links/$_/stats" ) }{qw(clicks total_clicks imported_clicks)} } qw(moved zoned) ], [ 0, 5, 5, 0, 7, 0 ],
        'a link\'s stats tell the clicks of the period from those of all time, and from imported ones';
    is_deeply stats( $node, 'links/zoned/clicks' ), { clicks => [], next_cursor => undef, logging => JSON::PP::false }, 'a log that is off says so';
    my $codes = sub ($query) { join q{ }, map { $_->{code} } map { @{ $_->{links} } } $node->pages("links?limit=2&$query") };
    is $codes->('sort=clicks'),         'many zoned admins moved anns quiet', 'links are listed by their clicks, imported ones included';
    is $codes->('sort=clicks&tag=new'), 'admins anns',                        'also with a filter';
    is $codes->('sort=oldest'),         'zoned many anns admins moved quiet', 'or oldest first';
    is $codes->('sort=oldest&q=n'),     'zoned many anns admins',             'also in a search';
    is $codes->('sort=newest'),         $codes->('q='),                       'or, as by default, newest first';
    is join( q{ }, map { $_->{code} } @{ ctl_json( $node, qw(list --sort clicks -n 2) )->{links} } ), 'many zoned', 'shortlinkctl sorts too';
    is_problem $node->api( GET => 'links?sort=title' ), 400, 'invalid_request', qr/"sort"/, 'another order is refused';
    my $cursor = stats( $node, 'links?limit=1' )->{next_cursor};
    is_problem $node->api( GET => "links?sort=clicks&cursor=$cursor" ), 400, 'invalid_request', qr/"cursor"/, 'and so is the cursor of another order';
    return;
}

sub click_times ($node) {
    is_deeply [ map { @{ stats( $node, "links/$_" ) }{qw(first_clicked_at last_clicked_at)} } qw(zoned quiet) ],
        [ '2025-03-29T22:59:59Z', '2025-05-31T18:30:00Z', undef, undef ], 'a link has the times of its first and last clicks';
    return;
}

each_store sub ($store) {
    my $node = Stack::Nginx->start( store => $store, workers => 1 );
    fill_past( $node, $store );
    $_->($node) for \&zones, \&campaigns, \&tables, \&tags_and_owners, \&listings, \&click_times;

    # Erasing any link folds all uploads at once.
    $node->api( DELETE => 'links/quiet/stats' );
    is $store->sql('SELECT COUNT(*) FROM shortlink_uploads'), 0, 'once the uploads are folded';
    $_->($node) for \&zones, \&campaigns, \&click_times;
};

each_store sub ($store) {
    my $node = Stack::Nginx->start( store => $store, workers => 1 );
    $node->create( code => $_ ) for qw(once later earlier erased quiet);
    my $fold = sub (%days) {
        upload_clicks( $store, map { { code => $_, time => unix("2025-01-$days{$_} 00:00:00") } } keys %days );
        fold_uploads( $node, 'quiet' );
    };
    $fold->( map { $_ => 15 } qw(once later earlier erased) );
    $fold->( later => 20, earlier => 10 );
    fold_uploads( $node, 'erased' );
    my $totals = sub ($code) { join q{ }, map { s/2025-01-|T.*//gr } @{ stats( $node, "links/$code" ) }{qw(clicks first_clicked_at last_clicked_at)} };
    is_deeply [ map { $totals->($_) } qw(once later earlier) ], [ '1 15 15', '2 15 20', '2 10 15' ], 'single clicks add up over folds, in any order of time';
    is $store->sql(q{SELECT COALESCE(used_at, 0) FROM shortlink_link_stats WHERE code <> 'quiet' ORDER BY code}),
        join( "\n", ( map { unix("2025-01-$_ 00:00:00") } 15, 15, 20 ), 0 ), 'the last use outlasts an erasure, and a first click stores its time only once';
};

subtest 'no code reaches the statistics of another subject' => sub {
    my $store = Stack::SQLite->start;
    my $node  = Stack::Nginx->start( store => $store, workers => 1, http => 'shortlink_code_charset path;' );
    $node->create( code => 'plain' );
    flood( $node, 10, '/plain' );
    stats_at( $node, 'stats', 10 );
    $node->api( DELETE => 'links/' . $node->create( code => 'quiet' )->{code} . '/stats' );
    my @codes = ( q{@}, '@/admin', 'x' x 1020, split /\n/, $store->sql('SELECT DISTINCT subject FROM shortlink_summaries') );
    for my $code (@codes) {
        $node->create( code => $code );
        $node->get("/$code");
    }
    my @paths = map { 'links/' . s{/}{%2F}gr . '/stats' } @codes;
    is stats_at( $node, 'stats', 10 + @codes )->{clicks}, 10 + @codes, 'their clicks count once';
    $node->api( DELETE => 'links/quiet/stats' );
    is_deeply [ map { stats( $node, $_ )->{clicks} } @paths ], [ (1) x @codes ], 'each has only its own';
    $node->api( DELETE => $_ ) for @paths;
    is_deeply [ map { stats( $node, $_ )->{clicks} } qw(stats stats?owner=admin) ], [ 10, 10 ], 'and erasing them takes only their own';
};

finish;
