# shortlink_user, with nginx itself as the service behind auth_request.
use v5.36;
use lib 't/lib';

use Edges           qw(must_sync start_centre start_edge);
use Stack           qw(each_store finish in_parallel is_problem tally);
use Stack::Accounts qw(add_user log_in must);
use Test::More;

sub start_node ($store) {
    my $node    = Stack::Nginx->new( store => $store );
    my $address = $node->address;
    $node->{locations} = <<"END";
auth_request /session;
auth_request_set \$who \$upstream_http_x_who;
auth_request_set \$chief \$upstream_http_x_chief;
auth_request_set \$groups \$upstream_http_x_groups;
shortlink_user \$who admin=\$chief teams=\$groups;
location / { shortlink; }
location /site/ { shortlink_try \$arg_c; }
location /api/ { shortlink_api; }
location /admin/ { shortlink_dashboard /api/; }
location = /yourls-api.php { shortlink_api yourls; }
location = /session { internal; proxy_pass http://$address/whoami; proxy_pass_request_body off; proxy_set_header Content-Length ""; }
location = /whoami {
    auth_request off;
    add_header X-Who \$http_who;
    add_header X-Chief \$http_chief;
    add_header X-Groups \$http_groups;
    return 204;
}
END
    return $node->start;
}

sub check_names ( $node, $as ) {
    my $me = sub ( $who, %headers ) { $as->( { who => $who, %headers }, GET => 'me' ) };
    is $as->( {}, GET => 'me' )->{status}, 401, 'without a name, nobody is signed in';
    is_deeply tally( in_parallel( 6, sub ($n) { $me->('Ann@Example.com')->{status} } ) ), { 200 => 6 }, 'first requests at once all succeed';
    is_deeply [ @{ $me->('ANN@example.COM')->{json} }{qw(name signed_in_with)} ], [qw(ann@example.com single_sign_on)], 'an address is one user in any case';
    is $node->api( GET => 'users/ann@example.com' )->{json}{has_password}, 0, 'who was made on first sight';
    is $me->($_)->{json}{name}, $_, "$_ stays as it is" for 'Bob', q{o'neil@example.com};
    add_user( $node, 'Carl@Example.com' );
    is $me->('carl@example.COM')->{json}{name}, 'Carl@Example.com', 'an account that was made beforehand is found';

    must $node->api( POST => 'teams', { name => $_ } ) for qw(sales legal);
    add_user( $node, $_ ) for qw(gone@example.com barred@example.com);
    must $node->api( DELETE => 'users/gone@example.com' );
    must $node->api( PATCH  => 'users/barred@example.com', { blocked => \1 } );
    is_problem $me->( $_->[0] ), 403, 'forbidden', $_->[1], "$_->[0] cannot sign in"
        for [ admin => qr/admin keys/ ], [ Admin => qr/admin keys/ ], [ sales => qr/a team/ ], [ 'Gone@example.com' => qr/deleted/ ], [ 'two words' => qr/ASCII/ ];
    is $me->('Barred@example.com')->{json}{error}, 'blocked', 'nor can a blocked user';

    is_deeply [ map { 0 + $me->( 'Bob', chief => $_ )->{json}{admin} } qw(1 true 0 false False) ], [ 1, 1, 0, 0, 0 ], 'admin= makes an admin';
    is $as->( { who => 'Bob' }, GET => 'users' )->{status}, 403, 'for no longer than it says so';
    is $me->( 'Bob', 'x-api-key' => $Stack::Client::ADMIN_KEY )->{json}{name}, 'admin', 'a key in a header goes first';
    is $me->( 'Bob', cookie => 'shortlink_session=' . log_in( $node, admin => $Stack::Client::ADMIN_KEY )->{json}{key} )->{json}{name}, 'Bob', 'a cookie does not';
    return;
}

sub check_teams ( $node, $as ) {
    $node->create( code => 'offer', owner => 'sales' );
    $node->create( code => 'own',   owner => 'Bob' );
    my $try = sub ( $groups, @call ) { $as->( { who => 'dora', groups => $groups }, @call )->{status} };
    is_deeply [ map { $try->( $_, PATCH => 'links/offer', { title => 'x' } ) } 'Domain Users, sales,/x', 'sales:viewer', 'legal', 'sales:chief', 'sales:viewer,sales' ],
        [ 200, 403, 404, 404, 200 ], 'a group gives a role in the team of its name';
    is_deeply [ map { $try->( $_, PUT => 'teams/sales/members/Bob', { role => 'viewer' } ) < 300 } qw(sales sales:manager) ], [ q{}, 1 ], 'a manager too';
    is $try->( 'Bob', GET => 'links/own' ), 404, "but never a user's links";
    is $as->( { who => 'Bob', groups => 'legal' }, GET => 'links/offer' )->{status}, 200, 'a stored role still counts';
    is scalar @{ $as->( { who => 'dora', groups => 'sales' }, GET => 'links' )->{json}{links} }, 1, "the list has the team's links";
    is $try->( 'later', POST => 'links', { url => 'https://example.com/', owner => 'later' } ), 403, 'a group makes no team';
    must $node->api( POST => 'teams', { name => 'later' } );
    is $try->( 'later', POST => 'links', { url => 'https://example.com/', owner => 'later' } ), 201, 'and counts once there is one';
    return;
}

sub check_other_sites ( $node, $as ) {
    my $post = sub ( $body, %headers ) { $as->( { who => 'Bob', %headers }, POST => 'links', $body )->{status} };
    my $json = { url => 'https://example.com/', reuse => \0 };
    is $post->( $json, @{$_} ), 201, "the name counts with (@{$_})" for [], [ 'sec-fetch-site' => 'same-origin' ];
    is $post->( $json, @{$_} ), 403, "but not with (@{$_})" for [ origin => 'https://other.example' ], [ 'sec-fetch-site' => 'same-site' ];
    is $post->( 'url=https://example.com/', 'content-type' => 'application/x-www-form-urlencoded' ), 403, 'nor with a form';
    is $node->get( '/yourls-api.php?action=shorturl&url=https://example.com/', who => 'Bob' )->{status}, 403, 'nor where a GET creates';
    is $post->( $json, 'x-expected-user' => 'ann@example.com' ), 409, "nor from another user's page";
    return;
}

sub check_private_links ($node) {
    $node->create( code => 'plan', viewers => [qw(New@Example.com admin barred@example.com gone@example.com Bob)] );
    is $node->get( $_, who => 'new@example.COM' )->{status}, 302, "$_ opens for a viewer, who needs no account" for '/plan', '/site/?c=plan';
    is $node->get( '/plan', who => $_ )->{status}, 401, "but not for $_" for qw(admin Barred@example.com Gone@example.com bob dora);
    is_deeply $node->create( viewers => ['unseen@example.com'] )->{warnings}, [], 'a viewer who has yet to sign in is no slip';
    $node->create( code => 'deal', viewers => [qw(sales Bob)] );
    is_deeply [ map { $node->get( '/deal', who => $_->[0], groups => $_->[1] )->{status} } [qw(dora sales)], [qw(dora Bob)], [qw(sales legal)], [qw(admin sales)] ],
        [ 302, 401, 401, 401 ], "a group opens its team's private links, and no user's";
    must $node->api( PUT => 'teams/sales/members/Carl@Example.com', { role => 'viewer' } );
    is $node->get( '/deal', who => 'carl@example.COM' )->{status}, 302, 'a stored member is known in any case of their address';
    must $node->api( DELETE => 'teams/sales?links=delete' );
    is $node->get( '/deal', who => 'dora', groups => 'sales' )->{status}, 401, 'the group of a deleted team opens nothing';
    is $node->get( '/admin/?next=%2Fplan', who => 'Bob' )->{location}, '/plan', 'the dashboard sends a user who is signed in straight on';
    like $node->get('/admin/')->{content}, qr/"shortlink-single-sign-on" content="on"/, 'and tells its script to ask who is';
    return;
}

each_store sub ($store) {
    my $node = start_node($store);
    my $as   = sub ( $headers, $method, $path, $body = undef ) { $node->api( $method, $path, $body, key => undef, headers => $headers ) };
    check_names( $node, $as );
    check_teams( $node, $as );
    check_other_sites( $node, $as );
    check_private_links($node);
};

my $centre = start_centre( store => Stack::SQLite->start, workers => 1, serve => 'trust_viewers=on' );
my $edge   = start_edge( to => [$centre], workers => 1,
    server => 'shortlink_user $http_who teams=$http_groups; shortlink_link configured https://example.com/ viewers=sales;' );
add_user( $centre, $_ ) for qw(ann barred);
must $centre->api( POST  => 'teams',                   { name    => 'sales' } );
must $centre->api( PUT   => 'teams/sales/members/ann', { role    => 'viewer' } );
must $centre->api( PATCH => 'users/barred',            { blocked => \1 } );
$centre->create( code => 'stored', viewers => ['sales'] );
must_sync($centre);
for my $path (qw(/stored /configured)) {
    is_deeply [ map { $edge->get( $path, who => $_->[0], groups => $_->[1] )->{status} } [qw(ann other)], [qw(dora sales)], [qw(dora other)], [qw(barred sales)] ],
        [ 302, 302, 401, 401 ], "on an edge, $path opens for a team's members and its group";
}

like( Stack::Nginx->new( store => 'shortlink_sqlite links.db;', http => $_->[0] )->test_configuration, $_->[1], "$_->[0] is refused" )
    for [ 'shortlink_user $a $b;', qr/name one value/ ], [ 'shortlink_user $host groups=x;', qr/groups/ ];

finish;
