use v5.36;
use lib 't/lib';

use JSON::PP;
use Stack qw(each_store finish wait_until);
use Stack::Dialect;
use Test::More;

my $KEY = '3f1c9a52-7d04-4b8e-9a61-0c5e2d7b8f13';
my $nginx;

sub start ( $store, %options ) {
    $nginx = Stack::Dialect->start( store => $store, product => 'shlink', %options );
    $nginx->add_user( alice => $KEY );
    return;
}

sub sdk (@calls) { return $nginx->client( $KEY, @calls ) }

sub rest ( $method, $path, $body = undef, %headers ) {
    return $nginx->request( $method, "/rest/v3/$path", body => $body, headers => { 'x-api-key' => $KEY, %headers } );
}

# A problem, from the SDK or from rest(), as its status, its type and the members that are named.
sub problem ( $reply, @members ) {
    my $problem = $reply->{thrown} // $reply->{json} // {};
    return [ $problem->{status}, ( $problem->{type} // q{} ) =~ s{\Ahttps://shlink[.]io/api/error/}{}r, @{$problem}{@members} ];
}

sub codes ($list) { return join q{ }, map { $_->{shortCode} } @{ $list->{data} } }

sub check_creation () {
    my %sale = ( longUrl => 'https://example.com/sale', customSlug => 'spring sale', title => 'Sale', tags => [ 'Big News', 'shop' ] );
    my ( $health, $sale, $taken, $found, @plain ) = sdk(
        ['health'],
        [ createShortUrl => { %sale, maxVisits => 50, validUntil => '2090-01-01T12:00:00+03:00' } ],
        [ createShortUrl => {%sale} ],
        [ createShortUrl => { %sale, findIfExists => \1 } ],
        map { [ createShortUrl => { longUrl => 'https://example.com/plain', shortCodeLength => 9, findIfExists => $_ } ] } \0, \0, \1
    );
    is $health->{status}, 'pass', 'health passes';
    like delete $sale->{dateCreated}, qr/\A\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d[+]00:00\z/, 'dates are written as Shlink does';
    is_deeply $sale,
        {
        shortCode => 'spring-sale', shortUrl => 'https://s.example/spring-sale', longUrl => $sale{longUrl}, title => 'Sale',
        tags => [qw(big-news shop)], domain => undef, crawlable => JSON::PP::false, forwardQuery => JSON::PP::true, hasRedirectRules => JSON::PP::false,
        meta          => { validSince => undef, validUntil => '2090-01-01T09:00:00+00:00', maxVisits => 50 },
        visitsSummary => { total => 0, nonBots => 0, bots => 0 },
        },
        'the SDK creates a short URL';
    is_deeply problem( $taken, 'customSlug' ), [ 400, 'non-unique-slug', 'spring-sale' ], 'a taken slug is refused';
    is_deeply problem( $found, 'customSlug' ), [ 400, 'non-unique-slug', 'spring-sale' ], 'also with findIfExists, since its link has maxVisits';
    my ( $one, $two, $three ) = map { $_->{shortCode} } @plain;
    is length $one, 9,    'shortCodeLength is honoured';
    isnt $two,      $one, 'the same URL gets a new code';
    is $three,      $one, 'and with findIfExists an old one';
    is $nginx->request( HEAD => "/$one?a=1" )->{location}, 'https://example.com/plain?a=1', 'the query is forwarded by default';
    is rest( DELETE => "short-urls/$_" )->{status}, 204, 'a short URL is deleted' for $one, $two;
    return;
}

sub check_lists () {
    rest( POST => 'short-urls', { longUrl => "https://example.com/$_->[0]", customSlug => $_->[0], tags => $_->[1] } )
        for [ b => ['shop'] ], [ a => [] ], [ c => ['misc'] ];
    $nginx->create( code => 'foreign', tags => ['shop'] );
    $nginx->click( b => 2, referer => 'https://news.example/x', 'user-agent' => 'curl/8' );
    $nginx->click( 'spring-sale' => 1 );
    my @cases = (
        [ {},                                                     'c a b spring-sale' ],
        [ { page => 2, itemsPerPage => 3 },                       'spring-sale' ],
        [ { searchTerm => 'SALE' },                               'spring-sale' ],
        [ { tags => ['shop'] },                                   'b spring-sale' ],
        [ { tags => [ 'misc', 'Big News' ] },                     'c spring-sale' ],
        [ { tags => [qw(shop big-news)], tagsMode => 'all' },     'spring-sale' ],
        [ { excludeTags => ['shop'] },                            'c a' ],
        [ { orderBy => { field => 'shortCode', dir => 'ASC' } },  'a b c spring-sale' ],
        [ { orderBy => { field => 'visits', dir => 'DESC' }, itemsPerPage => 2 }, 'b spring-sale' ],
        [ { endDate => '2020-01-01T00:00:00+00:00' },             q{} ],
    );
    my @lists = sdk( map { [ listShortUrls => $_->[0] ] } @cases );
    is codes( $lists[$_] ), $cases[$_][1], 'the list honours ' . encode_json( $cases[$_][0] ) for keys @cases;
    is_deeply $lists[1]{pagination}, { currentPage => 2, pagesCount => 2, itemsPerPage => 3, itemsInCurrentPage => 1, totalItems => 4 },
        'pages count the live links of the caller';
    return;
}

sub check_visits_and_tags () {
    my ( $link, $visits, $of_tag, $all, $overview, $stats, $conflict, $unknown, undef, undef, $tags ) = sdk(
        [ getShortUrl       => { shortCode => 'b' } ],
        [ getShortUrlVisits => { shortCode => 'b' } ],
        [ getTagVisits      => 'shop', { itemsPerPage => 1, page => 2 } ],
        ['getNonOrphanVisits'], ['getVisitsOverview'], ['tagsStats'],
        ( map { [ editTag => { oldName => $_->[0], newName => $_->[1] } ] } [qw(shop misc)], [qw(none other)], [qw(shop store)] ),
        [ deleteTags => [qw(misc big-news)] ], ['listTags'],
    );
    is $link->{visitsSummary}{total}, 2, 'a short URL has its visits counted';
    is_deeply [ map {"$_->{referer} $_->{userAgent}"} @{ $visits->{data} } ], [ ('https://news.example/x curl/8') x 2 ], 'and listed';
    is_deeply [ $of_tag->{pagination}{totalItems}, map { $_->{visitedUrl} } @{ $of_tag->{data} } ], [ 3, 'https://s.example/b' ], 'visits are paged by tag';
    is_deeply [ map { $_->{visitedUrl} =~ s{.*/}{}r } @{ $all->{data} } ], [qw(spring-sale b b)], 'and listed across links, newest first';
    is $overview->{nonOrphanVisits}{total}, 3, 'and summed up';
    is_deeply [ map {"$_->{tag} $_->{shortUrlsCount} $_->{visitsSummary}{total}"} @{ $stats->{data} } ], [ 'big-news 1 1', 'misc 1 0', 'shop 2 3' ], 'tags have stats';
    is_deeply problem($conflict), [ 409, 'tag-conflict' ],  'a tag cannot take the name of another';
    is_deeply problem($unknown),  [ 404, 'tag-not-found' ], 'an unknown tag cannot be renamed';
    is_deeply $tags->{data}, ['store'], 'tags are renamed and deleted';
    is_deeply $nginx->api( GET => 'links/foreign' )->{json}{tags}, ['shop'], 'but not on the links of others';
    return;
}

sub check_edits () {
    my ( $edited, undef, $gone, $foreign ) = sdk(
        [ updateShortUrl => { shortCode => 'spring-sale' }, { longUrl => 'https://example.com/new', maxVisits => undef, crawlable => \0 } ],
        [ deleteShortUrl => { shortCode => 'a' } ],
        map { [ getShortUrl => { shortCode => $_ } ] } qw(a foreign)
    );
    is_deeply [ $edited->{title}, $edited->{meta}{maxVisits} ], [ 'Sale', undef ], 'an edit clears what is null, and keeps what is left out';
    is $nginx->get('/spring-sale')->{location}, 'https://example.com/new', 'and reaches visitors';
    is_deeply problem( $gone, 'shortCode' ), [ 404, 'short-url-not-found', 'a' ], 'a deleted short URL is not found';
    is_deeply problem($foreign), [ 404, 'short-url-not-found' ], 'nor is that of another user';
    return;
}

each_store sub ($store) {
    start($store);
    $_->() for \&check_creation, \&check_lists, \&check_visits_and_tags, \&check_edits;
    $nginx->stop;
};

start( Stack::SQLite->start, locations => 'location /quiet/ { shortlink_api shlink; shortlink_clicks summary; } location /q/ { shortlink; shortlink_clicks summary; }' );
my $url = 'https://example.com/';

subtest 'clients other than the SDK' => sub {
    my $shorten = "/rest/v3/short-urls/shorten?longUrl=$url";
    like $nginx->get("$shorten&apiKey=$KEY&format=txt")->{content}, qr{\Ahttps://s[.]example/\w{7}\z}, 'one GET shortens, as text';
    is $nginx->get("$shorten&apiKey=$KEY")->{json}{longUrl}, $url, 'or as JSON';
    is_deeply problem( $nginx->get($shorten), 'param' ), [ 401, 'missing-authentication', 'apiKey' ], 'and needs the key';
    my $form = rest( POST => 'short-urls', "longUrl=$url&tags[]=a&tags[]=b&maxVisits=5&pathPrefix=2025/&customSlug=x", 'content-type' => 'application/x-www-form-urlencoded' );
    is_deeply [ @{ $form->{json} }{qw(shortCode tags)}, $form->{json}{meta}{maxVisits} ], [ '2025/x', [qw(a b)], 5 ], 'a form creates';
    is $nginx->get( "/rest/$_", 'x-api-key' => $KEY )->{json}{shortCode}, '2025/x', "$_ is found" for qw(v2/short-urls/2025/x short-urls/2025%2Fx?domain=s.example);
    is $nginx->get('/rest/health')->{headers}{'content-type'}, 'application/health+json', 'health needs no version and no key';
    is rest( GET => 'domains' )->{json}{domains}{data}[0]{domain}, 's.example', 'the one domain is listed';
};

subtest 'a create answers JSON' => sub {
    is rest( POST => 'short-urls', { longUrl => $url }, accept => 'text/plain' )->{json}{longUrl}, $url, 'whatever Accept says';
    is rest( POST => 'short-urls?format=txt', { longUrl => $url } )->{json}{longUrl},              $url, 'or format';
};

subtest 'null in an edit' => sub {
    my %set = ( tags => ['kept'], forwardQuery => \1, title => 'Gone', maxVisits => 5, validSince => '2020-01-01T00:00:00Z', validUntil => '2090-01-01T00:00:00Z' );
    rest( POST => 'short-urls', { longUrl => $url, customSlug => 'nulls', %set } );
    my $edited = rest( PATCH => 'short-urls/nulls', { map { $_ => undef } 'longUrl', keys %set } )->{json};
    is_deeply [ @{$edited}{qw(longUrl tags forwardQuery)} ], [ $url, ['kept'], JSON::PP::true ], 'leaves the URL, the tags and forwardQuery alone';
    is_deeply [ $edited->{title}, values %{ $edited->{meta} } ], [ (undef) x 4 ], 'and clears the rest';
    is_deeply rest( PATCH => 'short-urls/nulls', { tags => [] } )->{json}{tags}, [], 'an empty list clears the tags';
};

subtest refusals => sub {
    is_deeply problem( $nginx->get('/rest/v3/short-urls') ),                 [ 401, 'missing-authentication' ], 'a key is needed';
    is_deeply problem( rest( GET => 'tags', undef, 'x-api-key' => 'wrong' ) ), [ 401, 'invalid-api-key' ],        'and must be right';
    is_deeply problem( rest( POST => 'short-urls', '{' ) ),                  [ 400, 'malformed-request-body' ], 'broken JSON is named';
    is_deeply problem( rest( POST => 'short-urls', {} ), 'invalidElements' ), [ 400, 'invalid-data', ['longUrl'] ], 'longUrl is required';
    for my $case (
        [ longUrl => 'javascript:alert(1)' ], [ longUrl => 'https://s.example/x', customSlug => 'x' ], [ customSlug => 'api' ], [ maxVisits => 'many' ],
        [ validSince => 'soon' ], [ tags => [ {} ] ], [ crawlable => \1 ], [ domain => 'other.example' ], [ pathPrefix => 'p' ], [ colour => 'red' ]
        )
    {
        is_deeply problem( rest( POST => 'short-urls', { longUrl => $url, @{$case} } ), 'invalidElements' ), [ 400, 'invalid-data', [ $case->[0] ] ],
            "a bad or unsupported $case->[0] is named";
    }
    is_deeply problem( rest( GET => "short-urls?$_=x" ), 'invalidElements' ), [ 400, 'invalid-data', [$_] ], "so is $_ in a query"
        for qw(apiKeyName orderBy page tagsMode startDate domain);
    is_deeply problem( rest( split q{ } ) ), [ 501, 'not-supported' ], "$_ says that it is not supported"
        for 'GET visits/orphan', 'GET short-urls/2025/x/redirect-rules', 'PATCH domains/redirects';
    is_deeply problem( rest( GET => 'mercure-info' ) ), [ 501, 'mercure-not-configured' ], 'and so does Mercure';
    is_deeply [ map { problem( rest( @{$_} ) )->[1] } [ GET => 'nothing' ], [ PATCH => 'tags' ] ], [qw(not-found method-not-allowed)], 'other requests have no route';

    rest( POST => 'short-urls', { longUrl => $url, customSlug => 'unlogged' } );
    $nginx->get('/q/unlogged');
    wait_until( 'the click', sub { rest( GET => 'short-urls/unlogged' )->{json}{visitsSummary}{total} } );
    like $nginx->get( '/quiet/v3/short-urls/unlogged/visits', 'x-api-key' => $KEY )->{json}{detail}, qr/shortlink_clicks log/,
        'visits that were not logged are not passed off as none';
};

subtest CORS => sub {
    my %asks = ( 'access-control-request-method' => 'PATCH', 'access-control-request-headers' => 'x-api-key,content-type' );
    my ( $allowed, $other ) = map { $nginx->request( OPTIONS => '/rest/v3/short-urls/x', headers => { %asks, origin => $_ } ) } qw(https://app.shlink.io https://other.example);
    is_deeply [ $allowed->{status}, @{ $allowed->{headers} }{qw(access-control-allow-origin access-control-allow-headers vary)} ],
        [ 204, 'https://app.shlink.io', 'x-api-key,content-type', 'Origin' ], 'a listed origin passes the preflight without a key';
    like $allowed->{headers}{'access-control-allow-methods'}, qr/PATCH/, 'for its method';
    is_deeply [ $other->{status}, $other->{headers}{'access-control-allow-origin'} ], [ 403, undef ], 'another origin does not';
    is rest( GET => $_, undef, origin => 'https://app.shlink.io' )->{headers}{'access-control-allow-origin'}, 'https://app.shlink.io', "the reply to $_ can be read"
        for qw(tags short-urls/nothing);
};

finish;
