use v5.36;
use lib 't/lib';

# A Sentinel that has stood still for two seconds does nothing for thirty.
BEGIN { $ENV{SHORTLINK_PATIENCE} //= 180 }

use Fleet              qw(await_log);
use Stack              qw(finish wait_until);
use Stack::Certificate qw(make_certificate);
use Stack::RedisTier;
use Test::More;

my $tls     = make_certificate('IP:127.0.0.1');
my $master  = Stack::Redis->start( tls => $tls, password => 'secret' );
my $replica = Stack::Redis->start( tls => $tls, password => 'secret', arguments => [ qw(--replicaof 127.0.0.1), $master->port ] );
wait_until( 'the replica', sub { $replica->cli(qw(INFO replication)) =~ /master_link_status:up/ } );

my @watch = (
    'sentinel monitor links 127.0.0.1 ' . $master->port . ' 2',
    'sentinel auth-pass links secret',
    'sentinel down-after-milliseconds links 60000',
    'sentinel failover-timeout links 5000',
);
my @sentinels = map { Stack::Redis->start( tls => $tls, sentinel => \@watch ) } 1 .. 3;
for my $sentinel (@sentinels) {
    wait_until( 'the Sentinels to meet', sub { $sentinel->cli(qw(SENTINEL MASTER links)) =~ /num-slaves\n1\nnum-other-sentinels\n2/ } );
}

sub directive ($name) {
    return join q{ }, 'shortlink_redis', ( map { $_->address } @sentinels ),
        "mode=sentinel master=$name password=secret db=2 timeout=8s ssl_ca=$tls->{ca};";
}

# It is short only while a failover is wanted.
sub set_down_after ($milliseconds) {
    $_->cli( qw(SENTINEL SET links down-after-milliseconds), $milliseconds ) for @sentinels;
    return;
}

# Whether new links end up on that server.
sub fills ( $nginx, $server ) {
    my @codes = $nginx->make_links(5);
    return $nginx->settles(@codes) && $server->cli( qw(-n 2 EXISTS), map {"shortlink:default/$_"} @codes ) == @codes;
}

$sentinels[0]->freeze;
my $nginx = Stack::RedisTier->start( redis => directive('links') );
ok fills( $nginx, $master ), 'the master is found though the first Sentinel is frozen; over TLS, with a password and a database';
$sentinels[0]->thaw;

my @codes = $nginx->make_links(20);
ok $nginx->settles(@codes), 'the master serves links';
$master->crash;
set_down_after(2000);
ok $nginx->settles(@codes),  'every visit is answered rightly through a failover';
ok fills( $nginx, $replica ), 'and new links go to the promoted replica';
like await_log( $nginx, 'is now ' . $replica->address ), qr/\[warn\].*"links"/, 'the log names the new master';
set_down_after(60_000);

push @{ $master->{arguments} }, qw(--replicaof 127.0.0.1), $replica->port;
$master->start;
wait_until( 'the old master to follow', sub { $master->cli(qw(INFO replication)) =~ /master_link_status:up/ } );
wait_until( 'a planned failover',       sub { $sentinels[1]->cli(qw(SENTINEL FAILOVER links)) eq 'OK' } );
wait_until( 'the switch back',          sub { $nginx->error_log =~ /\[warn\].* is now \Q${\ $master->address}\E/ } );
ok fills( $nginx, $master ), 'a planned failover is followed, though the old master still answers';

my $mistaken = Stack::RedisTier->start( redis => directive('typo') );
like await_log( $mistaken, 'knows no master' ), qr/Sentinel .*"typo"/, 'an unknown master name is logged';
is_deeply $mistaken->sources( ( $mistaken->make_links(1) ) x 2 ), { store => 2 }, 'and the store serves';

$_->crash for @sentinels;
await_log( $nginx, 'Sentinel ' . $sentinels[2]->address . ' is skipped' );
ok fills( $nginx, $master ), 'with every Sentinel gone, the last master stays in use';

finish;
