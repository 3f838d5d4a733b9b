# What a browser's user meets: a private link's way to the sign-in, logins made with keys, old tabs, locking oneself
# out, and an outage.
use v5.36;
use lib 't/lib';

use Stack           qw(eventually_is finish is_problem tally wait_until);
use Stack::Accounts qw(add_key add_user log_in must statuses);
use Stack::Ctl      qw(ctl);
use Stack::MariaDB;
use Test::More;

my $store = Stack::MariaDB->start( lean => 1, patient => 1 );
my $node  = Stack::Nginx->start( store => $store );
my %key   = map { $_ => add_user( $node, $_, password => 'a password' ) } qw(ann bob);

sub cookie_of ($reply) { return $reply->{headers}{'set-cookie'} =~ s/;.*//r }
sub session_of ($name) { return cookie_of( log_in( $node, $name, 'a password' ) ) }
sub log_in_by  ($key)  { return $node->api( POST => 'login', { key => $key }, key => undef ) }
sub status_of ( $cookie, $path ) { return statuses( $node, $path, cookie => $cookie ) }

sub call_with ( $cookie, $method, $path, $body = undef, %headers ) {
    return $node->api( $method, $path, $body, key => undef, headers => { cookie => $cookie, %headers } );
}

subtest 'a private link leads to the sign-in' => sub {
    $node->create( code => 'plan', viewers => [qw(ann admin)] );
    my $link_on = sub ($reply) { ( $reply->{content} =~ /<a [^>]*href="([^"]+)"/ )[0] };
    my $next_of = sub ($path) { ( $node->get($path)->{content} =~ /"shortlink-next" content="([^"]*)"/ )[0] };
    is $link_on->( $node->get('/plan?a=1&b=%20') ),             '/admin/?next=%2Fplan%3Fa%3D1%26b%3D%2520', 'its page names the dashboard';
    is $next_of->( $link_on->( $node->get('/plan?a=1&b=%20') ) ), '/plan?a=1&amp;b=%20',                    'which is told the way back';
    is $next_of->( $link_on->( $node->get('//plan') ) ),        '/plan',                                    'also from a path with two slashes';
    is $next_of->("/admin/?next=$_"), q{}, "$_ is no way back" for qw(https://other.example/ //other.example /%5Cother.example /%09/other.example javascript:1);
    my $refusal = $node->get( '/plan', cookie => session_of('bob') );
    like "$refusal->{status} $refusal->{content}", qr/\A401 .*not on its list.*another account.*&quot;bob&quot;/s, 'an account that is not listed is told so';
    is_deeply [ map { $node->get( '/plan', accept => 'application/json', @{$_} )->{json}{reason} } [], [ 'x-api-key' => $key{bob} ] ],
        [qw(private not_a_viewer)], 'and so is a program';
    is $link_on->( $node->get('/unknown') ), undef, 'no other page offers a sign-in';
};

subtest 'a login made with a key is that key' => sub {
    my $narrow = add_key( $node, 'ann', scope => 'read' );
    my $login  = log_in_by( $narrow->{key} );
    my $cookie = cookie_of($login);
    unlike $cookie, qr/\Q$narrow->{key}/, 'the cookie does not hold the key';
    is status_of( $cookie, '/plan' ), 302, 'it opens a private link';
    is call_with( $cookie, GET => 'me' )->{json}{signed_in_with}, 'cookie', 'the API says how the caller signed in';
    is $node->api( GET => 'me' )->{json}{signed_in_with}, 'key', 'also for a key';
    is call_with( $cookie, POST => 'links', { url => 'https://example.com/' } )->{status}, 403, "it has the key's scope";
    is log_in_by( $login->{json}{key} )->{status}, 403, 'and makes no further login';
    must $node->api( DELETE => "users/ann/keys/$narrow->{id}" );
    is status_of( $cookie, '/api/v1/me' ), 401, 'it ends with the key';

    my $metered = add_key( $node, 'ann', quota => { creates => 1 } )->{key};
    $cookie = cookie_of( log_in_by($metered) );
    is_deeply [ map { call_with( $cookie, POST => 'links', { url => "https://example.com/$_" } )->{status} } 1, 2 ], [ 201, 429 ], "it has the key's quota";
    must call_with( $cookie, POST => 'logout' );
    is_deeply [ status_of( $cookie, '/api/v1/me' ), $node->api( GET => 'me', undef, key => $metered )->{status} ], [ 401, 200 ], 'signing out leaves the key';
    is status_of( cookie_of( log_in_by($Stack::Client::ADMIN_KEY) ), '/plan' ), 302, 'the admin key makes a login too';
    is log_in_by('no such key')->{status}, 401, 'and a wrong key makes none';
};

subtest 'a blocked user can sign out' => sub {
    my $cookie = session_of('bob');
    must $node->api( PATCH => 'users/bob', { blocked => \1 } );
    is call_with( $cookie, POST => 'logout', undef, origin => 'https://other.example' )->{status}, 403, 'though not from another site';
    my $logout = call_with( $cookie, POST => 'logout' );
    like "$logout->{status} $logout->{headers}{'set-cookie'}", qr/\A204 shortlink_session=;/, 'which clears the cookie';
    must $node->api( PATCH => 'users/bob', { blocked => \0 } );
    is status_of( $cookie, '/api/v1/me' ), 401, 'and the login stays dead';
};

subtest 'an old tab does not act as the new user' => sub {
    my $cookie = session_of('bob');
    is_problem call_with( $cookie, @{$_}, 'x-expected-user' => 'ann' ), 409, 'conflict', qr/"bob".*"ann"/, "$_->[1] is refused"
        for [ POST => 'links', { url => 'https://example.com/', code => 'tab' } ], [ POST => 'logout', undef ];
    is $node->get('/tab')->{status}, 404, 'and nothing is done';
    is call_with( $cookie, GET => 'links', undef, 'x-expected-user' => 'bob' )->{status}, 200, "the user's own tab works";
};

my $chief_key = add_user( $node, 'chief', password => 'a password', admin => \1 );

subtest 'an admin is not locked out by mistake' => sub {
    my $cookie = session_of('chief');
    is_problem call_with( $cookie, @{$_} ), 409, 'conflict', qr/force=true/, "$_->[1] refuses"
        for [ POST => 'blocks', { ip => '127.0.0.0/8' } ], [ POST => 'blocks/batch', { blocks => [ { ip => '192.0.2.1' }, { ip => '127.0.0.1' } ] } ],
        [ PATCH => 'users/chief', { blocked => \1 } ];
    is $node->api( POST => 'blocks', { ip => '127.0.0.1' }, headers => { origin => $node->url(q{}) } )->{status}, 409, 'also for the admin key in a page';
    is_deeply $node->api( GET => 'blocks' )->{json}{blocks}, [], 'and nothing is blocked';
    is call_with( $cookie, POST => 'blocks', { ip => '127.0.0.2' } )->{status}, 201, 'another address is blocked';

    my $as_chief = { env => { SHORTLINK_KEY => $chief_key } };
    like ctl( $node, $as_chief, qw(block create --ip 127.0.0.1) )->{err}, qr/own address/, 'shortlinkctl is refused too';
    is ctl( $node, $as_chief, qw(block create --ip 127.0.0.1 --force) )->{status}, 0, 'unless it insists';
    must $node->api( DELETE => "blocks/$_->{id}" ) for @{ $node->api( GET => 'blocks' )->{json}{blocks} };
    is ctl( $node, $as_chief, qw(user edit chief --block --force) )->{status}, 0, 'which also blocks the admin';
    must $node->api( PATCH => 'users/chief', { blocked => \0 } );
};

subtest 'an admin sees the node in an outage' => sub {
    my ( $earlier, $ended ) = map { session_of('chief') } 1, 2;
    must call_with( $ended, POST => 'logout' );
    my ( $current, $plain ) = map { session_of($_) } qw(chief ann);
    my @crowd = map { cookie_of( log_in_by($chief_key) ) } 1 .. 40;
    $store->crash;
    wait_until( 'the outage', sub { status_of( $plain, '/api/v1/me' ) eq '503' } );
    is status_of( $current, "/api/v1/$_" ), 200, "every worker answers v1/$_" for qw(me node);
    eventually_is sub { call_with( $current, GET => 'node' )->{json}{store}{status} }, 'down', 'which says that the store is down';
    is_deeply tally( map { call_with( $_, GET => 'me' )->{status} } @crowd ), { 200 => 40 }, 'forty logins do not push each other out';
    is status_of( $current, '/api/v1/users' ), 503, 'nothing else is answered';
    is call_with( $earlier, GET => 'me' )->{json}{name}, 'chief', 'an admin who last called before a change to the accounts is still named';
    my $doubted = call_with( $earlier, GET => 'node' );
    is_deeply [ $doubted->{status}, $doubted->{json}{health}{store}{status} ], [ 503, 'down' ], 'and gets what /health says';
    is_deeply [ map { call_with( $_, GET => 'node' )->{json}{health} } $ended, $plain ], [ undef, undef ], 'a login that has ended gets nothing, nor does a user';
};

finish;
