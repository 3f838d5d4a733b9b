use v5.36;
use lib 't/lib';

use Stack           qw(each_store finish);
use Stack::Accounts qw(add_key add_user link_of log_in must);
use Test::More;

# Every route of the OpenAPI document, and what it answers a user who aims it at another's things.
my %AS_ANOTHER = (
    ( map { $_ => 404 } map {"$_ links/{code}"} qw(GET PATCH DELETE) ),
    ( map { ( "GET links/{code}/$_" => 404 ) } qw(stats clicks qr.svg qr.png) ),
    ( map { $_ => 403 } 'GET node', 'GET users', 'POST users', 'GET blocks', 'POST blocks', 'POST blocks/batch', 'DELETE blocks/{id}' ),
    ( map { $_ => 403 } ( map {"$_ users/{name}"} qw(GET PATCH DELETE) ), map {"$_ users/{name}/keys"} qw(GET POST) ),
    'DELETE users/{name}/keys/{id}' => 403,

    # These name nothing of another's, and must show nothing of it.
    ( map { $_ => 200 } 'GET links', 'GET stats', 'GET export', 'GET me', 'POST batch', 'POST import' ),
    'POST links'  => 201,
    'POST logout' => 204,
);
my %OPEN = map { $_ => 1 } 'POST login', 'GET openapi.json';
my %BODY = (
    'POST links'  => { url => 'https://example.com/bob' },
    'POST batch'  => { links => [] },
    'POST import' => "code,url\nimported,https://example.com/bob\n",
);

sub routes_of ($node) {
    my $paths = must( $node->api( GET => 'openapi.json', undef, key => undef ) )->{paths};
    my @routes;
    for my $path ( sort keys %{$paths} ) {
        push @routes, map { uc($_) . q{ } . $path =~ s{^/v1/}{}r } grep {/^(?:get|post|put|patch|delete)$/} sort keys %{ $paths->{$path} };
    }
    return grep { !$OPEN{$_} } @routes;
}

sub call ( $node, $route, $key, %arguments ) {
    my ( $method, $path ) = split q{ }, $route =~ s/[{](\w+)[}]/$arguments{$1} \/\/ 1/ger;
    return $node->api( $method, $path, $BODY{$route} // ( $method =~ /^P/ ? {} : undef ), key => $key );
}

each_store sub ($store) {
    my $node = Stack::Nginx->start( store => $store );
    my ( $alice, $bob ) = map { add_user( $node, $_ ) } qw(alice bob);
    link_of( $node, $alice, code => 'secret', url => 'https://example.com/secret', tags => ['t'], campaign => 'secret' );
    my %hers = ( code => 'secret', name => 'alice', id => add_key( $node, 'alice' )->{id} );

    for my $route ( routes_of($node) ) {
        is call( $node, $route, undef, %hers )->{json}{error}, 'missing_key', "$route needs a key";
        my $reply = call( $node, $route, $bob, %hers );
        is $reply->{status}, $AS_ANOTHER{$route}, "$route keeps to the caller's own";
        unlike $reply->{content} // q{}, qr/secret|alice/, 'and shows nothing else' if $reply->{success};
    }

    my $as_bob = sub (@request) { $node->api( @request[ 0 .. 2 ], key => $bob ) };
    unlike must( $as_bob->( GET => "links?$_" ) )->{links}[0]{code} // q{}, qr/secret/, "nor does a search by $_" for qw(q=secret tag=t campaign=secret);
    is $as_bob->( GET    => 'links?owner=alice' )->{status},         403, 'nor a filter by owner';
    is $as_bob->( DELETE => "users/bob/keys/$hers{id}" )->{status},  404, 'her key is out of reach under his name';
    is $as_bob->( GET    => 'users/nobody' )->{status},              403, 'he cannot tell which users exist';
    is $as_bob->( PATCH  => 'users/bob', { $_ => \1 } )->{status}, 403, "or set his own $_ flag" for qw(admin blocked);
    is $node->get('/secret')->{location}, 'https://example.com/secret', 'her link is untouched';
    is scalar @{ must( $node->api( GET => 'users/alice/keys', undef, key => $alice ) )->{keys} }, 2, 'and so are her keys';
};

my $store  = Stack::SQLite->start;
my $closed = Stack::Nginx->new( store => $store );
$closed->{conf} = $closed->configuration =~ s/shortlink_admin_key_file.*//r;
$closed->start;
for my $key ( undef, q{}, 'admin-secret' ) {
    is_deeply [ grep { call( $closed, $_, $key )->{status} != 401 } routes_of($closed) ], [], 'with no admin key and no users, every route is closed';
}
is log_in( $closed, 'admin', q{} )->{status}, 401, 'and an empty password opens nothing';

finish;
