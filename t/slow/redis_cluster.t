use v5.36;
use lib 't/lib';

# On a busy machine, a failover may take several elections.
BEGIN { $ENV{SHORTLINK_PATIENCE} //= 180 }

use Fleet              qw(await_log);
use List::Util         qw(sum0);
use Stack              qw(finish free_port in_background wait_until);
use Stack::Certificate qw(make_certificate);
use Stack::RedisTier;
use Test::More;

my $tls = make_certificate('IP:127.0.0.1');
my @user = qw(--user links on >secret ~shortlink:* +get +set +del +asking +cluster|slots);
my ( $replica, $newcomer, @masters ) = map { Stack::Redis->start( cluster => 1, tls => $tls, arguments => [ @user, qw(--cluster-node-timeout 15000) ] ) } 1 .. 5;
Stack::Redis->form_cluster( \@masters, $replica, $newcomer );
$replica->cli( qw(CLUSTER REPLICATE), $masters[0]->cluster_id );

sub errors ( $kind, @servers ) { return sum0 map { $_->cli(qw(INFO errorstats)) =~ /errorstat_$kind:count=(\d+)/ } @servers }

# These two steps move a slot to the newcomer.
sub move_keys ( $source, $slot ) {
    $newcomer->cli( qw(CLUSTER SETSLOT), $slot, IMPORTING => $source->cluster_id );
    $source->cli( qw(CLUSTER SETSLOT), $slot, MIGRATING => $newcomer->cluster_id );
    $source->cli( qw(MIGRATE 127.0.0.1), $newcomer->port, $_, 0, 30_000 ) for split /\n/, $source->cli( qw(CLUSTER GETKEYSINSLOT), $slot, 100 );
    return;
}

sub finish_move ( $source, $slot ) {
    $_->cli( qw(CLUSTER SETSLOT), $slot, NODE => $newcomer->cluster_id ) for $newcomer, $source;
    return;
}

my $access = "user=links password=secret timeout=8s ssl_ca=$tls->{ca}";
my $nginx  = Stack::RedisTier->start( redis => 'shortlink_redis 127.0.0.1:' . free_port() . q{ } . $masters[0]->address . " mode=cluster $access;" );
my @codes  = $nginx->make_links(60);

ok $nginx->settles(@codes), 'one live seed is enough; over TLS, as a user with the documented rights';
ok scalar $_->codes,     'each master holds links' for @masters;
my $redirected = errors( MOVED => @masters );
$nginx->sources(@codes);
is errors( MOVED => @masters ), $redirected, 'commands go straight to the right master';

subtest 'a slot that migrates' => sub {
    my $source = $masters[1];
    my ($code) = $source->codes;
    my $key    = "shortlink:default/$code";
    my $slot   = $source->cli( qw(CLUSTER KEYSLOT), $key );
    move_keys( $source, $slot );

    is_deeply $nginx->sources( $code, $code ), { redis => 2 }, 'ASK leads to the link, on a server that was not known';
    is errors( ASK => $source ), 2, 'and does not change the map';
    $nginx->api( PATCH => "links/$code", { title => 'Edited' } );
    ok $nginx->settles($code), 'writes follow ASK too';

    finish_move( $source, $slot );
    my $before = errors( MOVED => $source );
    is_deeply $nginx->sources( ($code) x 10 ), { redis => 10 }, 'MOVED leads to the link';
    cmp_ok errors( MOVED => $source ) - $before, '<', 10, 'and does change the map';
};

subtest resharding => sub {
    my $source = $masters[2];
    my @slots  = map { $source->cli( qw(CLUSTER KEYSLOT), "shortlink:default/$_" ) } $source->codes;
    my $mover  = in_background sub {
        for my $slot (@slots) {
            move_keys( $source, $slot );
            finish_move( $source, $slot );
        }
        return;
    };
    my %seen;
    wait_until( 'the slots to move', sub { %seen = ( %seen, %{ $nginx->sources(@codes) } ); !$source->codes } );
    $mover->();
    is_deeply [ keys %seen ], ['redis'], 'Redis serves every visit while slots move';
    is_deeply $nginx->sources(@codes), { redis => scalar @codes }, 'and afterwards';
};

subtest 'a lost master, which was the only live seed' => sub {
    wait_until( 'the replica', sub { $replica->cli(qw(INFO replication)) =~ /master_link_status:up/ } );
    $_->cli(qw(CONFIG SET cluster-node-timeout 3000)) for $replica, $newcomer, @masters;
    $masters[0]->freeze;
    ok $nginx->settles(@codes), 'every visit is answered rightly until Redis serves them all again';
    like $replica->cli('ROLE'), qr/\Amaster/, 'from the promoted replica';
    ok $nginx->settles( $nginx->make_links(20) ), 'which takes new links too';
};

my $mistaken = Stack::RedisTier->start( redis => $masters[1]->directive($access) );
my @others   = $mistaken->make_links(20);
ok !$mistaken->sources(@others)->{wrong}, 'a cluster that is taken for a single server does no harm';
like await_log( $mistaken, 'MOVED' ), qr/add mode=cluster/, 'and the log gives the mend';

finish;
