# The quotas of users and teams.
use v5.36;
use lib 't/lib';

use Edges           qw(must_sync start_centre start_edge);
use Stack           qw(each_store eventually_is finish);
use Stack::Accounts qw(add_key add_user link_of log_in must);
use Test::More;

sub visits ( $node, $path, $count ) { return join q{ }, map { $node->get($path)->{status} } 1 .. $count }

sub check_creates ($node) {
    my $ann    = add_user( $node, 'ann', password => 'a long password', quota => { creates => 3 } );
    my $bob    = add_user( $node, 'bob' );
    my $login  = must( log_in( $node, 'ann', 'a long password' ) )->{key};
    my $create = sub ( $key, %fields ) { $node->api( POST => 'links', { url => 'https://example.com/', reuse => \0, %fields }, key => $key )->{status} };
    must $node->api( POST => 'teams', { name => 'sales', quota => { creates => 2 } } );
    must $node->api( PUT => "teams/sales/members/$_", { role => 'editor' } ) for qw(ann bob);

    is_deeply [ $create->($ann), $create->($login), $create->( $ann, owner => 'sales' ) ], [ 201, 201, 201 ], "a user's quota counts their keys and logins together";
    is_deeply [ map { $create->($_) } $ann, $login, add_key( $node, 'ann' )->{key} ], [ 429, 429, 429 ], 'so neither signing in nor a new key gets round it';
    is $create->( $ann, owner => 'sales' ), 429, 'nor does a team';
    is $node->api( PATCH => 'users/ann', { quota => undef }, key => $login )->{status}, 403, 'and only an admin lifts it';
    is_deeply [ map { $create->( $bob, owner => 'sales' ) } 1, 2 ], [ 201, 429 ], "a team's quota counts the links of all members, and none that was refused";
    is $node->api( PATCH => 'links' . link_of( $node, $bob ), { owner => 'sales' }, key => $bob )->{status}, 429, 'handing over does not get round it';
    is_deeply [ map { must( $node->api( GET => $_ ) )->{usage}{creates} } qw(users/ann teams/sales) ], [ 3, 2 ], 'the API shows what is used';
    must $node->api( PATCH => 'users/ann', { quota => { creates => 4 } } );
    is_deeply [ map { $create->($ann) } 1, 2 ], [ 201, 429 ], 'a quota can be raised';
    must $node->api( PATCH => 'users/ann', { quota => undef } );
    is $create->($ann), 201, 'or taken away';
    return $bob;
}

sub check_redirects ( $store, $node, $bob ) {
    my $set = sub ($quota) { must $node->api( PATCH => 'teams/sales', { quota => $quota } ) };
    $set->(undef);
    my ( $first, $second ) = map { link_of( $node, $_, owner => 'sales' ) } $bob, $Stack::Client::ADMIN_KEY;
    is visits( $node, $first, 1 ), '302', 'a link is cached before its team has a quota';
    $set->( { redirects => 3 } );
    is visits( $node, $first, 2 ) . q{ } . visits( $node, $second, 2 ), '302 302 302 429', "a team's links stop together at its quota";
    is visits( $node, link_of( $node, $bob ), 1 ), '302', "and its members' own do not";
    eventually_is sub { must( $node->api( GET => 'teams/sales' ) )->{usage}{redirects} }, 3, 'the store counts them';
    is visits( Stack::Nginx->start( store => $store, workers => 1 ), $first, 1 ), '429', 'so a new node stops them too';
    $set->( { redirects => 5 } );
    is visits( $node, $first, 3 ), '302 302 429', 'a higher quota counts at once';
    $set->(undef);
    is visits( $node, $first, 2 ), '302 302', 'and so does none';
    return;
}

each_store sub ($store) {
    my $node = Stack::Nginx->start( store => $store );
    check_redirects( $store, $node, check_creates($node) );
};

my $centre = start_centre( store => Stack::SQLite->start, workers => 1 );
my $edge   = start_edge( to => [$centre], workers => 1 );
my $path   = link_of( $centre, add_user( $centre, 'ann', quota => { redirects => 2 } ) );
must_sync($centre);
is visits( $edge, $path, 3 ), '302 302 429', "an edge keeps to a user's quota";
eventually_is sub { $centre->request( HEAD => $path )->{status} }, 429, 'and its redirects count at the centre';

finish;
