# The recipe of docs/single-sign-on.md, with the real oauth2-proxy and a provider on loopback.
use v5.36;
use lib 't/lib';

use HTTP::Tiny;
use JSON::PP;
use Stack           qw(finish is_problem project_root read_file);
use Stack::Accounts qw(must);
use Stack::Example;
use Stack::OAuth2Proxy;
use Stack::OidcProvider;
use Test::More;

if ( my $why = Stack::OAuth2Proxy->why_missing ) { plan skip_all => $why }

my ( $settings, $conf ) = read_file( project_root() . '/docs/single-sign-on.md' ) =~ /^```toml\n(.*?)^```.*?^```nginx\n(.*?)^```/ms
    or die "the page has no recipe\n";

my $provider = Stack::OidcProvider->start;
my $proxy    = Stack::OAuth2Proxy->new;
my $node     = Stack::Example->start( text => $conf, changes => { '127.0.0.1:4180' => $proxy->address } );
my %own      = ( '127.0.0.1:4180' => $proxy->address, 'https://id.example' => $provider->url(q{}), COOKIE_SECRET => 'c0' x 16 );
$settings =~ s/\Q$_\E/$own{$_}/ or die "the recipe no longer holds $_\n" for keys %own;
$proxy->{conf} = $settings;
$proxy->start;

# A browser is a hash of cookies. Its requests for https://s.example go to the node.
sub send_from ( $browser, $method, $url, %options ) {
    my $cookie = join '; ', map {"$_=$browser->{$_}"} sort keys %{$browser};
    my $path   = $url =~ s{\A(?:https://s[.]example|\Q@{[ $node->url(q{}) ]}\E)}{}r;
    my $reply  = $node->request( $method, $path, %options, headers => { $cookie ? ( cookie => $cookie ) : (), %{ $options{headers} // {} } } );
    for ( map { ref ? @{$_} : $_ } $reply->{headers}{'set-cookie'} // () ) {
        my ( $name, $value ) = /\A([^=]+)=([^;]*)/;
        length $value ? $browser->{$name} = $value : delete $browser->{$name};
    }
    return $reply;
}

# Follows redirects, and signs in at the provider if it asks. Returns the first reply that leads nowhere, or elsewhere.
sub open_as ( $browser, $url, %claims ) {
    for ( 1 .. 10 ) {
        my ($at_provider) = $url =~ m{\A\Q@{[ $provider->url(q{}) ]}\E(/.*)};
        my $reply = $at_provider
            ? $provider->get( "$at_provider&" . HTTP::Tiny->www_form_urlencode( %claims ? { claims => encode_json( { sub => 'id', %claims } ) } : {} ) )
            : send_from( $browser, GET => $url );
        $url = $reply->{location} // return $reply;
        return $reply if $url =~ m{\Ahttps://example[.]com/};
    }
    die "too many redirects\n";
}

sub me ($browser) { return send_from( $browser, GET => '/api/v1/me' ) }

must $node->api( POST => 'teams', { name => 'sales' } );
$node->create( code => 'open', url => 'https://example.com/open' );
$node->create( code => 'plan', url => 'https://example.com/plan', viewers => ['ann@example.com'] );

my ( %ann, %bob, %stranger );
is send_from( \%stranger, GET => '/open' )->{location}, 'https://example.com/open', 'a public link needs no sign-in';
is open_as( \%stranger, '/admin/' )->{json}{page}, 'sign in', 'the dashboard sends a stranger to the provider';
is $node->get( '/api/v1/me', 'x-auth-request-email' => 'ann@example.com', cookie => '_oauth2_proxy=stale' )->{status}, 401,
    "neither a header of the client's nor a stale cookie signs anyone in";

my $page = send_from( \%ann, GET => '/plan?a=1&b=2' );
my ($sign_in) = $page->{content} =~ /<a [^>]*href="([^"]+)"/;
is open_as( \%ann, $sign_in, email => 'Ann@Example.com', groups => [ 'Domain Users', 'sales' ] )->{location}, 'https://example.com/plan',
    "a private link's page leads through the provider to the destination";
is_deeply [ @{ me( \%ann )->{json} }{qw(name admin signed_in_with)} ], [ 'ann@example.com', JSON::PP::false, 'single_sign_on' ], 'and the API knows the user';

my %link = ( body => { url => 'https://example.com/team', owner => 'sales' } );
is send_from( \%ann, POST => '/api/v1/links', %link, headers => { 'sec-fetch-site' => 'same-origin' } )->{json}{owner}, 'sales', 'a group is a team';
is_problem send_from( \%ann, POST => '/api/v1/links', %link, headers => { 'sec-fetch-site' => 'cross-site' } ), 403, 'forbidden', qr/own pages/,
    'another site cannot act as the user';

like open_as( \%bob, '/admin/', email => 'bob@example.com', groups => [qw(staff shortlink-admins)] )->{content}, qr/<div id="app">/,
    'the dashboard opens after the sign-in';
is send_from( \%bob, GET => '/api/v1/users' )->{status}, 200, 'a group makes an admin';
like send_from( \%bob, GET => '/plan' )->{content}, qr/not on its list/, 'who is told that a private link is not for them';
is open_as( {}, '/admin/', email => 'eve@elsewhere.example' )->{status}, 403, 'an address of another domain is turned away';

is open_as( \%bob, '/oauth2/sign_out?rd=/admin/' )->{json}{page}, 'sign in', 'signing out leads back to the provider';
is me( \%bob )->{status}, 401, 'and ends the session';

$proxy->stop;
is send_from( \%ann, GET => '/open' )->{status}, 302, 'without oauth2-proxy, public links go on working';
is $node->api( GET => 'me' )->{status},          200, 'and so do keys';
is send_from( \%ann, GET => '/plan' )->{status}, 401, 'while private links stay shut';

finish;
