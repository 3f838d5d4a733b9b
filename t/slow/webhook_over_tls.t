# A webhook's receiver behind https, with a certificate from one of the system's authorities.
use v5.36;
use lib 't/lib';

use Stack              qw(eventually_is eventually_like finish);
use Stack::Accounts    qw(must);
use Stack::Certificate qw(make_certificate);
use Stack::Receiver;
use Stack::Trusting;
use Test::More;

my $tls      = make_certificate('IP:127.0.0.1');
my $receiver = Stack::Receiver->start;
my $door     = Stack::Nginx->start( plain => 1, quiet => 1, workers => 1, listen => 'ssl',
    server    => "ssl_certificate $tls->{cert}; ssl_certificate_key $tls->{key};",
    locations => 'location / { proxy_pass ' . $receiver->url(q{/}) . '; }' );
my $node = Stack::Trusting->start( store => Stack::SQLite->start, workers => 1, authority => $tls->{ca} );

my ( $right, $wrong ) = map { must $node->api( POST => 'webhooks', { url => "https://$_:" . $door->port . '/hook' } ) } qw(127.0.0.1 localhost);
$receiver->answer( '/hook', secret => $right->{secret} );
$node->create( code => $_ ) for qw(one two);

eventually_is sub { join q{ }, map { $_->{is_signed} && $_->{message}{data}{code} } $receiver->requests('/hook') }, 'one two', 'messages arrive over https';
eventually_like sub { must( $node->api( GET => "webhooks/$wrong->{id}" ) )->{last_result}{error} }, qr/certificate/, 'but not under a name that the certificate lacks';

finish;
