use v5.36;
use lib 't/lib';

use Stack           qw(finish);
use Stack::Accounts qw(log_in);
use Test::More;

my $node = Stack::Nginx->start( store => Stack::SQLite->start, locations => <<'END' );
shortlink_cors *;
location /api/    { shortlink_api; }
location /shlink/ { shortlink_api shlink; }
location /yourls/ { shortlink_api yourls; }
location /closed/ { shortlink_api; shortlink_cors off; }
location /scarce/ { shortlink_api; shortlink_limit rate=2r/h; }
END

my %ELSEWHERE = ( origin => 'https://anywhere.example' );

sub preflight ($path) { return $node->request( OPTIONS => $path, headers => { %ELSEWHERE, 'access-control-request-method' => 'POST' } ) }
sub call      ($path) { return $node->get( $path, %ELSEWHERE, 'x-api-key' => $Stack::Client::ADMIN_KEY ) }

# The status, the origin that may read the reply, and whether cookies are allowed.
sub terms ($reply) { return [ $reply->{status}, @{ $reply->{headers} }{qw(access-control-allow-origin access-control-allow-credentials)} ] }

for my $path ( '/api/v1/links', '/shlink/v3/short-urls', "/yourls/?action=version&signature=$Stack::Client::ADMIN_KEY" ) {
    is_deeply terms( preflight($path) ), [ 204, q{*}, undef ], "with *, any origin passes the preflight of $path, without cookies";
    is_deeply terms( call($path) ),      [ 200, q{*}, undef ], 'and can read the reply';
}
is_deeply terms( $node->get( '/api/v1/links', %ELSEWHERE ) ), [ 401, q{*}, undef ], 'a key is still needed, and the refusal can be read';

my $cookie = log_in( $node, 'admin', $Stack::Client::ADMIN_KEY )->{headers}{'set-cookie'} =~ s/;.*//r;
my $create = sub (%headers) { $node->api( POST => 'links', { url => 'https://example.com/' }, key => undef, headers => { cookie => $cookie, %headers } ) };
is_deeply [ map { $_->{status} } $create->(%ELSEWHERE), $create->() ], [ 403, 201 ], q{a login's cookie still counts only on its own site};

is_deeply terms( preflight('/closed/v1/links') ), [ 403, undef, undef ], 'off refuses the preflight in one location';
is_deeply terms( call('/closed/v1/links') ),      [ 200, undef, undef ], 'and lets no other origin read a reply';

is_deeply [ map { ( preflight('/scarce/v1/links')->{status}, call('/scarce/v1/links')->{status} ) } 1 .. 3 ], [ 204, 200, 204, 200, 204, 429 ],
    'a preflight spends no rate limit, and passes one that is spent, so the page can read the 429';

$node->create( code => 'second' );
my $page = call('/api/v1/export?limit=1')->{headers};
ok $page->{'x-next-cursor'} && $page->{'access-control-expose-headers'} =~ /\bX-Next-Cursor\b/, q{a page can read an export's cursor};

finish;
