use v5.36;
use lib 't/lib';

use Stack           qw(finish project_root read_file wait_until);
use Stack::Accounts qw(add_key add_user link_of must statuses);
use Test::More;

my ( $least, $for_viewers ) = read_file( project_root() . '/docs/security.md' ) =~ /^```sql\n(.*?);\n```/gms;

my $store  = Stack::MariaDB->start;
my $centre = Stack::Nginx->start( store => $store, workers => 1 );
my $alice  = add_user( $centre, 'alice' );
my $key    = add_key( $centre, 'alice', quota => { redirects => 2 } )->{key};
my $as_edge = sub () {
    return Stack::Nginx->start(
        store   => $store->directive('migrate=off') =~ s/user=shortlink/user=edge/r,
        http    => 'shortlink_purge expired=off; shortlink_clicks log;',
        workers => 1
    );
};
$store->sql("CREATE USER edge IDENTIFIED BY 'secret'; $least");
my $edge = $as_edge->();

my ( $plain, $metered, $once ) = ( link_of( $centre, $alice ), link_of( $centre, $key ), link_of( $centre, $alice, max_clicks => 1 ) );
is $edge->get($plain)->{status}, 302, 'an edge with the documented rights redirects';
is_deeply [ map { $edge->get($once)->{status} } 1, 2 ], [ 302, 410 ], 'keeps to max_clicks';
ok wait_until( 'the click', sub { must( $centre->api( GET => "links$plain" ) )->{clicks} } ), 'stores its clicks';
ok wait_until( 'the quota', sub { $edge->get($metered)->{status} == 429 } ),                  'enforces quotas';
my $block = must $centre->api( POST => 'blocks', { domain => 'example.com' } );
ok wait_until( 'the block', sub { $edge->get($plain)->{status} == 403 } ), 'and blocks';
must $centre->api( DELETE => "blocks/$block->{id}" );
unlike $edge->error_log, qr/denied/, 'and is denied nothing on the way';

is $edge->api( PATCH => "links$plain", { url => 'https://example.org/' } )->{status}, 500, 'it cannot change a link';
is $edge->api( GET => 'users' )->{status},                                            500, 'or read the users';
$edge->stop;

$store->sql($for_viewers);
$edge = $as_edge->();
is statuses( $edge, link_of( $centre, $alice, viewers => ['alice'] ), 'x-api-key' => $alice ), 302, 'with two more grants, it knows viewers by key';

finish;
