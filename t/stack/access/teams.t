use v5.36;
use lib 't/lib';

use Stack           qw(each_store eventually_is finish wait_until);
use Stack::Accounts qw(add_key add_user link_of must);
use Stack::Ctl      qw(ctl);
use Test::More;

my $URL = 'https://example.com/';

sub refusal ($reply) { return join q{ }, $reply->{status}, $reply->{json}{reason} // () }

sub add_team ( $node, $name, %roles ) {
    must $node->api( POST => 'teams', { name => $name } );
    must $node->api( PUT => "teams/$name/members/$_", { role => $roles{$_} } ) for keys %roles;
    return;
}

sub codes ( $node, $key, $query ) {
    my ( $cursor, @codes ) = (q{});
    while ( defined $cursor ) {
        my $page = must $node->api( GET => "links?$query&cursor=$cursor", undef, key => $key );
        push @codes, map { $_->{code} } @{ $page->{links} };
        $cursor = $page->{next_cursor};
    }
    return "@codes";
}

sub check_names ($node) {
    is refusal( $node->api( POST => 'teams', { name => 'ann' } ) ),   '409 name_taken', 'a team cannot have the name of a user';
    is refusal( $node->api( POST => 'users', { name => 'sales' } ) ), '409 name_taken', 'nor a user that of a team';
    is $node->api( $_->[0], $_->[1], $_->[2] )->{status}, 404, "a team is no user, and a user no team: @{$_}[0, 1]"
        for [ GET => 'users/sales' ], [ POST => 'users/sales/keys' ], [ DELETE => 'users/sales' ], [ GET => 'teams/ann' ],
        [ PUT => 'teams/sales/members/press', { role => 'viewer' } ];
    is $node->api( PUT => 'teams/sales/members/ann', $_ )->{json}{field}, 'role', 'a member needs one of the roles' for {}, { role => 'owner' };
    my %found = map { $_ => [ map { $_->{name} } @{ must( $node->api( GET => "users?q=$_" ) )->{users} } ] } qw(N %25 _ sales);
    is_deeply \%found, { N => [qw(admin ann)], '%25' => [], _ => [], sales => [] }, 'users are searched for in any case, with no wildcards';
    return;
}

sub check_reach ( $node, %key ) {
    $node->create( code => $_->[0], owner => $_->[1], tags => ['t'] ) for [qw(s1 sales)], [qw(a1 ann)], [qw(p1 press)], [qw(c1 cy)], [qw(s2 sales)];
    is codes( $node, $key{ann}, "limit=$_" ), 's2 p1 a1 s1', "a member lists their own links and their teams', in pages of $_" for 1, 3, 50;
    is codes( $node, $key{ann}, 'sort=oldest&limit=2' ), 's1 a1 p1 s2', 'also oldest first';
    is codes( $node, $key{ann}, $_ ),                    's2 p1 a1 s1', "and by $_" for qw(tag=t q=example);
    is codes( $node, $key{ann}, 'owner=sales' ),         's2 s1',       'or those of one team';
    is_deeply [ sort( $node->api( GET => 'export?format=csv', undef, key => $key{ann} )->{content} =~ /^(\w\d),/mg ) ], [qw(a1 p1 s1 s2)], 'an export has the same';

    $node->get("/$_") for qw(s1 s1 a1 p1 c1);
    my $report = sub ($query) { must $node->api( GET => "stats?$query", undef, key => $key{ann} ) };
    wait_until( 'the clicks', sub { must( $node->api( GET => 'stats' ) )->{clicks} == 5 } );
    is_deeply [ map { $report->($_)->{clicks} } q{}, 'owner=sales', 'tag=t' ], [ 4, 2, 4 ], 'a report sums all that a member reaches, or one team';
    is codes( $node, $key{ann}, 'sort=clicks' ), 's1 p1 a1 s2', 'and so does the ranking';
    is_deeply [ @{ must $node->api( GET => 'teams/sales', undef, key => $key{bob} ) }{qw(links members)} ],
        [ 2, [ { name => 'ann', role => 'manager' }, { name => 'bob', role => 'editor' } ] ], 'a team shows its links and members';
    is_deeply must( $node->api( GET => 'me', undef, key => $key{bob} ) )->{teams}, [ { name => 'sales', role => 'editor' } ], 'and a caller their teams';
    return;
}

sub check_hand_over ( $node, %key ) {
    my $hand = sub ( $from, $code, $owner ) { refusal $node->api( PATCH => "links/$code", { owner => $owner }, key => $key{$from} ) };
    is $hand->( ann => a1 => $_ ), '403 not_your_team', 'a link cannot be handed to a stranger, or to nobody' for 'cy', 'unheard', undef;
    is $hand->( ann => a1 => 'press' ), '403 role_too_low', 'nor to a team that one only reads';
    is refusal( $node->api( POST  => 'links',    { url => $URL, owner => 'bob' }, key => $key{ann} ) ), '403 not_your_team', 'nor be made for another user';
    is refusal( $node->api( POST  => 'links',    { url => $URL, owner => 'unheard' } ) ),               '400 no_such_owner', 'an admin must name an owner who exists';
    is refusal( $node->api( PATCH => 'links/a1', { owner => 'unheard' } ) ),                            '400 no_such_owner', 'in an edit too';
    is $hand->( ann => a1 => 'bob' ), 200, 'a link is handed to a teammate';
    is $node->api( GET => 'links/a1', undef, key => $key{ann} )->{status},                 404, 'and is then out of reach';
    is must( $node->api( GET => 'links/a1/stats', undef, key => $key{bob} ) )->{clicks}, 1,   'it keeps its statistics';
    my $batch = must $node->api( POST => 'batch/edit', { codes => [qw(a1 c1)], set => { owner => 'sales' } }, key => $key{bob} );
    is_deeply [ map { $_->{owner} // $_->{status} } @{ $batch->{results} } ], [ 'sales', 404 ], 'a batch hands over what its caller may change';
    is_deeply [ map { must( $node->api( GET => $_ ) )->{links} } qw(users/ann users/bob teams/sales) ], [ 0, 0, 3 ], 'and the counts follow';

    must $node->api( POST => 'import', "code,url,owner\ni1,$URL,sales\ni2,$URL,press\ni3,$URL,cy\n", key => $key{ann} );
    is_deeply [ map { must( $node->api( GET => "links/i$_" ) )->{owner} } 1 .. 3 ], [qw(sales ann ann)], 'an import keeps the owners for whom its caller may write';
    is_deeply [ map { must( $node->api( POST => "import?overwrite=true&dry_run=$_", "code,url,owner\np1,$URL,ann\n", key => $key{ann} ) )->{refused} } qw(true false) ],
        [ 1, 1 ], 'and takes no link from a team that its caller only reads, as its dry run says';

    my $again = sub { $node->api( POST => 'links', { url => $URL, code => 'r1' }, key => $key{ann}, headers => { 'idempotency-key' => 'once' } )->{status} };
    is $again->(), 201, 'a link is made with an Idempotency-Key';
    must $node->api( PATCH => 'links/r1', { owner => 'admin', url => "${URL}secret" } );
    is $again->(), 410, 'which does not show it once it is out of reach';
    return;
}

sub check_leaving ( $node, $slow, %key ) {
    link_of( $node, $key{cy}, code => 'private', viewers => ['sales'] );
    my $opens  = sub (%headers) { join q{ }, map { $slow->get( $_, %headers )->{status} } qw(/private /configured) };
    my $visits = sub { [ map { $opens->( %{$_} ) } { 'x-api-key' => $key{bob} }, { 'x-user' => 'bob' }, { 'x-user' => 'bob', 'x-api-key' => 'outdated' } ] };
    is_deeply $visits->(), [ ('302 302') x 3 ], 'a private link, stored or configured, opens for the members of a team among its viewers';
    is $opens->( @{$_} ), '401 401', 'and for nobody else' for [ 'x-api-key' => $key{cy} ], [ 'x-user' => 'cy' ], [];
    is_deeply [ map { $opens->( 'x-api-key' => add_key( $node, 'bob', scope => $_ )->{key} ) } qw(read create) ], [ '302 302', '401 401' ],
        'nor for a key that may only create';
    eventually_is sub { $node->get( '/private', 'x-user' => 'sales' )->{status} }, 401, 'not even under the name of the team';
    is $slow->api( GET => 'links/s1', undef, key => $key{bob} )->{status}, 200, 'another node knows a member';
    is $node->api( DELETE => 'teams/sales/members/bob', undef, key => $key{bob} )->{status}, 204, 'who may leave by themselves';
    is $slow->api( GET => 'links/s1', undef, key => $key{bob} )->{status}, 404, 'which counts there at once';
    is_deeply $visits->(), [ ('401 401') x 3 ], 'for private links too';
    return;
}

sub check_removal ( $node, %key ) {
    must $node->api( POST => 'batch', { links => [ map { { url => "$URL$_" } } 1 .. 230 ] }, key => $key{cy} );
    must $node->request( POST => '/other/v1/links', body => { url => $URL, code => 'far' }, headers => { 'x-api-key' => $key{cy} } );
    must $node->api( PATCH => 'users/cy', { blocked => \1 } );
    my $asked = $node->api( DELETE => 'users/cy' );
    is_deeply [ refusal($asked), $asked->{json}{values} ], [ '409 has_links', { links => 233 } ], 'deleting a user asks where their links go, in all namespaces';
    is refusal( $node->api( DELETE => 'users/cy?links=keep' ) ), '409 links_of_blocked_user', 'those of a blocked user cannot stay';
    is $node->api( DELETE => "users/cy?$_" )->{status}, 400, "$_ is refused" for qw(links_to=cy links_to=unheard links=all links=delete&links_to=ann);
    is $node->api( DELETE => 'users/cy?links_to=press' )->{status}, 204, 'they are handed to a team';
    is_deeply [ @{ must $node->api( GET => 'links/c1' ) }{qw(owner clicks)}, must( $node->api( GET => 'teams/press' ) )->{links} ], [ 'press', 1, 234 ],
        'all of them, with their clicks';
    is $node->get('/c1')->{status}, 302, 'and work again';

    is refusal( $node->api( DELETE => 'teams/press' ) ),             '409 has_links', 'deleting a team asks too';
    is $node->api( DELETE => 'teams/press?links=delete' )->{status}, 204,             'its links can be deleted with it';
    is $node->get('/c1')->{status},                                  410,             'and are then gone';
    is_deeply [ map { $_->{name} } @{ must( $node->api( GET => 'users/ann' ) )->{teams} } ], ['sales'], 'as are its members';
    is refusal( $node->api( POST => 'teams', { name => 'press' } ) ), '409 name_was_deleted', 'its name is never given out again';

    is $node->api( DELETE => 'users/ann?links=keep' )->{status},     204,   "a user's links can stay under the deleted name";
    is $node->get('/i2')->{status},                                  302,   'where they go on working';
    is $node->api( DELETE => 'users/ann?links_to=sales' )->{status}, 204,   'and can be handed over later';
    is must( $node->api( GET => 'links/i2' ) )->{owner},             'sales', 'in the same way';
    return;
}

sub check_colliding_ids ($node) {
    add_team( $node, $_ ) for qw(east west);
    $node->create( code => $_->[0], owner => $_->[1], external_id => $_->[2] ) for [qw(e7 east 7)], [qw(e8 east 8)], [qw(w7 west 7)];
    my $batch = must $node->api( POST => 'batch/edit', { codes => ['e7'], set => { owner => 'west' } } );
    is $batch->{results}[0]{reason}, 'external_id_taken', 'a link is not handed to an owner who has its external id';
    must $node->api( DELETE => 'teams/east?links_to=west' );
    is_deeply [ map { [ @{ must $node->api( GET => "links/$_" ) }{qw(owner external_id)} ] } qw(e7 e8 w7) ], [ [ 'west', undef ], [qw(west 8)], [qw(west 7)] ],
        'with its team deleted it goes there all the same, and alone loses its id';
    is_deeply must( $node->api( GET => 'links/e7/history' ) )->{events}[0]{changes}{external_id}, { from => '7', to => undef }, 'which its history keeps';
    is_deeply [ map { must( $node->api( POST => 'links', { url => $URL, owner => 'west', external_id => $_ } ) )->{code} } qw(7 8) ], [qw(w7 e8)],
        'and the ids find the links of the new owner';
    return;
}

# Teams that take turns, one that made many links long ago, and many links of one instant.
sub check_order ( $store, $node ) {
    my $key    = add_user( $node, 'reader' );
    my @owners = ( ('t1') x 120, map( { 't' . ( $_ * 7 % 5 + 1 ) } 1 .. 60 ), ('t2') x 120, 'reader' );
    add_team( $node, "t$_", $_ < 5 ? ( reader => 'viewer' ) : () ) for 1 .. 5;
    must $node->api( POST => 'batch', { links => [ map { { url => $URL, code => 'n' . ( 1000 + $_ ), owner => $owners[$_] } } keys @owners ] } );
    $store->sql(q{UPDATE shortlink_links SET created_us = 5 WHERE code BETWEEN 'n1000' AND 'n1140'});
    my @reached = map { 'n' . ( 1000 + $_ ) } grep { $owners[$_] ne 't5' } keys @owners;
    for my $limit ( 4, 50 ) {
        is codes( $node, $key, "limit=$limit&sort=oldest" ), "@reached",             "the links of many teams come in order, in pages of $limit";
        is codes( $node, $key, "limit=$limit" ),             "@{[ reverse @reached ]}", 'in both directions';
    }
    return;
}

sub check_keys ($node) {
    is $node->api( POST => 'users/bob/keys', { scope => 'write' } )->{json}{field}, 'scope', 'a scope must be one of the four';
    is add_key( $node, 'bob' )->{scope}, 'all', 'and is all by default';
    my %wider = (
        'a key that lasts'        => [ POST  => 'users/bob/keys', {} ],
        'a key that lasts longer' => [ POST  => 'users/bob/keys', { expires_at => '2999-01-02' } ],
        'a password'              => [ PATCH => 'users/bob',      { password   => 'a long password' } ],
        'a user with a password'  => [ POST  => 'users',          { name       => 'dee', password => 'a long password' } ],
        'an admin'                => [ PATCH => 'users/bob',      { admin      => \1 } ],
    );
    my $brief   = add_key( $node, 'admin', expires_at => '2999-01-01' )->{key};
    my $metered = add_key( $node, 'admin', quota      => { creates => 5 } )->{key};
    for my $what ( sort keys %wider ) {
        is_deeply [ map { refusal $node->api( @{ $wider{$what} }, key => $_ ) } $brief, $metered ], [ '403 key_expires', '403 key_has_quota' ],
            "an admin's key with an expiry or a quota cannot make $what";
    }
    is $node->api( POST => 'users/bob/keys', { expires_at => '2999-01-01' }, key => $brief )->{status}, 201, 'but may make a key that ends no later';

    my $only_links = add_key( $node, 'admin', scope => 'links' )->{key};
    must $node->api( POST => 'import', qq({"code":"b1","url":"$URL","blocks":["user:bob","domain:bad.example"]}\n), key => $only_links );
    is_deeply [ 0 + must( $node->api( GET => 'users/bob' ) )->{blocked}, must( $node->api( GET => 'blocks' ) )->{blocks}, must( $node->api( GET => 'links/b1' ) )->{state} ],
        [ 0, [], 'disabled' ], "an admin's key for links makes no blocks through an import";
    return;
}

sub check_events ($node) {
    my $latest = must( $node->api( GET => 'events?limit=1' ) )->{events}[0]{id};
    my $key    = add_user( $node, 'eve' );
    must $node->api( PATCH => 'users/eve', { password => 'a secret password' }, key => $key );
    add_team( $node, 'legal', eve => 'manager' );
    must $node->api( PUT   => 'teams/legal/members/eve', { role  => 'viewer' }, key => $key );
    must $node->api( PATCH => 'teams/legal',             { quota => { creates => 1 } } );
    must $node->api( DELETE => $_ ) for 'teams/legal/members/eve', 'teams/legal', 'users/eve/keys/' . must( $node->api( GET => 'users/eve/keys' ) )->{keys}[0]{id}, 'users/eve';
    my $reply = $node->api( GET => 'events?limit=12' );
    my ( $before, @events ) = reverse @{ must($reply)->{events} };
    is_deeply [ $before->{id}, map {"$_->{actor} $_->{type}"} @events ],
        [ $latest, 'admin user.created', 'admin key.created', 'eve user.updated', 'admin team.created', 'admin team.member_added', 'eve team.member_updated',
        map {"admin $_"} qw(team.updated team.member_removed team.deleted key.revoked user.deleted) ], 'every change to an account is an event';
    is_deeply $events[5]{changes}, { eve => { from => 'manager', to => 'viewer' } }, 'that says what changed';
    unlike $reply->{content}, qr/secret|argon2|slk_/, 'and holds no secret';
    return;
}

each_store sub ($store) {
    my %options = ( store => $store, workers => 1, server => 'shortlink_viewer $http_x_user; location /other/ { shortlink_api; shortlink_namespace other; }' );
    my $node    = Stack::Nginx->start(%options);
    my %key     = map { $_ => add_user( $node, $_ ) } qw(ann bob cy);
    add_team( $node, 'sales', ann => 'manager', bob => 'editor' );
    add_team( $node, 'press', ann => 'viewer' );
    check_names($node);
    check_reach( $node, %key );
    check_hand_over( $node, %key );
    check_leaving( $node, Stack::Nginx->start( %options, http => "shortlink_poll_interval 10s; shortlink_link configured $URL viewers=sales;" ), %key );
    check_removal( $node, %key );
    check_colliding_ids($node);
    check_order( $store, $node );
    check_keys($node);
    check_events($node);
};

my $node = Stack::Nginx->start( store => Stack::SQLite->start, workers => 1 );
ctl( $node, @{$_} ) for [qw(user create ann)], [qw(team create sales --creates 5)], [qw(team set-member sales ann editor)], [ 'create', $URL, qw(--owner sales) ];
like ctl( $node, qw(team get sales) )->{out},          qr/links\W+1\b.*ann\s+editor/s, 'shortlinkctl makes and shows a team';
like ctl( $node, qw(key create ann --scope read) )->{out}, qr/scope\W+read/,           'and a key with a scope';
like ctl( $node, qw(team delete sales) )->{err},       qr/has 1 link;/,                'it says that a team has links';
ctl( $node, @{$_} ) for [qw(team edit sales --no-quota)], [qw(team remove-member sales ann)];
is_deeply [ @{ must $node->api( GET => 'teams/sales' ) }{qw(quota members)} ], [ undef, [] ], 'takes a quota and a member away';
ctl( $node, qw(team delete sales --links-to ann) );
like ctl( $node, qw(user list --search AN) )->{out}, qr/\A.*\nann\s.*\s1\s.*\n\z/, 'and hands the links over';

finish;
