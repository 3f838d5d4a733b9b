use v5.36;
use lib 't/lib';

use Stack           qw(eventually_is finish in_parallel tally);
use Stack::Accounts qw(burst $BEHIND_PROXY);
use Test::More;

# A late poll would send a burst to the store, where the burst may outlast its second.
my $http = "$BEHIND_PROXY shortlink_poll_interval 1h;";
my $node = Stack::Nginx->start( store => Stack::SQLite->start, http => $http, server => 'shortlink_limit rate=20r/h;', locations => <<'END' );
location /a/     { shortlink; }
location /b/     { shortlink; }
location /own/   { shortlink; shortlink_limit rate=20r/h; }
location /ban/   { shortlink; shortlink_limit rate=2r/d ban=2s; }
location /two/   { shortlink; shortlink_limit rate=5r/d; shortlink_limit rate=2r/s; }
location /api/   { shortlink_api; shortlink_limit off; }
END
$node->create( code => 'x' );
my $get = sub ( $path, $address ) { $node->get( $path, 'x-forwarded-for' => $address )->{status} };

is_deeply tally( in_parallel( 6, sub ($n) { map { $get->( $_, '192.0.2.1' ) } qw(/a/x /b/x) x 3 } ) ), { 302 => 20, 429 => 16 },
    'workers and locations that inherit a limit share its count';
is $get->( '/own/x', '192.0.2.1' ),      302, 'an equal directive elsewhere counts apart';
is $get->( '/a/x', '192.0.2.2' ),        302, 'as does another address';
is $get->( '/a/x', '::ffff:192.0.2.1' ), 429, 'but not the same one in the form of IPv6';
$node->reload;
is $get->( '/a/x', '192.0.2.1' ), 429, 'counts outlive a reload';

$get->( '/a/unknown', "2001:db8::$_" ) for 1 .. 20;
is_deeply [ map { $get->( '/a/x', $_ ) } '2001:db8::ffff', '2001:db8:0:1::1' ], [ 429, 302 ], 'IPv6 clients count by /64, and misses count too';

my $burst = sub ( $path, $count ) { join q{ }, map { $_->{status} } burst( $node, '127.0.0.2', $path, $count ) };
is $burst->( '/ban/x', 4 ), '302 302 403 403', 'going over a limit with a ban is 403';
eventually_is sub { $burst->( '/ban/x', 1 ) }, 302, 'the ban ends, however often the client asks';

is $burst->( '/two/x', 10 ), '302 302' . ' 429' x 8, 'of two limits, the tighter one refuses';
eventually_is sub { $burst->( '/two/x', 1 ) }, 302, 'and what it refuses does not use up the other';

finish;
