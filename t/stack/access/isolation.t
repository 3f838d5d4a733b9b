# What one user can learn of another. permissions.t tries every route.
use v5.36;
use lib 't/lib';

use Stack           qw(each_store finish);
use Stack::Accounts qw(add_key add_user link_of log_in must);
use Test::More;

each_store sub ($store) {
    my $node = Stack::Nginx->start( store => $store );
    my ( $alice, $bob ) = map { add_user( $node, $_ ) } qw(alice bob);
    link_of( $node, $alice, code => 'secret', url => 'https://example.com/secret', tags => ['t'], campaign => 'secret' );
    my $her_key = add_key( $node, 'alice' )->{id};

    my $as_bob = sub (@request) { $node->api( @request[ 0 .. 2 ], key => $bob ) };
    unlike must( $as_bob->( GET => "links?$_" ) )->{links}[0]{code} // q{}, qr/secret/, "nor does a search by $_" for qw(q=secret tag=t campaign=secret);
    is $as_bob->( GET    => 'links?owner=alice' )->{status},         403, 'nor a filter by owner';
    is $as_bob->( DELETE => "users/bob/keys/$her_key" )->{status},  404, 'her key is out of reach under his name';
    is $as_bob->( GET    => 'users/nobody' )->{status},              403, 'he cannot tell which users exist';
    is $as_bob->( PATCH  => 'users/bob', { $_ => \1 } )->{status}, 403, "or set his own $_ flag" for qw(admin blocked);
    is $node->get('/secret')->{location}, 'https://example.com/secret', 'her link is untouched';
    is scalar @{ must( $node->api( GET => 'users/alice/keys', undef, key => $alice ) )->{keys} }, 2, 'and so are her keys';
};

my $store  = Stack::SQLite->start;
my $closed = Stack::Nginx->new( store => $store );
$closed->{conf} = $closed->configuration =~ s/shortlink_admin_key_file.*//r;
$closed->start;
is $closed->api( GET => 'links', undef, key => $_ )->{status}, 401, 'with no admin key and no users, no key opens the API' for undef, q{}, 'admin-secret';
is log_in( $closed, 'admin', q{} )->{status}, 401, 'and an empty password opens nothing';

finish;
