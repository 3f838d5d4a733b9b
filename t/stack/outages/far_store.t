# A link that is cached never waits for the store. The proxy keeps replies back, so a visit that waited would hang.
use v5.36;
use lib 't/lib';

use Edges           qw(must_sync);
use Fleet           qw(await_destination edit_link make_link started_node);
use Stack           qw(eventually_is finish tally wait_until);
use Stack::Accounts qw(add_user must);
use Stack::Proxy;
use Test::More;

my $store = Stack::MariaDB->start( lean => 1, patient => 1 );
my $near  = started_node( store => $store, workers => 1 );
make_link( $near, 'link' );
must $near->api( POST => 'blocks', { ip => '127.0.0.9' } );

my $proxy = Stack::Proxy->start( to => $store );
my $far   = started_node( store => $proxy->directive('timeout=60s') );
$far->get('/link');

sub visit (%options) {
    my $reply = $far->request( GET => '/link', timeout => 10, %options );
    return "$reply->{status} " . ( $reply->{source} // q{-} );
}

sub visits () { return tally( map { visit() } 1 .. 8 ) }

$proxy->hold('shortlink_');
$proxy->await_held;
$far->reload;
is_deeply visits(), { '302 memory' => 8 }, 'new workers serve cached links before they have heard from the store';
like visit( from => '127.0.0.9' ), qr/\A403/, 'and enforce the blocks';
$proxy->release;

for ( [ 'key', sub { add_user( $near, 'alice' ) } ], [ 'block', sub { must $near->api( POST => 'blocks', { ip => '127.0.0.8' } ) } ] ) {
    my ( $what, $change ) = @{$_};
    edit_link( $near, 'link', $what );
    must_sync($near);
    await_destination( $far, 'link', $what );
    $proxy->hold('FROM shortlink_blocks');
    $change->();
    $proxy->await_held;
    is_deeply visits(), { '302 memory' => 8 }, "a cached link does not wait while the node reads up on a new $what";
    $proxy->release;
}
eventually_is sub { substr visit( from => '127.0.0.8' ), 0, 3 }, 403, 'which counts once it has arrived';

# Each poll now takes longer than the node stays current.
$near->stop;
$proxy->set_delay(1.2);
my @visits;
for my $poll ( 1, 2 ) {
    my $selects = $store->status('Com_select');
    wait_until( 'a poll', sub { push @visits, visit(); $store->status('Com_select') > $selects + 1 } );
}
is_deeply [ keys %{ tally(@visits) } ], ['302 memory'], 'nor does it wait for a store that answers slowly';

finish;
