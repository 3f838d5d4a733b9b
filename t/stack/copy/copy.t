# The copy on disk as a tier: what it answers, what it leaves to the origin, and what it never holds.
use v5.36;
use lib 't/lib';

use Fleet qw(await_destination destination edit_link make_link started_node);
use Stack qw(eventually eventually_is finish);
use Stack::Accounts qw(add_user must);
use Stack::Clicks   qw(metric);
use Stack::Copy     qw(await_copy copy_bytes copy_file copy_of each_origin);
use Test::More;

sub answer ( $node, $code, %headers ) {
    my $reply = $node->get( "/$code", %headers );
    return join q{ }, $reply->{location} ? $reply->{location} =~ s{\A.*/}{}r : $reply->{status}, $reply->{source} // ();
}

sub post_password ( $node, $code, $password, %headers ) {
    my $reply = $node->request( POST => "/$code", body => "password=$password", headers => { 'content-type' => 'application/x-www-form-urlencoded', %headers } );
    return $reply->{location} // $reply->{status};
}

sub follows_the_log ( $scene, $node ) {
    my $centre = $scene->centre;
    eventually_is sub { answer( $node, 'old' ) }, 'old copy', 'a link that is not cached is answered from the copy';
    make_link( $centre, 'new' );
    is destination( $node, 'new' ), 'new', 'a new link never gives 404';
    eventually_is sub { answer( $node, 'new' ) }, 'new copy', 'and comes into the copy';
    edit_link( $centre, 'old', 'edited' );
    eventually_is sub { answer( $node, 'old' ) }, 'edited copy', 'so does an edit';
    must $centre->api( DELETE => 'links/new' );
    eventually_is sub { answer( $node, 'new' ) }, '410 copy', 'and a deletion';
    is answer( $node, 'unknown' ), '404 store', 'a 404 comes from the origin';
    eventually sub { copy_bytes($node) !~ m{example[.]com/(?:old|new)} }, 'the file keeps no destination that was replaced';

    is_deeply [ @{ copy_of($node) }{qw(status links)} ], [ 'ok', 2 ], 'the health check counts its links';
    is_deeply [ map { metric( $node, $_ ) } qw(copy_links copy_complete) ], [ 2, 1 ], 'and so do the metrics';
    cmp_ok metric( $node, 'requests_total', tier => 'copy' ), '>=', 4, 'which count its answers too';
    is sprintf( '%o', ( stat copy_file($node) )[2] & oct 777 ), 600, 'only the workers may read it';
    return;
}

sub keeps_secrets ( $scene, $node ) {
    my $centre = $scene->centre;
    my %as = map { $_ => { 'x-api-key' => add_user( $centre, $_ ) } } qw(bob eve);
    $centre->create( code => 'locked', url => 'https://secret.example/a', password => 'open sesame', rules => [ { if => { language => 'de' }, url => 'https://secret.example/de' } ] );
    $centre->create( code => 'private', url => 'https://secret.example/b', viewers => ['bob'] );
    $centre->create( code => 'both', url => 'https://secret.example/c', viewers => ['bob'], password => 'open sesame', max_clicks => 1 );
    $centre->create( code => 'later', url => 'https://secret.example/d' );
    eventually_is sub { answer( $node, 'later' ) }, 'd copy', 'a link is copied while it is public';
    must $centre->api( PATCH => 'links/later', { password => 'open sesame' } );
    eventually_is sub { answer( $node, 'later' ) }, '401 copy', 'and then gets a password';
    eventually sub { copy_bytes($node) !~ /secret[.]example|argon|bob/ }, 'the copy holds no protected destination, hash or viewer';

    is post_password( $node, 'locked', 'wrong' ),       401,                        'a wrong password opens nothing';
    is post_password( $node, 'locked', 'open+sesame' ), 'https://secret.example/a', 'the right one brings the destination';
    is post_password( $node, 'locked', 'open+sesame', 'accept-language' => 'de' ), 'https://secret.example/de', 'and the rules';
    is_deeply [ map { answer( $node, 'private', %{$_} ) } {}, @as{qw(eve bob)} ], [ '401 copy', '401 copy', 'b copy' ], 'a private link opens for its viewer alone';
    is post_password( $node, 'both', 'open+sesame', %{ $as{eve} } ), 401, 'a password does not make a viewer';
    is_deeply [ map { post_password( $node, 'both', 'open+sesame', %{ $as{bob} } ) } 1, 2 ], [ 'https://secret.example/c', 410 ], 'all three gates work together';
    return;
}

sub ignores_case ( $scene, $node ) {
    $node->reload( $scene->node_options( http => 'shortlink_ignore_case on;' ) );
    eventually_is sub { answer( $node, 'mixed' ) }, 'Mixed copy', 'after a reload, the copy finds the only spelling of a code';
    make_link( $scene->centre, 'MIXED' );
    await_destination( $node, 'mixed', 404 );
    eventually_is sub { join q{, }, map { answer( $node, $_ ) } qw(Mixed MIXED) }, 'Mixed copy, MIXED copy', 'and of several, each by its own';
    return;
}

sub follows_paths ( $scene, $node ) {
    my $paths = 'shortlink_code_charset path;';
    $scene->centre->reload( http => $paths );
    $scene->centre->create( code => $_->[0], url => "https://example.com/$_->[1]" ) for [ 'docs/*', 'new/*' ], [ 'docs/a?v=1', 'query' ];
    $node->reload( $scene->node_options( http => $paths ) );
    eventually_is sub { answer( $node, 'docs/a?v=1' ) }, 'query copy', 'the copy holds path codes';
    await_copy( $node, 'ok' );
    $_->crash for $node, $scene->network;
    $node->start;
    is_deeply [ map { destination( $node, $_ ) } 'docs/a/b', 'docs/a?v=2', 'other/a' ], [ 'b', 'a', 503 ], 'a prefix needs no origin, and a 404 does';
    $scene->network->start;
    return await_destination( $node, 'other/a', 404 );
}

each_origin sub ($scene) {
    make_link( $scene->centre, $_ ) for qw(old Mixed);
    my $node = $scene->start_node;
    await_copy( $node, 'ok', 2 );
    subtest 'the log' => sub { follows_the_log( $scene, $node ) };
    subtest 'secrets' => sub { keeps_secrets( $scene, $node ) };
    subtest 'case'    => sub { ignores_case( $scene, $node ) };
    subtest 'paths'   => sub { follows_paths( $scene, $node ) };

    $node->reload( $scene->node_options( copy => 'off' ) );
    is answer( $node, 'old' ), 'edited store', 'with shortlink_copy off, the origin answers';
    is copy_of($node)->{status}, 'off', 'the health check says so';
    eventually sub { !copy_file($node) }, 'and the copy is deleted';
};

subtest 'a node with a store' => sub {
    my $store = Stack::SQLite->start;
    my $node  = started_node( store => $store, http => 'shortlink_copy on; shortlink_viewer $http_x_user;' );
    must $node->api( POST => 'users', { name => 'bob' } );
    $node->create( code => 'private', url => 'https://example.com/private', viewers => ['bob'] );
    make_link( $node, 'own' );
    await_copy( $node, 'ok', 2 );
    is_deeply [ map { answer( $node, 'own' ) } 1, 2 ], [ 'own copy', 'own memory' ], 'the copy fills shared memory';
    is_deeply [ map { $node->get( '/private', 'x-user' => $_ )->{status} } qw(eve bob) ], [ 401, 302 ], 'shortlink_viewer opens a link from the copy';
    is copy_of( started_node( store => $store ) )->{status}, 'off', 'there is no copy by default';

    $node->reload( http => 'shortlink_copy on; shortlink_cache_bypass 1; shortlink_poll_interval 1h;' );
    edit_link( $node, 'own', 'edited' );
    is destination( $node, 'own' ), 'edited', 'its own edit counts at once';
};

for my $case ( [ 'maybe', qr/"maybe".*on.*off/ ], [ 'on max_size=1k', qr/max_size=1k/ ], [ 'off max_size=1g', qr/max_size=1g.*has no size/ ], [ 'on size=1g', qr/the options are max_size=/ ] ) {
    my ( $arguments, $error ) = @{$case};
    like Stack::Nginx->new( store => Stack::SQLite->start, http => "shortlink_copy $arguments;" )->test_configuration, $error, "shortlink_copy $arguments is refused";
}

finish;
