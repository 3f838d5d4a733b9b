use v5.36;
use lib 't/lib';

use Fleet         qw(await_log);
use Stack         qw(eventually finish wait_until);
use Stack::Clicks qw(metric);
use Stack::RedisTier;
use Test::More;
use Time::HiRes   qw(time);

my $TIMEOUT = 8;
my @servers = map { Stack::Redis->start } 1 .. 4;

sub ring (@members) { return join q{ }, 'shortlink_redis', ( map { $_->address } @members ), "timeout=${TIMEOUT}s;" }

my $nginx = Stack::RedisTier->start( redis => ring( @servers[ 0 .. 2 ] ) );
my @codes = $nginx->make_links(400);

sub redis_errors () { return metric( $nginx, 'backend_errors_total', backend => 'redis' ) }

ok $nginx->settles(@codes), 'a ring of three serves every link';
my @held = map { [ $_->codes ] } @servers[ 0 .. 2 ];
is_deeply [ sort map { @{$_} } @held ], [ sort @codes ], 'each link is on exactly one member';
cmp_ok scalar @{$_}, '>', 80, 'each member has a share' for @held;

$nginx->reload( redis => ring( reverse @servers ) );
my $after = $nginx->sources(@codes);
ok $nginx->settles(@codes), 'a fourth member joins, with the addresses in another order';
my @moved = $servers[3]->codes;
is_deeply $after, { store => scalar @moved, redis => @codes - @moved }, 'the only links to move are those on the newcomer';
ok @moved > 55 && @moved < 145, 'and they are about a quarter';

my %moved  = map  { $_ => 1 } @moved;
my @stayed = grep { !$moved{$_} } @codes;

$servers[3]->freeze;
my $started = time;
is_deeply $nginx->sources( $moved[0] ), { store => 1 }, 'a link on a frozen member comes from the store';
cmp_ok time - $started, '>', $TIMEOUT - 0.1, 'but not before the timeout';
like await_log( $nginx, 'is skipped' ), qr/@{[ $servers[3]->address ]} .*timeout/, 'the log names the member and the cause';
ok $nginx->settles(@moved), 'the other members stand in for it';

# Each probe that times out counts as an error. A visit that waited for one would be answered by the store.
my $errors = redis_errors();
my %tiers;
wait_until( 'two probes', sub { %tiers = ( %tiers, %{ $nginx->sources( $moved[1] ) } ); redis_errors() >= $errors + 2 } );
is_deeply [ keys %tiers ], ['redis'], 'no later visit waits for it, not even while it is probed';
is_deeply $nginx->sources(@stayed), { redis => scalar @stayed }, 'the other members keep their links';

$nginx->api( PATCH => "links/$moved[0]", { url => 'https://example.com/edited' } );
$servers[3]->thaw;
await_log( $nginx, 'answers again' );
is $nginx->get("/$moved[0]")->{location}, 'https://example.com/edited', 'a member that missed an edit does not bring the old link back';
shift @moved;

$servers[3]->crash;
ok $nginx->settles(@moved), 'the others stand in for a dead member';
$servers[3]->start;
eventually sub { $nginx->sources( $moved[0] ); $servers[3]->codes }, 'which is used again once it is back';

$_->crash for @servers;
is_deeply $nginx->sources(@moved), { store => scalar @moved }, 'with every member dead, the store serves';

finish;
