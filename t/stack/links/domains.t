# One API for the links of several domains, each under its own rules.
use v5.36;
use lib 't/lib';

use Stack           qw(finish is_problem project_root read_file);
use Stack::Accounts qw(add_user must);
use Stack::Ctl      qw(ctl ctl_json);
use Stack::QrReader qw(scan);
use Test::More;

my $node = Stack::Nginx->new(
    store     => Stack::SQLite->start,
    server    => 'shortlink_base_url https://s.example/; shortlink_domain shop https://shop.example/go; shortlink_domain old.example https://old.example/;'
        . 'shortlink_domain far https://far.example/; shortlink_cors https://app.example;',
    locations => 'location / { shortlink; } location /api/ { shortlink_api; shortlink_code_alphabet readable; }'
        . 'location /rest/ { shortlink_api shlink; } location = /yourls-api.php { shortlink_api yourls; } location /data/shorten { shortlink_create; }',
);
my $address = $node->address;
$node->{http} = <<"END";
server {
    listen $address;
    server_name shop.example;
    shortlink_namespace shop;
    shortlink_code_length 4;
    shortlink_reserved cart;
    shortlink_link fixed https://example.com/fixed;
    shortlink_link back https://s.example/round;
    location /go/ { shortlink; shortlink_ignore_case on; }
    location /go/help/ { return 204; }
}
server {
    listen $address;
    server_name *.example;
    shortlink_namespace \$host;
    shortlink_code_charset path;
    location / { shortlink; }
}
END
$node->{listen} = 'default_server';
$node->{http} .= "server { listen $address; server_name s.example; location / { shortlink; } }";
$node->start;

sub create_in ( $space, %fields ) { return $node->api( POST => "links?namespace=$space", { url => "https://example.com/$space", %fields } ) }
sub visit     ( $host, $path )    { return $node->get( $path, host => $host )->{location} }

my $key = add_user( $node, 'alice' );
is_deeply [ map { [ @{$_}{qw(namespace base_url)}, 0 + $_->{default} ] } @{ $node->api( GET => 'domains?namespace=shop', undef, key => $key )->{json}{domains} } ],
    [ [ default => 'https://s.example/', 1 ], [ shop => 'https://shop.example/go/', 0 ], [ 'old.example', 'https://old.example/', 0 ], [ far => 'https://far.example/', 0 ] ],
    'any user sees the domains, the default first';
is $node->api( GET => 'domains', undef, key => undef )->{status}, 401, 'and nobody else does';

is_deeply [ map { must( create_in( $_, code => 'sale' ) )->{short_url} } qw(default shop old.example far) ],
    [ map {"https://$_/sale"} qw(s.example shop.example/go old.example far.example) ], 'one code makes a link on each domain';
is_deeply [ visit( 's.example', '/sale' ), visit( 'shop.example', '/go/sale' ), visit( 'old.example', '/sale' ) ],
    [ map {"https://example.com/$_"} qw(default shop old.example) ], 'and each redirects to its own destination';
is $node->api( GET => $_ )->{status}, 200, "$_ works" for map {"$_?namespace=shop"} qw(links links/sale/stats stats export me users);
is $node->api( GET => 'links/sale?namespace=' )->{json}{short_url}, 'https://s.example/sale', 'an empty namespace is the default';
is_problem create_in('other'), 400, 'invalid_request', qr/"namespace".*"other".*shortlink_domain/, 'a namespace that is not listed is refused';
is $node->api( GET => 'links/sale?namespace=shop', undef, key => $key )->{status}, 404, 'a user reaches only their own links there too';
is $node->api( GET => 'links?namespace=shop', undef, headers => { origin => 'https://app.example' } )->{headers}{'access-control-allow-origin'},
    'https://app.example', 'the pages that may call the API stay the same';

must $node->api( PATCH => 'links/sale?namespace=shop', { url => 'https://example.com/new' } );
must $node->api( DELETE => 'links/sale?namespace=old.example' );
is_deeply [ visit( 's.example', '/sale' ), visit( 'shop.example', '/go/sale' ), visit( 'old.example', '/sale' ) ],
    [ 'https://example.com/default', 'https://example.com/new', undef ], 'an edit and a deletion touch one domain';

like must( create_in('shop') )->{code}, qr/\A[^0Oo1lI]{4}\z/, "a code is made by the domain's rules, and those of the API's location";
is must( create_in( shop => code => 'MiXed' ) )->{code}, 'mixed', 'case is ignored where the domain ignores it';
is_deeply [ map { create_in( $_, code => 'cart' )->{success} ? 'made' : 'refused' } qw(shop default) ], [qw(refused made)], 'a word is reserved on one domain';
is_deeply [ map { create_in( $_, code => 'help/me' )->{json}{reason} } qw(shop default) ], [ 'shadowed', undef ], 'a location shadows a code on one domain';
is_deeply [ map { create_in( $_, code => 'fixed' )->{status} } qw(shop default) ], [ 409, 201 ], 'a configured link takes its code on one domain';
is_deeply [ map { create_in( $_, code => 'blog/*', url => 'https://blog.example.com/*' )->{status} } qw(old.example default) ], [ 201, 400 ],
    'and one takes paths as codes';

must create_in( shop => code => 'ping', url => 'https://s.example/pong' );
is_problem create_in( default => code => 'pong', url => 'https://shop.example/go/PING' ), 400, 'invalid_url', qr/cycle/,
    'a cycle through another domain is found, in any case that it takes';
must create_in( 'old.example', code => 'any/*', url => 'https://s.example/deep' );
is_problem create_in( default => code => 'deep', url => 'https://old.example/any/thing' ), 400, 'invalid_url', qr/cycle/, 'also through its prefixes';
is_problem create_in( default => code => 'round', url => 'https://shop.example/go/back' ), 400, 'invalid_url', qr/cycle/, 'and its configured links';
must create_in( default => code => 'near', url => 'https://far.example/away' );
is_problem create_in( far => code => 'away', url => 'https://s.example/near' ), 400, 'invalid_url', qr/cycle/, 'and where other machines redirect';
is create_in( far => code => 'near', url => 'https://s.example/near' )->{status}, 201, 'the same code on another domain is no cycle';

my $qr = $node->api( GET => 'links/sale/qr.png?namespace=shop' );
is scan( $node, $qr ), 'https://shop.example/go/sale', "a QR code holds the domain's short URL";

my %admin = ( headers => { 'x-api-key' => $Stack::Client::ADMIN_KEY } );
like $node->request( POST => '/data/shorten?namespace=far', %admin, body => { url => 'https://example.com/' } )->{json}{url}, qr{\Ahttps://far[.]example/},
    'shortlink_create takes a namespace';
my $yourls = "/yourls-api.php?signature=$Stack::Client::ADMIN_KEY&action=shorturl&format=json";
like $node->get("$yourls&namespace=far&url=https://example.com/y")->{json}{shorturl}, qr{\Ahttps://far[.]example/}, "and so does YOURLS's API";
like $node->get("$yourls&url=https://example.com/?a=1&namespace=far")->{content}, qr/not escaped/, 'but never from the end of an unescaped URL';

sub shlink ( $method, $path, @body ) { return $node->request( $method, "/rest/v3/$path", %admin, map { ( body => $_ ) } @body ) }
is_deeply [ map { [ $_->{domain}, 0 + $_->{isDefault} ] } @{ shlink( GET => 'domains' )->{json}{domains}{data} } ],
    [ [ 's.example', 1 ], map { [ "$_.example", 0 ] } qw(shop old far) ], "Shlink's API lists the domains";
my $made = must shlink( POST => 'short-urls', { longUrl => 'https://example.com/s', customSlug => 'both', domain => 'Shop.example' } );
is_deeply [ @{$made}{qw(domain shortUrl)} ], [ 'shop.example', 'https://shop.example/go/both' ], 'makes a link on the one that the body names';
is_deeply [ map { shlink( GET => "short-urls/both$_" )->{status} } '?domain=shop.example', '?domain=DEFAULT', q{}, '?domain=other.example' ],
    [ 200, 404, 404, 400 ], 'and finds it by the query';
is shlink( GET => 'short-urls/sale' )->{json}{domain}, undef, 'a link of the default domain names none';

is ctl_json( $node, qw(--namespace shop create https://example.com/c --code tool) )->{short_url}, 'https://shop.example/go/tool', 'shortlinkctl creates on a domain';
like ctl( $node, { env => { SHORTLINK_NAMESPACE => 'shop' } }, qw(list --limit 1) )->{out}, qr/tool/, 'lists there';
like ctl( $node, 'domains' )->{out}, qr{^shop +https://shop[.]example/go/}m, 'and lists the domains';

my $named = Stack::Nginx->new( store => Stack::SQLite->start, workers => 1, http => join q{}, map {"shortlink_domain $_ https://$_/;"} qw(a.test b.eu.example c.test) );
my %lengths = ( 'other.test' => 3, '*.example' => 4, '*.eu.example' => 5, '~^[ab][.]' => 6, 'c.*' => 8 );
for my $name ( sort keys %lengths ) {
    $named->{http} .= "server { listen @{[ $named->address ]}; server_name $name; shortlink_namespace \$host; shortlink_code_length $lengths{$name};"
        . " location / { shortlink; } location /of$lengths{$name}/ { return 204; } }";
}
$named->{listen} = 'default_server';
$named->start;
for ( [ 'a.test', 6, 'a regular expression' ], [ 'b.eu.example', 5, 'the longest wildcard' ], [ 'c.test', 8, 'a wildcard at the end' ] ) {
    my ( $host, $length, $how ) = @{$_};
    my $create = sub (%fields) { $named->api( POST => "links?namespace=$host", { url => 'https://example.com/', %fields } )->{json} };
    is_deeply [ length $create->()->{code}, $create->( code => "of$length/x" )->{reason} ], [ $length, 'shadowed' ], "a domain's server is found by $how";
}

my ($example) = read_file( project_root() . '/docs/domains.md' ) =~ /^```nginx\n(.*?)^```/ms;
my $manual = Stack::Nginx->new( store => Stack::SQLite->start, workers => 1 );
$manual->{http} = $example =~ s/listen 80/'listen ' . $manual->address/ger;
$manual->start;
is ctl_json( $manual, qw(--namespace shop create https://example.com/sale --code sale) )->{short_url}, 'https://shop.example/go/sale', "the manual's example makes a link";
is $manual->get( '/go/sale', host => 'shop.example' )->{location}, 'https://example.com/sale', 'that redirects';

my $own = Stack::Nginx->start( store => Stack::SQLite->start, http => 'shortlink_domain b https://b.example/; shortlink_domain default https://a.example/;' );
is $own->create( code => 'x' )->{short_url}, 'https://a.example/x', "a domain gives the location's own namespace its URL";
is_deeply [ map { $_->{namespace} } @{ $own->api( GET => 'domains' )->{json}{domains} } ], [qw(default b)], 'and is listed once';

for (
    [ 'shortlink_domain a/b https://a.example/;',                                  qr/without spaces, slashes or variables/ ],
    [ 'shortlink_domain $host https://a.example/;',                                qr/without spaces, slashes or variables/ ],
    [ 'shortlink_domain a a.example;',                                             qr/use a URL such as/ ],
    [ 'shortlink_domain a https://a.example; shortlink_domain a https://b.example;', qr/has a domain already/ ],
    [ 'shortlink_domain a https://a.example; shortlink_domain b https://a.example/;', qr/belongs to another namespace/ ],
    )
{
    like( Stack::Nginx->new( store => 'shortlink_sqlite links.db;', http => $_->[0] )->test_configuration, $_->[1], "$_->[0] is refused" );
}

finish;
