use v5.36;
use lib 't/lib';

use Stack qw(finish wait_until);
use Stack::RedisTier;
use Test::More;
use Time::HiRes qw(sleep time);

my $TIMEOUT = 3;
my @servers = map { Stack::Redis->start } 1 .. 4;

sub ring (@members) { return join q{ }, 'shortlink_redis', ( map { $_->address } @members ), "timeout=${TIMEOUT}s;" }
sub codes_on ($server) { return map {m{/(.+)}} split /\n/, $server->cli( KEYS => 'shortlink:*' ) }

my $nginx = Stack::RedisTier->start( redis => ring( @servers[ 0 .. 2 ] ) );
my @codes = $nginx->make_links(400);

ok $nginx->settles(@codes), 'a ring of three serves every link';
my @held = map { [ codes_on($_) ] } @servers[ 0 .. 2 ];
is_deeply [ sort map { @{$_} } @held ], [ sort @codes ], 'each link is on exactly one member';
cmp_ok scalar @{$_}, '>', 80, 'each member has a share' for @held;

$nginx->reload( redis => ring( reverse @servers ) );
my $after = $nginx->sources(@codes);
ok $nginx->settles(@codes), 'a fourth member joins, with the addresses in another order';
my @moved = codes_on( $servers[3] );
is_deeply $after, { store => scalar @moved, redis => @codes - @moved }, 'the only links to move are those on the newcomer';
ok @moved > 55 && @moved < 145, 'and they are about a quarter';

my %moved  = map  { $_ => 1 } @moved;
my @stayed = grep { !$moved{$_} } @codes;

$servers[3]->freeze;
my $started = time;
is_deeply $nginx->sources( $moved[0] ), { store => 1 }, 'a link on a frozen member comes from the store';
cmp_ok time - $started, '>', $TIMEOUT - 0.1, 'after the timeout';
like $nginx->logged('is skipped'), qr/@{[ $servers[3]->address ]} .*timeout/, 'the log names the member and the cause';
my @slow = grep { $started = time; $nginx->sources($_); sleep 0.1; time - $started > $TIMEOUT - 0.5 } @moved[ 0 .. 44 ];
is_deeply \@slow, [], 'no later visit waits for it, not even while it is probed';
is_deeply $nginx->sources(@stayed), { redis => scalar @stayed }, 'the other members keep their links';
ok $nginx->settles(@moved), 'and stand in for it';

$nginx->api( PATCH => "links/$moved[0]", { url => 'https://example.com/edited' } );
$servers[3]->thaw;
$nginx->logged('answers again');
is $nginx->get("/$moved[0]")->{location}, 'https://example.com/edited', 'a member that missed an edit does not bring the old link back';
shift @moved;

$servers[3]->crash;
ok $nginx->settles(@moved), 'the others stand in for a dead member';
$servers[3]->start;
ok wait_until( 'the member to be used', sub { $nginx->sources( $moved[0] ); codes_on( $servers[3] ) } ), 'which is used again once it is back';

$_->crash for @servers;
is_deeply $nginx->sources(@moved), { store => scalar @moved }, 'with every member dead, the store serves';

finish;
