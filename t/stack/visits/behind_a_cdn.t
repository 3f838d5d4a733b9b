# nginx's `expires` and `add_header` beside the module's own Cache-Control.
use v5.36;
use lib 't/lib';

use Stack           qw(finish);
use Stack::Accounts qw(add_key add_user link_of);
use Test::More;

my $node = Stack::Nginx->start( store => Stack::SQLite->start, server => 'expires 1h;', locations => <<'END' );
location /         { shortlink; }
location /off/     { shortlink; expires off; }
location /header/  { shortlink; expires off; add_header Cache-Control "public, s-maxage=60" always; }
location /page/    { shortlink; error_page 404 = @page; }
location @page     { return 200 "lost"; }
location /api/     { shortlink_api; }
location = /health { shortlink_health; }
END

# A header that comes twice is a list.
sub caching ($reply) { return [ $reply->{status}, $reply->{headers}{'cache-control'}, $reply->{headers}{expires} ? 'Expires' : () ] }

$node->create( code => 'plain' );
$node->create( code => 'moved',   redirect_status => 301 );
$node->create( code => 'started', starts_at       => '2020-01-01T00:00:00Z' );
is_deeply caching( $node->get('/plain') ),        [ 302, 'max-age=3600', 'Expires' ], 'expires takes the place of no-store';
is_deeply caching( $node->get('/moved') ),        [ 301, 'max-age=3600', 'Expires' ], q{and of a permanent redirect's own lifetime};
is_deeply caching( $node->get('/started') ),      [ 302, 'max-age=3600', 'Expires' ], 'also once a link has started';
is_deeply caching( $node->get('/header/plain') ), [ 302, 'public, s-maxage=60' ], 'so does add_header';
is_deeply caching( $node->get('/off/plain') ),    [ 302, 'no-store' ],            'without either, the default stays';

$node->create( code => 'rules',    rules      => [ { if => { device => 'ios' }, url => 'https://example.com/ios' } ] );
$node->create( code => 'limited',  max_clicks => 10 );
$node->create( code => 'private',  viewers    => ['admin'] );
$node->create( code => 'expiring', expires_in => 86_400 );
$node->create( code => 'over',     expires_at => '2020-01-01T00:00:00Z', expired_url => 'https://example.com/over' );
add_user( $node, 'alice' );
link_of( $node, add_key( $node, 'alice', quota => { redirects => 100, period => 'month' } )->{key}, code => 'quota' );

for my $code (qw(rules limited private expiring over quota)) {
    is_deeply caching( $node->get( "$_/$code", 'x-api-key' => $Stack::Client::ADMIN_KEY ) ), [ 302, 'no-store' ], "$_/$code is not to be stored"
        for q{}, '/header';
}

$node->create( code => 'locked', password => 'secret' );
my %form = ( body => 'password=secret', headers => { 'content-type' => 'application/x-www-form-urlencoded' } );
is_deeply caching( $node->request( POST => '/locked', %form ) ), [ 302, 'no-store' ], 'nor is the redirect after a password';
is_deeply caching( $node->request( HEAD => '/limited' ) ),       [ 200, 'no-store' ], 'nor the page for previews';
is_deeply caching( $node->get('/header/unknown') ),              [ 404, 'no-store' ], 'nor a refusal';
is_deeply caching( $node->get('/page/unknown') ),                [ 200, 'no-store' ], 'nor its error page';
is_deeply caching( $node->api( GET => 'links/plain' ) ),         [ 200, 'no-store' ], 'nor a reply of the API';
is_deeply caching( $node->get('/health') ),                      [ 200, 'no-store' ], 'nor the health';

$node->create( code => 'bounded', redirect_status => 301, expires_in => 600 );
like "@{ caching( $node->get('/bounded') ) }", qr/\A301 private, max-age=[1-5]\d\d\z/, 'a permanent redirect that expires keeps its own lifetime';

finish;
