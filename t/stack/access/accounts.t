use v5.36;
use lib 't/lib';

use Stack           qw(each_store eventually_is finish is_problem wait_until);
use Stack::Accounts qw(add_key add_user link_of log_in must statuses);
use Test::More;

sub me ( $node, $key ) { return statuses( $node, '/api/v1/me', 'x-api-key' => $key ) }

sub check_users ($node) {
    my $made = $node->api( POST => 'users', { name => 'Alice', admin => \1 } );
    is "$made->{status} @{ $made->{json} }{qw(name admin blocked has_password)}", '201 Alice 1 0 0', 'names that differ in case are two users';
    is_problem $node->api( POST => 'users', { name => $_ } ), 409, 'conflict', qr/is taken/, "the name $_ is taken" for qw(alice admin);
    is_problem $node->api( POST => 'users', { name => $_ } ), 400, 'invalid_request', qr/"name" must/, 'a bad name is refused'
        for q{}, 'a b', 'a/b', '.a', 'a' x 129, 1;
    is_problem $node->api( POST => 'users', { name => 'x', role => 1 } ), 400, 'invalid_request', qr/role/, 'as is an unknown field';
    is_problem $node->api( POST => 'users', { name => 'x', password => q{} } ), 400, 'invalid_request', qr/password/, 'and an empty password';
    is $node->api( GET => 'users/%FF' )->{status}, 404, 'a name that is not UTF-8 is not found';

    my $first  = must $node->api( GET => 'users?limit=2' );
    my $second = must $node->api( GET => "users?limit=2&cursor=$first->{next_cursor}" );
    is_deeply [ ( map { $_->{name} } map { @{ $_->{users} } } $first, $second ), $second->{next_cursor} ], [ qw(Alice admin alice bob), undef ],
        'users are listed in pages';

    is $node->api( PATCH  => 'users/admin', $_ )->{status}, 403, 'the admin cannot be locked out' for { admin => \0 }, { blocked => \1 };
    is $node->api( DELETE => 'users/admin' )->{status},     403, 'or deleted';
    return;
}

sub check_imported_keys ( $node, $store, $alice ) {
    for my $key (qw(1002a612b4 0b5f5a4e-6f0c-4c53-9a47-3f1d2c7e8a90)) {
        is add_key( $node, 'alice', key => $key )->{key},                 $key,    'an admin can add the key of another shortener';
        is $node->api( GET => 'me', undef, key => $key )->{json}{name}, 'alice', 'and it works';
    }
    is $node->api( POST => 'users/bob/keys', { key => $_ } )->{status}, 409, 'a key that is in use is refused' for '1002a612b4', 'admin-secret';
    is $node->api( POST => 'users/bob/keys', { key => $_ } )->{status}, 400, 'as is a short or spaced one' for '123456789', 'abcde fghij';
    is $node->api( POST => 'users/alice/keys', { key => 'my-own-choice' }, key => $alice )->{status}, 403, 'a user cannot choose a key';

    my $signing = add_key( $node, 'bob', key => 'signs-with-time', timed_signatures => \1 );
    my $tokens  = 'SELECT signing_token FROM shortlink_keys WHERE signing_token IS NOT NULL';
    is $store->sql($tokens), 'signs-with-time', 'only a key that opts in to timed signatures is stored';
    must $node->api( DELETE => "users/bob/keys/$signing->{id}" );
    is $store->sql($tokens), q{}, 'and only until it is revoked';
    return;
}

each_store sub ($store) {
    my ( $one,   $two ) = map { Stack::Nginx->start( store => $store ) } 1, 2;
    my ( $alice, $bob ) = map { add_user( $one, $_, password => "$_-password" ) } qw(alice bob);
    is me( $two, $alice ), 200, 'a new key works on another node at once';
    check_users($one);
    check_imported_keys( $one, $store, $alice );

    my $spare  = must $one->api( POST => 'users/alice/keys', { label => 'laptop' }, key => $alice );
    my $listed = $one->api( GET => 'users/alice/keys', undef, key => $alice );
    is scalar( grep { ( $_->{label} // q{} ) eq 'laptop' } @{ $listed->{json}{keys} } ), 1, 'a user makes and lists their own keys';
    unlike $listed->{content}, qr/slk_|1002a612b4/, 'a key is shown only once';

    is me( $_, $spare->{key} ), 200, 'every worker has cached the key' for $one, $two;
    is $one->api( DELETE => "users/alice/keys/$spare->{id}", undef, key => $alice )->{status}, 204, 'it is revoked';
    is me( $one, $spare->{key} ), 401, 'which counts on all workers of that node at once';
    eventually_is sub { me( $two, $spare->{key} ) }, 401, 'and reaches the other node';
    is me( $one, $alice ),                                             200, 'the other keys stay';
    is $one->api( DELETE => "users/alice/keys/$spare->{id}" )->{status}, 404, 'a key is revoked once';

    my $brief = add_key( $one, 'alice', expires_at => '2999-01-01' );
    $store->sql("UPDATE shortlink_keys SET expires_at = 1 WHERE id = $brief->{id}");
    is_problem $one->api( GET => 'me', undef, key => $brief->{key} ), 401, 'wrong_key', qr/expired/, 'a key expires';
    $brief = add_key( $one, 'alice', expires_at => '2999-01-01' );
    is_problem $one->api( POST => 'users/alice/keys', {}, key => $brief->{key} ), 403, 'forbidden', qr/expiry/, 'and cannot make one that lasts';

    must $one->api( PATCH => 'users/bob', { admin => \1 } );
    is statuses( $one, '/api/v1/users', 'x-api-key' => $bob ), 200, 'a promotion counts at once';
    must $one->api( PATCH => 'users/bob', { admin => \0 } );
    is statuses( $one, '/api/v1/users', 'x-api-key' => $bob ), 403, 'and so does its end';

    my @codes = map { link_of( $one, $_, reuse => \1 ) } $alice, '1002a612b4', $bob;
    is $codes[1],   $codes[0], 'a user gets the same code for a URL with any of their keys';
    isnt $codes[2], $codes[0], 'another user gets another';

    is $one->api( DELETE => 'users/bob?links=keep' )->{status}, 204, 'a user is deleted';
    is me( $one, $bob ),                                401, 'with their keys';
    is log_in( $one, 'bob', 'bob-password' )->{status}, 401, 'and their password';
    is $one->get( $codes[2] )->{status},                302, 'their links stay';
    is_problem $one->api( POST => 'users', { name => 'bob' } ), 409, 'conflict', qr/deleted user/, 'and no newcomer gets the name';
    is $one->api( POST => 'users/bob/keys' )->{status}, 404, 'or a key to it';

    like $store->sql(q{SELECT password_hash FROM shortlink_users WHERE name = 'alice'}), qr/\A\$argon2id\$/, 'passwords are stored as Argon2id';
    unlike $store->sql('SELECT * FROM shortlink_keys'), qr/slk_|1002a612b4/, 'and keys as digests';
};

my $database = Stack::MariaDB->start( lean => 1, patient => 1 );
my $node     = Stack::Nginx->start( store => $database, workers => 1 );
my $key      = add_user( $node, 'alice' );
me( $node, $key );
$database->sql('UPDATE shortlink_keys SET digest = NULL');
eventually_is sub { me( $node, $key ) }, 200, 'a known key costs no read of the store';

$database->crash;
wait_until( 'the outage', sub { me( $node, $key ) eq '503' } );
is $node->api( GET => 'me' )->{json}{name}, 'admin', 'while the store is down, only the admin key works';
$node->reload;
is $node->api( GET => 'me' )->{json}{name}, 'admin', 'also in a new worker';

finish;
