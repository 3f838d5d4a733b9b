# Aliases whose address another location would answer.
use v5.36;
use lib 't/lib';

use Stack qw(finish);
use Test::More;

my $node = Stack::Nginx->start( store => Stack::SQLite->start, locations => <<'END' );
location /                    { shortlink; }
location /api/                { shortlink_api; }
location /rest/               { shortlink_api; }
location = /yourls-api.php    { return 204; }
location /docs/               { return 204; location /docs/go/ { shortlink $uri; } }
location /app/                { proxy_pass http://127.0.0.1:1; }
location /s/                  { shortlink; }
location /site/               { shortlink_try; try_files /none =204; }
location ^~ /files/           { shortlink $uri; }
location ~* "\.(?!jpg)\w{3}$" { return 204; }
location /a                   { return 204; }
location /elsewhere/api/      { shortlink_api; shortlink_base_url https://front.example/docs/; }
END

my %shadowing = (
    'rest/x'         => '/rest/',
    'yourls-api.php' => '/yourls-api.php',
    'docs/x'         => '/docs/',
    's/x'            => '/s/',
    'x.PNG'          => '\.(?!jpg)\w{3}$',
    'site/x.png'     => '\.(?!jpg)\w{3}$',
    'about'          => '/a',
    'app'            => '/app/',
);
for my $code ( sort keys %shadowing ) {
    my $problem = $node->api( POST => 'links', { url => 'https://example.com/', code => $code } )->{json};
    is_deeply [ @{$problem}{qw(status field reason)}, $problem->{values}{location} ], [ 400, 'code', 'shadowed', $shadowing{$code} ], "$code is refused";
}
like $node->api( POST => 'links', { url => 'https://example.com/', code => 'rest/x' } )->{json}{detail}, qr{location "/rest/"}, 'naming the location';

for my $code (qw(rest restful yourls-api.php5 docs/go/x site/x files/x.png x.jpg)) {
    $node->create( code => $code );
    is $node->get("/$code")->{status}, 302, "$code is made, and reached";
}
is $node->api( PATCH => 'links/rest', { code => 'rest/y' } )->{json}{reason}, 'shadowed', 'a link cannot be renamed to such an alias';
is $node->get( q{/} . $node->create( generator => 'sequence', code_length => 2 )->{code} )->{status}, 302, 'no such code is generated';
is $node->request( POST => '/elsewhere/api/v1/links', body => { url => 'https://example.com/', code => 'x' }, headers => { 'x-api-key' => $Stack::Client::ADMIN_KEY } )
    ->{status}, 201, 'nothing is refused where the base URL is not served here';

my $behind = Stack::Nginx->start( store => Stack::SQLite->start, locations => <<'END' );
location /       { shortlink; }
location /files/ { try_files $uri @links; }
location @links  { shortlink_try; try_files /none =404; }
location /api/   { shortlink_api; }
END
is $behind->get( q{/} . $behind->create( code => 'files/a' )->{code} )->{status}, 302, 'nor where a named location may find the link';

finish;
