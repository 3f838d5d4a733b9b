use v5.36;
use lib 't/lib';

use Stack           qw(each_store finish in_parallel is_problem tally);
use Stack::Accounts qw(add_user log_in must statuses $BEHIND_PROXY);
use Test::More;

sub cookie_of ($reply) { return $reply->{headers}{'set-cookie'} =~ s/;.*//r }
sub from ($address) { return ( headers => { 'x-forwarded-for' => $address } ) }

sub check_cross_site ( $node, $cookie ) {
    my $post = sub ( $body, %headers ) { $node->api( POST => 'links', $body, key => undef, headers => { cookie => $cookie, %headers } ) };
    my $json = { url => 'https://example.com/', reuse => \0 };
    my $own  = $node->url(q{});
    is $post->( $json, @{$_} )->{status}, 201, "the cookie counts with (@{$_})" for [], [ origin => $own ], [ 'sec-fetch-site' => 'same-origin' ];
    is $post->( $json, @{$_} )->{status}, 403, "but not with (@{$_})"
        for map( { [ origin => $_ ] } 'https://evil.example', 'null', "$own.evil.example", 'http://127.0.0.1:1' ),
        map { [ 'sec-fetch-site' => $_ ] } qw(cross-site same-site);
    is $post->( 'url=https://example.com/', 'content-type' => $_ )->{status}, 403, "nor with a form, sent as $_"
        for qw(application/x-www-form-urlencoded text/plain multipart/form-data);
    is $node->api( POST => 'links', $json, headers => { origin => 'https://app.example' } )->{status}, 201, 'a key in a header works from anywhere';

    my $foreign = log_in( $node, 'alice', 'first-password', headers => { origin => 'https://evil.example' } );
    is_deeply [ $foreign->{status}, $foreign->{headers}{'set-cookie'} ], [ 403, undef ], 'another site cannot log a visitor in';
    return;
}

each_store sub ($store) {
    my $node  = Stack::Nginx->start( store => $store );
    my $key   = add_user( $node, 'alice', password => 'first-password' );
    my $login = log_in( $node, 'alice', 'first-password' );
    my $me    = sub (%headers) { statuses( $node, '/api/v1/me', %headers ) };

    is $login->{headers}{'set-cookie'}, "shortlink_session=$login->{json}{key}; Path=/; Max-Age=43200; HttpOnly; SameSite=Lax",
        'a login sets a cookie that scripts cannot read';
    like log_in( $node, 'alice', 'first-password', headers => { 'x-forwarded-proto' => 'https' } )->{headers}{'set-cookie'}, qr/; Secure\z/,
        'which is Secure behind TLS';
    my $cookie = cookie_of($login);
    is $me->( authorization => "bearer $login->{json}{key}" ), 200, 'its key works';
    is $me->( cookie        => "a=b; $cookie; c=d" ),          200, 'and so does its cookie, among others';
    is $me->( authorization => 'Basic dTpw', @{$_} ), 200, "Basic credentials do not hide $_->[0]" for [ cookie => $cookie ], [ 'x-api-key' => $key ];
    check_cross_site( $node, $cookie );

    is_problem log_in( $node, @{$_} ), 401, 'wrong_key', qr/name or the password/, 'a wrong password and a wrong name look alike'
        for [qw(alice wrong)], [qw(nobody wrong)];

    my $other = cookie_of( log_in( $node, 'alice', 'first-password' ) );
    must $node->api( PATCH => 'users/alice', { password => 'second-password' }, key => undef, headers => { cookie => $cookie } );
    is_deeply [ map { $me->( cookie => $_ ) } $cookie, $other ], [ 200, 401 ], 'a new password ends the other logins';
    is_deeply [ map { log_in( $node, 'alice', "$_-password" )->{status} } qw(first second) ], [ 401, 200 ], 'and replaces the old one';

    my $logout = $node->api( POST => 'logout', undef, key => undef, headers => { cookie => $cookie } );
    like "$logout->{status} $logout->{headers}{'set-cookie'}", qr/\A204 shortlink_session=;.*Max-Age=0;/, 'a logout clears the cookie';
    is $me->( cookie => $cookie ), 401, 'and ends the login on all workers';
    must $node->api( POST => 'logout', undef, key => $key );
    is $me->( 'x-api-key' => $key ), 200, 'but never a lasting key';

    my $old = cookie_of( log_in( $node, 'alice', 'second-password' ) );
    $store->sql('UPDATE shortlink_keys SET expires_at = expires_at - 43200');
    is $me->( cookie => $old ), 401, 'a login expires';

    must $node->api( PATCH => 'users/alice', { blocked => \1 } );
    is log_in( $node, 'alice', 'second-password' )->{status}, 403, 'a blocked user cannot log in';

    my $admin = cookie_of( log_in( $node, 'admin', 'admin-secret' ) );
    is statuses( $node, '/api/v1/users', cookie => $admin ), 200, 'the admin key serves as the password of admin';
    local $Stack::Client::ADMIN_KEY = 'another-admin-key';
    $node->reload;
    is $me->( cookie => $admin ), 401, 'and that login ends when the key is replaced';
};

my $store = Stack::SQLite->start;
my $node  = Stack::Nginx->start( store => $store, http => $BEHIND_PROXY );
my ( $used, $unused ) = map { add_user( $node, $_, password => 'hush-password' ) } qw(alice bob);

my $guesses = tally( in_parallel( 16, sub ($n) { log_in( $node, 'alice', "hush-$n", from("2001:db8::$n") )->{status} } ) );
like "$guesses->{401} " . ( $guesses->{401} + $guesses->{429} ), qr/\A1[01] 16\z/, 'a subscriber gets ten guesses, and one more for each other worker';
my $locked = log_in( $node, 'alice', 'hush-password', from('2001:db8::ffff') );
is_problem $locked, 429, 'too_many_requests', qr/failed logins/, 'after which even the right password waits';
cmp_ok $locked->{headers}{'retry-after'}, '>', 1, 'for as long as it is told';
is log_in( $node, 'alice', 'hush-password', from('192.0.2.1') )->{status},   200, 'the user can still log in from elsewhere';
is log_in( $node, 'bob',   'hush-password', from('2001:db8::1') )->{status}, 200, 'and another user from there';

my $try = sub ( $key, $address = '192.0.2.2' ) { $node->api( GET => 'me', undef, key => $key, from($address) )->{status} };
$try->($used);
is_deeply tally( map { $try->("hush-wrong-$_") } 1 .. 45 ), { 401 => 40, 429 => 5 }, 'an address gets forty wrong keys a minute';
is $try->($_),                     429, 'after which a right guess does not show' for $unused, 'admin-secret';
is $try->($used),                  200, 'a key that has worked from there still does';
is $try->( $unused, '192.0.2.3' ), 200, 'and other addresses are not affected';

my @refusals = map { $node->api( POST => @{$_} ) } [ login => '{"name":"alice","password":"hush-cut' ], [ login => 'name=a&password=hush-form' ],
    [ login => { name => 'hush-as-name', password => 'x' } ], [ users => { name => 'c', password => 'hush' x 300 } ],
    [ 'users/bob/keys' => { key => 'hush key with spaces' } ], [ 'users/bob/keys' => { key => $used } ];
is scalar( grep { $_->{success} } @refusals ), 0, 'requests with misplaced secrets are refused';
my $secrets = qr/hush|slk_|admin-secret/;
unlike join( q{}, map { $_->{content} } @refusals ), $secrets, 'no secret is in an error';
unlike $node->error_log,                             $secrets, 'or in the log';
unlike $node->get('/metrics')->{content},            $secrets, 'or in a metric';

finish;
