use v5.36;
use lib 't/lib';

use IO::Socket::INET;
use Stack              qw(eventually_like finish);
use Stack::Accounts    qw(add_key add_user);
use Stack::Environment qw(read_file);
use Test::More;

# Every secret here holds this word, and nothing else does.
my $TELLTALE = 'hush';
my $TOKEN    = "${TELLTALE}1002a612b4";

my $upstream = Stack::Nginx->start( plain => 1, quiet => 1, locations => 'location / { return 200 "$request_uri $http_referer"; }' );
my %node     = (
    store => Stack::SQLite->start,
    http  => <<'END',
map $arg_signature $mapped { default "key-$arg_signature"; }
log_format all '$request|$request_uri|$args|$query_string|$arg_signature|$arg_password|$arg_apikey|$http_referer|$early|$mapped'
               '|$sent_http_location|$request_body|$shortlink_target';
error_log second.log info;
error_log error.log info;
limit_req_zone $server_port zone=one:32k rate=1r/m;
shortlink_clicks log;
END
    server => <<'END',
access_log access.log all;
access_log combined.log;
set $early "$request_uri $arg_password";
rewrite_log on;
log_subrequest on;
END
    locations => <<"END",
location = /yourls-api.php { shortlink_api yourls; }
location = /denied         { shortlink_api yourls; deny all; }
location = /limited        { shortlink_api yourls; limit_req zone=one; }
location = /small          { shortlink_api yourls; client_max_body_size 1; }
location = /paged          { shortlink_api yourls; deny all; error_page 403 /missing.html; }
location = /guarded        { shortlink_api yourls; auth_request /proxied; }
location = /missing.html   { }
location = /old.php        { if (\$arg_signature ~ .) { rewrite ^ /yourls-api.php last; } }
location = /moved          { return 301 https://sho.rt\$request_uri; }
location = /proxied        { proxy_pass http://@{[ $upstream->address ]}; }
location /rest/            { shortlink_api shlink; }
location /api/             { shortlink_api; }
location /                 { shortlink; }
END
);
my $node = Stack::Nginx->start(%node);
add_user( $node, 'ann', password => "$TELLTALE and more" );
add_key( $node, 'ann', key => $TOKEN );
$node->create( code => 'onward', forward_query => \1 );

sub logs_of ($server) { return join q{}, map { read_file( $server->folder . "/$_.log" ) } qw(access combined error second) }
sub leaks_of ($server) { return [ grep {/$TELLTALE/} split /\n/, logs_of($server) ] }

sub send_and_hang_up ($bytes) {
    my $socket = IO::Socket::INET->new( $node->address ) or die "cannot connect: $!\n";
    print {$socket} $bytes;
    shutdown $socket, 1;
    return do { local $/ = undef; <$socket> };
}

my $signed = "action=version&signature=$TOKEN";
my %status = (
    "/yourls-api.php?$signed"                                                    => 200,
    "/yourls-api.php?signature=${TELLTALE}1&action=version&%73ignatur%65=$TOKEN" => 200,
    "/yourls-api.php?action=version&username=ann&password=$TELLTALE+and%20more"  => 200,
    "/yourls-api.php?action=version&username=ann&password=$TELLTALE"             => 403,
    "/rest/v3/short-urls/shorten?apiKey=$TOKEN&longUrl=https://example.com/"     => 200,
    "/rest/v3/short-urls/shorten?apiKey[0]=$TOKEN&longUrl=https://example.com/"  => 200,
    "/old.php?$signed"                                                           => 200,
    "/guarded?$signed"                                                           => 200,
    "/denied?$signed"                                                            => 403,
    "/paged?$signed"                                                             => 404,
    "/moved?$signed"                                                             => 301,
    "/mistyped?$signed"                                                          => 404,
    "/onward?$signed"                                                            => 302,
    "/onward?next=%2Fyourls-api.php%3Fsignature%3D$TOKEN%26a%3D1"                => 302,
);
is_deeply { map { $_ => $node->get($_)->{status} } keys %status }, \%status, 'handlers get the real values';
is_deeply [ map { $node->get("/limited?$signed")->{status} } 1, 2 ], [ 200, 503 ], 'limit_req refuses';
is $node->request( POST => "/small?$signed", body => 'large' )->{status}, 413, 'so does the limit on bodies';
is $node->request( POST => '/yourls-api.php', body => $signed )->{status}, 200, 'a form signs in';
is $node->get( "/proxied?$signed", referer => "https://sho.rt/?$signed" )->{content}, "/proxied?$signed https://sho.rt/?$signed",
    'an upstream server gets the request untouched';
like $node->get("/moved?$signed")->{location}, qr/$TOKEN/, 'and a client its redirect';

like send_and_hang_up("GET /yourls-api.php?password=my $TELLTALE HTTP/1.1\r\n\r\n"), qr/ 400 /, 'a malformed request line is refused';
like send_and_hang_up( "GET /yourls-api.php?$signed&a=" . 'a' x 9000 . " HTTP/1.1\r\n\r\n" ), qr/ 414 /, 'and one that is too long';
send_and_hang_up("GET /yourls-api.php?$signed");
send_and_hang_up("GET /yourls-api.php?$signed HTTP/1.1\r\nHost: a\r\n");
send_and_hang_up("POST /yourls-api.php?$signed HTTP/1.1\r\nHost: a\r\nContent-Length: 9\r\n\r\n");

$node->get( $_, referer => "https://sho.rt/yourls-api.php?$signed&a=1" ) for qw(/onward /denied);
eventually_like sub { $node->api( GET => 'links/onward/clicks' )->{content} }, qr/signature=[*]{3}&a=1/, 'the click log masks a Referer';

$node->get('/onward?designature=1&key=2&passwords=3');
$node->stop;
is_deeply leaks_of($node), [], 'no log holds a secret, wherever the request ended';
like logs_of($node), qr{"GET /yourls-api[.]php[?]action=version&signature=[*]{3} HTTP/1[.]1" 200}, 'the rest of the line is logged';
like logs_of($node), qr{forbidden by rule, client: 127.0.0.1, .*signature=[*]{3} HTTP/1.1", host: }, 'also in the error log';
like logs_of($node), qr/designature=1&key=2&passwords=3/, 'other parameters are logged as they are';

my $http2 = Stack::Nginx->start( %node, listen => 'http2' );
my @curl  = ( qw(curl -s --noproxy * --http2-prior-knowledge -o /dev/null -w), '%{http_version} %{http_code}' );
is $http2->run_client( @curl, $http2->url("/yourls-api.php?$signed") ), '2 200', 'over HTTP/2 the handler gets the real value';
is $http2->run_client( @curl, $http2->url("/denied?$signed") ),         '2 403', 'and nginx refuses';
$http2->stop;
like logs_of($http2), qr{signature=[*]{3} HTTP/2}, 'which is logged';
is_deeply leaks_of($http2), [], 'without the secret';

finish;
