use v5.36;
use lib 't/lib';

use Fleet              qw(await_log);
use Stack              qw(finish scratch_folder wait_until);
use Stack::Certificate qw(make_certificate);
use Stack::RedisTier;
use Test::More;

sub serves ( $directive, $title ) {
    my $nginx = Stack::RedisTier->start( redis => $directive );
    ok $nginx->settles( $nginx->make_links(3) ), $title;
    return $nginx;
}

sub is_skipped ( $directive, $cause, $title ) {
    my $nginx = Stack::RedisTier->start( redis => $directive );
    like await_log( $nginx, 'is skipped' ), $cause, "$title: the log gives the cause";
    is_deeply $nginx->sources( ( $nginx->make_links(1) ) x 3 ), { store => 3 }, "$title: the store serves";
    return;
}

my $socket = scratch_folder() . '/redis.sock';
my $redis  = Stack::Redis->start(
    password  => 'master key',
    arguments => [ '--unixsocket', $socket, qw(--user links on >secret ~edge:* +get +set +del +select) ]
);

serves $redis->directive('user=links password=secret db=3 prefix=edge: timeout=10s'), 'a user with the documented rights is enough';
is_deeply [ map { $redis->cli( '-n', $_, 'DBSIZE' ) } 0, 3 ], [ 0, 3 ], 'the keys are in the chosen database';
my $nginx = serves qq{shortlink_redis unix:$socket "password=master key" timeout=10s;}, 'a plain password works, on a Unix socket';
$redis->cli(qw(CLIENT KILL TYPE normal));
ok $nginx->settles( $nginx->make_links(3) ), 'a connection that the server closes is opened again';

is_skipped $redis->directive('timeout=10s'),                             qr/NOAUTH/,       'no password';
is_skipped $redis->directive('user=links password=wrong timeout=10s'),   qr/WRONGPASS/,    'a wrong password';
is_skipped $redis->directive('user=links password=secret timeout=10s'),  qr/NOPERM/,       'a prefix that the user may not read';
is_skipped $redis->directive('"password=master key" db=99 timeout=10s'), qr/out of range/, 'a database that does not exist';

my ( $by_address, $by_name ) = map { make_certificate($_) } qw(IP:127.0.0.1 DNS:localhost);
my ( $addressed, $named ) = map { Stack::Redis->start( tls => $_, password => 'secret', arguments => [qw(--bind 127.0.0.1 -::1)] ) } $by_address, $by_name;

sub over_tls ( $host, $server, $tls ) { return "shortlink_redis $host:@{[ $server->port ]} password=secret timeout=10s ssl_ca=$tls->{ca};" }

is_skipped over_tls( '127.0.0.1', $addressed, $by_name ), qr/certificate is refused: (?:unable|self|certificate sig)/, 'another authority';
is_skipped over_tls( '127.0.0.1', $named,     $by_name ), qr/certificate is refused: IP address mismatch/, 'a certificate for another address';
is_skipped over_tls( 'localhost', $addressed, $by_address ), qr/certificate is refused: hostname mismatch/, 'a certificate for another name';
like $_->cli(qw(INFO commandstats)), qr/cmdstat_auth:calls=1,/, 'the password never went to a server that was refused' for $addressed, $named;
is_skipped $named->directive('password=secret timeout=10s'), qr/closed|send/, 'plain text to a TLS port';
is_skipped $redis->directive("timeout=200ms ssl_ca=$by_address->{ca}"), qr/timeout|TLS|closed/, 'TLS to a plain port';

serves over_tls( 'localhost', $named, $by_name ), 'TLS works with a host name';
$nginx = serves over_tls( '127.0.0.1', $addressed, $by_address ), 'and with an IP address';
$addressed->stop;
$addressed->start;
ok $nginx->settles( $nginx->make_links(3) ), 'and after the server restarts';

my $demanding = Stack::Redis->start( tls => $by_address, password => 'secret', arguments => [qw(--tls-auth-clients yes)] );

sub as_client ( $cert, $key ) { return over_tls( '127.0.0.1', $demanding, $by_address ) =~ s/;/ ssl_cert=$cert ssl_key=$key;/r }

is_skipped over_tls( '127.0.0.1', $demanding, $by_address ), qr/certificate required|closed|send|receive/, 'no client certificate';
is_skipped as_client( @{$by_name}{qw(cert key)} ), qr/TLS failed|closed|send|receive/, 'a client certificate from another authority';
serves as_client( @{$by_address}{qw(cert key)} ), 'a client certificate is presented';

my $sentinel = Stack::Redis->start( sentinel => [ 'sentinel monitor links 127.0.0.1 ' . $redis->port . ' 1', 'requirepass watchword' ] );
my $watched  = 'mode=sentinel master=links "password=master key" timeout=10s';
serves $sentinel->directive("$watched sentinel_password=watchword"),                       'Sentinels may have a password of their own';
serves $sentinel->directive("$watched sentinel_user=default sentinel_password=watchword"), 'and a user';
is_skipped $sentinel->directive("$watched sentinel_password=wrong"), qr/Sentinel .*WRONGPASS/, q{a wrong Sentinel's password};

for my $case (
    [ as_client( $by_address->{cert}, $by_name->{key} ),    qr/the key does not belong to the certificate/ ],
    [ as_client( $by_address->{key},  $by_address->{key} ), qr/the certificate is not usable PEM/ ],
    [ $redis->directive("ssl_ca=$by_name->{ca} ssl_cert=$by_name->{cert}"),  qr/needs ssl_key=/ ],
    [ $redis->directive("ssl_cert=$by_name->{cert} ssl_key=$by_name->{key}"), qr/needs ssl_ca=/ ],
    [ $redis->directive('sentinel_password=x'),                               qr/add mode=sentinel/ ],
    [ $redis->directive("$watched sentinel_user=x"),                          qr/add sentinel_password=/ ],
    )
{
    my ( $directive, $cause ) = @{$case};
    like( Stack::Nginx->new( store => Stack::SQLite->start, redis => $directive )->test_configuration, $cause, "nginx -t says $cause" );
}

$nginx->reload( server => 'shortlink_cache_bypass 1; shortlink_url_max_length 60000; large_client_header_buffers 4 64k;' );
my $long = $nginx->create( url => 'https://example.com/' . 'x' x 50_000 );
my $head = wait_until( 'Redis to serve it',
    sub { $nginx->run_client( qw(curl -s --noproxy * -D -), $nginx->url("/$long->{code}") ) =~ /(.*X-Source: redis.*)/s && $1 } );
ok index( $head, "Location: $long->{url}\r\n" ) > 0, 'a value that spans several TLS records arrives whole';

finish;
