# Calls every operation of openapi.json, and checks the requests and the real replies against it.
use v5.36;
use lib 't/lib';

use JSON::PP;
use Packaging          qw(attempt);
use Stack              qw(finish project_root read_file scratch_folder wait_until write_file);
use Stack::Environment qw(read_sources);
use Test::More;

my $node = Stack::Nginx->start( store => Stack::SQLite->start, http => 'shortlink_clicks log; shortlink_country CN;' );
my @exchanges;

# A `{name=value}` in the route is `{name}` in the document and `value` in the request.
sub call ( $status, $method, $route, $body = undef, %options ) {
    my $reply = $node->api( $method, $route =~ s/\{\w+=(.*?)\}/$1/gr, $body, %options );
    is $reply->{status}, $status, "$method $route" or diag $reply->{content};
    push @exchanges, {
        method  => lc $method,
        path    => '/v1/' . $route =~ s/=[^}]*\}/}/gr =~ s/[?].*//r,
        request => ref $body && $reply->{success} ? decode_json( encode_json($body) ) : undef,
        status  => "$status",
        type    => ( $reply->{headers}{'content-type'} // q{} ) =~ s/;.*//r,
        json    => $reply->{json},
    };
    return $reply->{json};
}

my $url = 'https://example.com/';
call( 201, POST => 'users', { name => 'ann', password => 'a long password' } );
call( 200, GET => $_ ) for 'users', 'users/{name=ann}', 'me', 'domains', 'node';
my $key = call( 201, POST => 'users/{name=ann}/keys', { quota => { creates => 5, redirects => 5, period => 'day' } } );
call( 200, GET    => 'users/{name=ann}/keys' );
call( 204, DELETE => "users/{name=ann}/keys/{id=$key->{id}}" );
call( 204, POST   => 'logout', undef, key => call( 200, POST => 'login', { name => 'ann', password => 'a long password' }, key => undef )->{key} );

call( 201, POST => 'links', { url => $url, code => 'abc', campaign => 'spring', channel => 'sms', rules => [ { split => [ { weight => 1, url => $url } ] } ] } );
call( $_, POST => 'links', { url => $url } ) for 201, 200;
call( 400, POST => 'links', { url => 'nonsense' } );
call( 200, POST => 'batch', { links => [ { url => $url, code => 'abc' }, { url => $url, code => 'full', expires_in => 60 } ] } );
call( 200, POST => 'batch/edit', { codes => [qw(full none)], set => { title => 'Some' }, add_tags => ['b'], remove_tags => ['c'] } );
call( 200, POST => 'batch/delete', { codes => [ $node->create( url => "$url?brief" )->{code}, 'none' ] } );
call( 200, PATCH => 'links/{code=full}',
    { title => 'All', tags => ['a'], redirect_status => 301, starts_at => '2020-01-01T00:00:00Z', expired_url => $url, max_clicks => 1, password => 'open sesame', viewers => ['ann'] } );
$node->get( '/abc', referer => 'https://r.example/', 'accept-language' => 'en' );
wait_until( 'the click', sub { $node->api( GET => 'links/abc' )->{json}{clicks} } );
call( 200, GET => $_ ) for 'links?limit=2', 'stats', 'export', map {"links/{code=abc}$_"} q{}, qw(/stats /clicks /qr.svg /qr.png);
call( 200, GET => $_ ) for 'links?sort=clicks', map {"stats?$_"} qw(campaign=spring&timezone=Asia/Kolkata&interval=week format=csv);
call( 204, DELETE => 'links/{code=abc}/stats' );
call( 200, POST => 'import', "code,url\nnew,$url\nbad,nonsense\n", headers => { 'content-type' => 'text/csv' } );
call( 200, POST => 'batch/shorten', { set => { campaign => 'rows' }, links => [ map { { url => $_, external_id => 'a' } } $url, $url, 'nonsense' ] } );
call( 200, POST => 'batch/clicks', { short_urls => [ $node->url('/abc'), 'nonsense' ] } );
call( 200, POST => "sheets/$_", "url,short_url\n$url," . $node->url('/abc'), headers => { 'content-type' => 'text/csv' } ) for map { ( $_, "$_?limit=1" ) } qw(shorten clicks);
call( $_, DELETE => 'links/{code=abc}' ) for 204, 404;
call( 200, POST => 'links/{code=abc}/undelete' );
call( 200, GET  => $_ ) for 'events', 'links/{code=abc}/history';

my $block = call( 201, POST => 'blocks', { ip => '192.0.2.0/24' } );
call( 200, POST   => 'blocks/batch', { blocks => [ { domain => 'bad.example' } ] } );
call( 200, GET    => 'blocks' );
call( 204, DELETE => "blocks/{id=$block->{id}}" );
call( 201, POST   => 'teams', { name => 'sales', quota => { creates => 5, period => 'day' } } );
call( 200, PUT    => 'teams/{name=sales}/members/{user=ann}', { role => 'editor' } );
call( 200, GET    => $_ ) for 'teams?q=sal', 'teams/{name=sales}', 'users?q=an';
call( 200, PATCH  => 'teams/{name=sales}', { quota => undef } );
call( 204, DELETE => $_ ) for 'teams/{name=sales}/members/{user=ann}', 'teams/{name=sales}?links_to=ann';
call( 200, PATCH  => 'users/{name=ann}', { blocked => \1 } );
call( 204, DELETE => 'users/{name=ann}' );

my $hook = 'webhooks/{id=' . call( 201, POST => 'webhooks', { url => $node->url('/health'), events => ['link.deleted'] } )->{id} . '}';
call( 200, PATCH => $hook, { events => ['link.created'] } );
$node->create( code => 'heard' );
wait_until( 'a delivery', sub { $node->api( GET => 'webhooks' )->{json}{webhooks}[0]{last_result} } );
call( 200, GET    => $_ ) for 'webhooks', $hook, "$hook/deliveries";
call( 200, POST   => "$hook/retry" );
call( 204, DELETE => $hook );

call( 200, POST   => 'backup' );
call( 400, POST   => 'restore', 'no backup', headers => { 'content-type' => 'application/octet-stream' } );
call( 200, POST   => 'sync', { timeout => 30 } );
call( 204, DELETE => 'nodes/{id=' . call( 200, GET => 'nodes' )->{nodes}[0]{id} . '}' );

my $document = call( 200, GET => 'openapi.json', undef, key => undef );
my @described = sort map {
    my $path = $_;
    map {"$_ $path"} grep { $_ ne 'parameters' } keys %{ $document->{paths}{$path} };
} keys %{ $document->{paths} };
my %called = map { ( "$_->{method} $_->{path}" => 1 ) } @exchanges;
is_deeply [ sort keys %called ], \@described, 'every operation of the document was called';

my $routes = read_sources(qr/_routes[.]cpp\z/);
my @served;
push @served, lc($1) . " /$2" while $routes =~ /Route\{"(\w+)", "(v1[^"]+)"/g;
is_deeply [ sort @served ], \@described, 'and every route is in the document';

my $file = write_file( scratch_folder() . '/exchanges.json', encode_json( { document => $document, exchanges => \@exchanges } ) );
is_deeply [ attempt( 'node', project_root() . '/t/lib/check_openapi.js', $file ) ], [ 0, @exchanges . " fit\n" ], 'requests and replies fit their schemas';

my $schemas = $document->{components}{schemas};
is_deeply [ map { $_->{properties}{id}{format} } @{$schemas}{qw(Key Block)} ], [ 'int64', 'int64' ], 'ids have 64 bits';

my $folder = scratch_folder();
symlink project_root() . '/node_modules', "$folder/node_modules";
write_file( "$folder/client.ts", read_file( project_root() . '/t/stack/links/openapi_client.ts' ) );
my @generate = ( "$folder/node_modules/.bin/openapi-typescript", write_file( "$folder/openapi.json", encode_json($document) ), '-o', "$folder/api.d.ts" );
my ( $failed, $report ) = attempt(@generate);
is $failed, 0, 'openapi-typescript makes a client' or diag $report;
is_deeply [ attempt( "$folder/node_modules/.bin/tsc", qw(--noEmit --strict --skipLibCheck --target ES2022 --module ES2022 --moduleResolution bundler), "$folder/client.ts" ) ],
    [ 0, q{} ], 'in which right calls compile, and wrong ones do not';

finish;
