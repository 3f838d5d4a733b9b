# Tries every route of every API with every role and every scope. A new route needs a row in @ROUTES.
use v5.36;
use lib 't/lib';

use Stack              qw(finish);
use Stack::Accounts    qw(add_key must);
use Stack::Environment qw(read_sources);
use Test::More;

my $URL = 'https://example.com/secret';

# The scopes that may call a route.
my %SCOPES = (
    any      => [qw(all links read create)],
    create   => [qw(all links create)],
    read     => [qw(all links read)],
    write    => [qw(all links)],
    inspect  => [qw(all read)],
    accounts => [qw(all)],
);

# What those get who may not. The calls aim at the team `sales`, at its links, or at a user who is none of these.
my @CALLERS = qw(stranger viewer editor manager admin);
my %REFUSED = (
    anyone        => {},
    users         => {},
    viewers       => { stranger => 404 },
    editors       => { stranger => 404, viewer => 403 },
    owner_editors => { stranger => 403, viewer => 403 },    # Where the call names the team as `owner`.
    managers      => { stranger => 404, viewer => 403, editor => 403 },
    team_admins   => { stranger => 404, viewer => 403, editor => 403, manager => 403 },
    admins        => { stranger => 403, viewer => 403, editor => 403, manager => 403 },
);

# For a route that answers 200, and gives these callers an error in their row.
sub as_row (@callers) {
    my $status_of = sub ($reply) { $reply->{success} && $reply->{json}{results}[0]{error} ? 'error' : $reply->{status} };
    return ( status_of => $status_of, refused => { map { $_ => 'error' } @callers } );
}

# A row is: the route, the scopes, who may call it, their status, and then any of
#   body, query  what to send, with the same {placeholders} as the route
#   as           other names for the route's placeholders, from %MAKE
#   refused      in place of what %REFUSED says for these callers
#   status_of    takes the status out of a reply
my $new_link = { url => $URL, owner => 'sales', reuse => \0 };
my $new_hook = { url => '{receiver}', events => ['link.clicked'] };
my @as_item  = ( status_of => sub ($reply) { $reply->{success} ? $reply->{json}{results}[0]{status} // 200 : $reply->{status} } );
my @ROUTES   = (
    [ 'GET v1/openapi.json', any => anyone => 200 ],
    [ 'POST v1/login',       any => anyone => 400, body => {} ],
    [ 'GET v1/me',           any => users  => 200 ],
    [ 'POST v1/logout',      any => users  => 204 ],
    [ 'GET v1/domains',      any => users  => 200 ],

    [ 'POST v1/links',        create => owner_editors => 201, body => $new_link ],
    [ 'POST v1/batch',        create => owner_editors => 200, body => { links => [$new_link] }, @as_item ],
    [ 'POST v1/batch/edit',   write  => editors       => 200, body => { codes => ['{code}'], set => { title => 'New' } }, @as_item ],
    [ 'POST v1/batch/delete', write  => editors       => 200, body => { codes => ['{code}'] }, @as_item ],
    [   'POST v1/batch/shorten', create => owner_editors => 200, as_row(qw(stranger viewer)),
        body => { set => { owner => 'sales' }, links => [ { url => $URL, external_id => '{new}' } ] }
    ],
    [ 'POST v1/batch/clicks',   read   => viewers => 200, body => { short_urls => ['{short_url}'] }, as_row('stranger') ],
    [ 'POST v1/sheets/shorten', create => users         => 200, body => "url\nhttps://example.com/own\n" ],
    [ 'POST v1/sheets/clicks',  read   => users         => 200, body => "short_url\n{short_url}\n" ],
    [ 'POST v1/import',       write  => users         => 200, body => "url\nhttps://example.com/own\n" ],
    ( map { [ "GET v1/$_",             read => users   => 200 ] } qw(links stats export) ),
    ( map { [ "GET v1/$_",             read => viewers => 200, query => 'owner=sales', refused => { stranger => 403 } ] } qw(links stats export) ),
    ( map { [ "GET v1/links/{code}$_", read => viewers => 200 ] } q{}, qw(/stats /clicks /history /qr.svg /qr.png) ),
    [ 'PATCH v1/links/{code}',        write => editors => 200, body => { title => 'New' } ],
    [ 'DELETE v1/links/{code}',       write => editors => 204 ],
    [ 'DELETE v1/links/{code}/stats', write => editors => 204 ],
    [ 'DELETE v1/links/{code}',       write => editors => 204, query => 'erase=true' ],
    [ 'DELETE v1/links/{code}',       write => admins  => 204, query => 'erase=true&free=true' ],
    [ 'POST v1/links/{code}/undelete', write => editors => 200, as => { code => 'deleted' } ],

    [ 'GET v1/users',                     inspect  => admins => 200 ],
    [ 'POST v1/users',                    accounts => admins => 201, body => { name => '{new}' } ],
    [ 'GET v1/users/{name}',              inspect  => admins => 200 ],
    [ 'GET v1/users/{name}',              inspect  => users  => 200, as   => { name => 'self' } ],
    [ 'PATCH v1/users/{name}',            accounts => admins => 200, body => { password => undef } ],
    [ 'PATCH v1/users/{name}',            accounts => users  => 200, body => { password => undef }, as => { name => 'self' } ],
    [ 'DELETE v1/users/{name}',           accounts => admins => 204 ],
    [ 'GET v1/users/{name}/keys',         inspect  => admins => 200 ],
    [ 'POST v1/users/{name}/keys',        accounts => admins => 201 ],
    [ 'POST v1/users/{name}/keys',        accounts => users  => 201, as => { name => 'self' } ],
    [ 'DELETE v1/users/{name}/keys/{id}', accounts => admins => 204, as => { name => 'member', id => 'key' } ],

    [ 'GET v1/teams',                          inspect  => users       => 200 ],
    [ 'POST v1/teams',                         accounts => admins      => 201, body => { name => '{new}' } ],
    [ 'GET v1/teams/{name}',                   inspect  => viewers     => 200, as   => { name => 'sales' } ],
    [ 'PATCH v1/teams/{name}',                 accounts => team_admins => 200, as   => { name => 'sales' }, body => { quota => undef } ],
    [ 'DELETE v1/teams/{name}',                accounts => team_admins => 204, as   => { name => 'team' } ],
    [ 'PUT v1/teams/{name}/members/{user}',    accounts => managers    => 200, as   => { name => 'sales', user => 'member' }, body => { role => 'viewer' } ],
    [ 'DELETE v1/teams/{name}/members/{user}', accounts => managers    => 204, as   => { name => 'sales', user => 'member' } ],

    ( map { [ "GET v1/$_", inspect => admins => 200 ] } qw(blocks events node nodes) ),
    [ 'POST v1/blocks',        accounts => admins => 201, body => { domain => '{new}.example' } ],
    [ 'POST v1/blocks/batch',  accounts => admins => 200, body => { blocks => [ { domain => '{new}.example' } ] } ],
    [ 'DELETE v1/blocks/{id}', accounts => admins => 204, as   => { id => 'block' } ],
    [ 'DELETE v1/nodes/{id}',  accounts => admins => 404, as   => { id => 'new' } ],
    [ 'POST v1/backup',        accounts => admins => 200 ],
    [ 'POST v1/restore',       accounts => admins => 400, body => 'no backup' ],
    [ 'POST v1/sync',          write    => admins => 200, body => { timeout => 30 } ],

    [ 'GET v1/webhooks',  accounts => admins => 200 ],
    [ 'POST v1/webhooks', accounts => admins => 201, body => $new_hook ],
    ( map { [ "GET v1/webhooks/{id}$_", accounts => admins => 200, as => { id => 'hook' } ] } q{}, '/deliveries' ),
    [ 'PATCH v1/webhooks/{id}',      accounts => admins => 200, as => { id => 'hook' }, body => $new_hook ],
    [ 'POST v1/webhooks/{id}/retry', accounts => admins => 200, as => { id => 'hook' } ],
    [ 'DELETE v1/webhooks/{id}',     accounts => admins => 204, as => { id => 'hook' } ],

    [ 'POST create', create => owner_editors => 200, body => $new_link ],

    [ 'GET yourls shorturl', create => users => 200, query => 'url=https://example.com/{new}' ],
    [ 'GET yourls version',  any    => users => 200 ],
    ( map { [ "GET yourls $_", read => viewers => 200, query => 'shorturl={code}' ] } qw(expand url-stats) ),
    ( map { [ "GET yourls $_", read => users   => 200, query => 'filter=last&limit=5' ] } qw(stats db-stats) ),

    [ 'GET shlink health',             any    => anyone => 200 ],
    [ 'GET shlink domains',            any    => users  => 200 ],
    [ 'POST shlink short-urls',        create => users  => 200, body  => { longUrl => 'https://example.com/own' } ],
    [ 'GET shlink short-urls/shorten', create => users  => 200, query => 'apiKey={api_key}&longUrl=https://example.com/own' ],
    ( map { [ "GET shlink $_", read => users   => 200 ] } qw(short-urls tags tags/stats visits) ),
    ( map { [ "GET shlink $_", read => viewers => 200 ] } qw(short-urls/{code} short-urls/{code}/visits) ),
    ( map { [ "$_ shlink short-urls/{code}", write => editors => 200, body => { title => 'New' } ] } qw(PATCH PUT) ),
    [ 'DELETE shlink short-urls/{code}', write => editors => 204 ],
    [ 'PUT shlink tags',                 write => editors => 204, body  => { oldName => '{tag}', newName => '{new}' }, refused => { viewer => 404 } ],
    [ 'DELETE shlink tags',              write => users   => 204, query => 'tags[]=none' ],
    [ 'GET shlink tags/{tag}/visits',    read  => viewers => 200 ],
    ( map { [ "GET shlink $_", read => users => 200 ] } qw(visits/non-orphan domains/{domain}/visits) ),
    ( map { [ "GET shlink $_", read => users => 501 ] } qw(visits/orphan mercure-info short-urls/{code}/redirect-rules) ),
    [ 'DELETE shlink short-urls/{code}/visits', write => editors => 200 ],
    [ 'DELETE shlink visits/orphan',            write => users   => 501 ],
    ( map { [ $_, write => users => 501 ] } 'PATCH shlink domains/redirects', 'POST shlink short-urls/{code}/redirect-rules' ),
);

my $node = Stack::Nginx->start( store => Stack::SQLite->start, workers => 1, http => 'shortlink_clicks log;', locations => <<'END' );
location /           { shortlink; }
location = /receiver { return 204; }
location /api/       { shortlink_api; }
location = /create   { shortlink_create; }
location = /yourls   { shortlink_api yourls; }
location /rest/      { shortlink_api shlink; }
END

sub as_admin (@request) { return must $node->api(@request) }

my ( $made, %key ) = (0);
sub new_name () { return 'made' . ++$made }

sub add_team ($name) {
    as_admin( POST => 'teams', { name => $name } );
    as_admin( PUT  => "teams/$name/members/a_$_", { role => $_ } ) for qw(viewer editor manager);
    return $name;
}

sub deleted_link () {
    my $code = $node->create( %{$new_link} )->{code};
    as_admin( DELETE => "links/$code", undef, key => $key{'editor, all'} );
    return $code;
}

# What a placeholder stands for. Each is made anew once a call may have changed it.
my %MAKE = (
    new    => \&new_name,
    sales  => sub {'sales'},
    domain => sub {'DEFAULT'},
    code   => sub { $node->create( %{$new_link} )->{code} },
    short_url => sub { $node->create( %{$new_link} )->{short_url} },
    deleted => \&deleted_link,
    tag    => sub { $node->create( %{$new_link}, tags => [ new_name() ] )->{tags}[0] },
    name   => sub { as_admin( POST => 'users', { name => new_name() } )->{name} },
    team   => sub { add_team( new_name() ) },
    member => sub { as_admin( PUT => 'teams/sales/members/colleague', { role => 'viewer' } )->{name} },
    key    => sub { add_key( $node, 'colleague' )->{id} },
    hook   => sub { as_admin( POST => 'webhooks', { %{$new_hook}, url => $node->url('/receiver') } )->{id} },
    receiver => sub { $node->url('/receiver') },
    block  => sub { as_admin( POST => 'blocks', { domain => new_name() . '.example' } )->{id} },
);

sub filled ( $value, $fill ) {
    return { map { $_ => filled( $value->{$_}, $fill ) } keys %{$value} } if ref $value eq 'HASH';
    return [ map { filled( $_, $fill ) } @{$value} ]                      if ref $value eq 'ARRAY';
    return ref $value || ( $value // q{} ) !~ /[{]/ ? $value : $value =~ s/[{](\w+)[}]/$fill->($1)/ger;
}

sub send_call ( $route, $options, $key, $fill ) {
    my ( $method, $api, $rest ) = split q{ }, $route;
    my %path = ( create => '/create?', shlink => '/rest/v3/' . ( $rest // q{} ) . q{?}, yourls => '/yourls?format=json&signature={api_key}&action=' . ( $rest // q{} ) . q{&} );
    my $path = ( $path{$api} // "/api/$api?" ) . ( $options->{query} // q{} );
    return $node->request( $method, filled( $path, $fill ), body => filled( $options->{body}, $fill ), headers => { $key ? ( 'x-api-key' => $key ) : () } );
}

as_admin( POST => 'users', { name => "a_$_", admin => \( $_ eq 'admin' ? 1 : 0 ) } ) for @CALLERS;
as_admin( POST => 'users', { name => 'colleague' } );
add_team('sales');
for my $caller (@CALLERS) {
    $key{"$caller, $_"} = add_key( $node, "a_$caller", scope => $_ )->{key} for @{ $SCOPES{any} };
}

for my $row (@ROUTES) {
    my ( $route, $scopes, $who, $status, %options ) = @{$row};
    my %refused = ( %{ $REFUSED{$who} }, %{ $options{refused} // {} } );
    my %is_within = map { $_ => 1 } @{ $SCOPES{$scopes} };
    my ( %got, %expected, %things, @leaks );
    for my $attempt ( 'nobody', sort keys %key ) {
        my ( $caller, $scope ) = split /, /, $attempt;
        my %own  = ( self => "a_$caller", api_key => $key{$attempt} // q{} );
        my $fill = sub ($placeholder) {
            my $thing = $options{as}{$placeholder} // $placeholder;
            return $own{$thing} // ( $thing eq 'new' ? new_name() : ( $things{$thing} //= $MAKE{$thing}->() ) );
        };
        my $reply = send_call( $route, \%options, $key{$attempt}, $fill );
        $got{$attempt} = $options{status_of} ? $options{status_of}->($reply) : $reply->{status};
        $expected{$attempt}
            = $who eq 'anyone'                               ? $status
            : !$scope                                        ? ( $route =~ /yourls/ ? 403 : 401 )
            : !$is_within{$scope}                       ? 403
            :                                                  $refused{$caller} // $status;
        push @leaks, $attempt if $caller eq 'stranger' && $who ne 'anyone' && ( $reply->{content} // q{} ) =~ /secret|colleague/;
        %things = () if $got{$attempt} =~ /^2/ && $route !~ /^GET/;
    }
    is_deeply [ \%got, \@leaks ], [ \%expected, [] ], "$route is for $who, with the scopes @{ $SCOPES{$scopes} }";
}

# YOURLS has one URL, whose actions stand for routes.
my $sources = read_sources(qr/[.]cpp\z/);
my @served  = map {"GET yourls $_"} $sources =~ /\bAction\{\s*"([\w-]+)"/g;
while ( $sources =~ /\bRoute\{\s*"(\w+)",\s*"([^"]*)",(?!\s*Needs::nothing, run_action)/g ) {
    my ( $method, $pattern ) = ( $1, $2 );
    push @served, join q{ }, $method, $pattern =~ /^v1/ ? $pattern : $pattern ? "shlink $pattern" : 'create';
}
my %tried = map { $_->[0] => 1 } @ROUTES;
is_deeply [ sort keys %tried ], [ sort @served ], 'the table has every route, and no other'
    or diag 'missing: ', join ', ', grep { !$tried{$_} } @served;

finish;
