# Calls every operation of openapi.json, and checks the requests and the real replies against it.
use v5.36;
use lib 't/lib';

use File::Glob qw(bsd_glob);
use JSON::PP;
use Packaging qw(attempt);
use Stack     qw(finish project_root read_file scratch_folder wait_until write_file);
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
call( 200, GET => $_ ) for 'users', 'users/{name=ann}', 'me', 'node';
my $key = call( 201, POST => 'users/{name=ann}/keys', { quota => { creates => 5, redirects => 5, period => 'day' } } );
call( 200, GET    => 'users/{name=ann}/keys' );
call( 204, DELETE => "users/{name=ann}/keys/{id=$key->{id}}" );
call( 204, POST   => 'logout', undef, key => call( 200, POST => 'login', { name => 'ann', password => 'a long password' }, key => undef )->{key} );

call( 201, POST => 'links', { url => $url, code => 'abc', campaign => 'spring', channel => 'sms', rules => [ { split => [ { weight => 1, url => $url } ] } ] } );
call( $_, POST => 'links', { url => $url } ) for 201, 200;
call( 400, POST => 'links', { url => 'nonsense' } );
call( 200, POST => 'batch', { links => [ { url => $url, code => 'abc' }, { url => $url, code => 'full', expires_in => 60 } ] } );
call( 200, PATCH => 'links/{code=full}',
    { title => 'All', tags => ['a'], redirect_status => 301, starts_at => '2020-01-01T00:00:00Z', expired_url => $url, max_clicks => 1, password => 'open sesame', viewers => ['ann'] } );
$node->get( '/abc', referer => 'https://r.example/', 'accept-language' => 'en' );
wait_until( 'the click', sub { $node->api( GET => 'links/abc' )->{json}{clicks} } );
call( 200, GET => $_ ) for 'links?limit=2', 'stats', 'export', map {"links/{code=abc}$_"} q{}, qw(/stats /clicks /qr.svg /qr.png);
call( 200, POST => 'import', "code,url\nnew,$url\nbad,nonsense\n", headers => { 'content-type' => 'text/csv' } );
call( $_, DELETE => 'links/{code=abc}' ) for 204, 404;

my $block = call( 201, POST => 'blocks', { ip => '192.0.2.0/24' } );
call( 200, POST   => 'blocks/batch', { blocks => [ { domain => 'bad.example' } ] } );
call( 200, GET    => 'blocks' );
call( 204, DELETE => "blocks/{id=$block->{id}}" );
call( 200, PATCH  => 'users/{name=ann}', { blocked => \1 } );
call( 204, DELETE => 'users/{name=ann}' );

my $document = call( 200, GET => 'openapi.json', undef, key => undef );
my @described = sort map {
    my $path = $_;
    map {"$_ $path"} grep { $_ ne 'parameters' } keys %{ $document->{paths}{$path} };
} keys %{ $document->{paths} };
my %called = map { ( "$_->{method} $_->{path}" => 1 ) } @exchanges;
is_deeply [ sort keys %called ], \@described, 'every operation of the document was called';

my $routes = join q{}, map { read_file($_) } bsd_glob project_root() . '/src/api/*_routes.cpp';
my @served;
push @served, lc($1) . " /$2" while $routes =~ /Route\{"(\w+)", "(v1[^"]+)"/g;
is_deeply [ sort @served ], \@described, 'and every route is in the document';

my $file = write_file( scratch_folder() . '/exchanges.json', encode_json( { document => $document, exchanges => \@exchanges } ) );
is_deeply [ attempt( 'node', project_root() . '/t/lib/check_openapi.js', $file ) ], [ 0, @exchanges . " fit\n" ], 'requests and replies fit their schemas';

finish;
