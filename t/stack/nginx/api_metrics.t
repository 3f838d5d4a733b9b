use v5.36;
use lib 't/lib';

use Stack         qw(eventually_is finish);
use Stack::Clicks qw(metric);
use Test::More;

my $node = Stack::Nginx->start(
    store  => Stack::SQLite->start,
    server => 'location /rest/ { shortlink_api shlink; } location = /yourls-api.php { shortlink_api yourls; }'
        . ' location /small/ { shortlink_api; client_max_body_size 10; }'
);

sub calls (%labels) { return metric( $node, 'api_requests_total', %labels ) }

$node->create( code => "link$_" ) for 1 .. 12;
$node->api( POST => 'links', { url => 'nonsense' } );
$node->api( POST => 'links', {}, key => 'wrong' );
$node->api( GET  => "links/$_" ) for qw(link1 link2 unknown);
$node->request( POST => '/small/v1/links', body => 'x' x 11 );
$node->reload;

my %create = ( api => 'rest', method => 'POST', route => 'v1/links' );
is_deeply [ map { calls( %create, status => $_ ) } 201, 400, 401, 413 ], [ 12, 1, 1, 1 ], 'calls are counted by status, over workers and a reload';
is_deeply [ map { calls( route => 'v1/links/{code}', status => $_ ) } 200, 404 ], [ 2, 1 ], 'a route is its pattern, and not its path';
is metric( $node, 'api_request_duration_seconds_bucket', %create, status => 201, le => '+Inf' ), 12, 'each call is timed';
cmp_ok metric( $node, 'api_request_duration_seconds_sum', %create, status => 201 ), '>', 0, 'and the times are summed';

# A call is counted after its reply has gone out, and so by the time that its worker has ended.
$node->get('/rest/health');
$node->get('/yourls-api.php?action=version');
$node->request( POST => '/data/shorten' );
$node->reload;
is_deeply [ map { calls( api => $_ ) } qw(shlink yourls create) ], [ 1, 1, 1 ], 'every API is counted under its name';

$node->request( 'M' . chr( 64 + $_ ) => "/api/v1/%22odd$_" ) for 1 .. 20;
eventually_is sub { calls( method => 'other', route => 'other', status => 404 ) }, 20, 'what has no route makes one series, whatever its path and method';

finish;
