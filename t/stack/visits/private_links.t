use v5.36;
use lib 't/lib';

use Stack           qw(each_store finish wait_until);
use Stack::Accounts qw(add_user link_of log_in must statuses);
use Test::More;

# /whoami stands for a single sign-on service, which knows a visitor by a cookie of its own.
my $LOCATIONS = <<'END';
location /     { shortlink; }
location /api/ { shortlink_api; }
location /sso/ {
    auth_request     /session;
    auth_request_set $viewer $upstream_http_x_user;
    shortlink_viewer $viewer;
    shortlink;
}
location = /session { internal; proxy_pass http://127.0.0.1:$server_port/whoami; }
location = /whoami  { add_header X-User $cookie_sso; return 204; }
END

each_store sub ($store) {
    my $node = Stack::Nginx->start( store => $store, locations => $LOCATIONS );
    my ( $alice, $bob, $carol ) = map { add_user( $node, $_ ) } qw(alice bob carol);
    must $node->api( PATCH => 'users/bob', { password => 'password' } );
    my $cookie = log_in( $node, 'bob', 'password' )->{headers}{'set-cookie'} =~ s/;.*//r;
    my $path   = link_of( $node, $alice, url => 'https://example.com/hidden', viewers => [qw(bob dave)], redirect_status => 301 );

    my $seen = $node->get( $path, authorization => "Bearer $bob" );
    is "$seen->{status} $seen->{location} $seen->{headers}{'cache-control'}", '301 https://example.com/hidden no-store',
        'a viewer is known by key, and the redirect is never cached';
    is statuses( $node, $path, cookie => $cookie, 'sec-fetch-site' => 'cross-site' ), 301, 'and by cookie, coming from another site';
    is statuses( $node, "/sso$path", cookie => 'sso=dave' ),                         301, 'and by auth_request, without an account';
    is statuses( $node, "/sso$path", cookie => "sso=erin; $cookie" ),                301, 'any one of them is enough';

    is statuses( $node, $path ),                     401, 'a stranger is refused';
    is statuses( $node, $path, 'x-api-key' => $_ ),  401, 'as is anyone who is not listed' for $carol, $alice, 'admin-secret', 'wrong';
    is statuses( $node, "/sso$path", cookie => $_ ), 401, "as is $_" for 'sso=', 'sso=dav', 'sso=Dave';
    is statuses( $node, $path, cookie => 'sso=dave' ), 401, 'a location without shortlink_viewer trusts no such name';
    unlike $node->get($_)->{content}, qr/hidden|dave/, 'a refusal gives nothing away' for $path, "$path+";

    must $node->api( PATCH => "links$path", { viewers => [qw(bob carol)] } );
    is statuses( $node, "/sso$path", cookie => 'sso=dave' ), 401, 'a viewer who is taken off the list is refused at once';
    my $both_ways = sub ( $name, $key ) { statuses( $node, "/sso$path", cookie => "sso=$name", 'x-api-key' => $key ) };
    must $node->api( PATCH => 'users/bob', { blocked => \1 } );
    is $both_ways->( bob => $bob ), 401, 'as is a blocked one';
    must $node->api( DELETE => 'users/carol' );
    is $both_ways->( carol => $carol ), 401, 'and a deleted one, whoever has the name now';

    return if $store->name eq 'SQLite';
    my ( $private, $public ) = map { link_of( $node, $alice, viewers => $_ ) } [qw(alice dave)], undef;
    is statuses( $node, $private, 'x-api-key' => $alice ), 302, 'a private link and its viewer are cached';
    $node->get($public);
    $store->crash;
    wait_until( 'the outage', sub { $node->get($public)->{result} eq 'stale' } );
    is statuses( $node, "/sso$private", @{$_} ), 503, 'while the store is down, it fails closed' for [ 'x-api-key' => $alice ], [ cookie => 'sso=dave' ];
};

finish;
