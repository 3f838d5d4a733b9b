# What one user's searches and exports cost another user, and what a far store costs a cached link.
use v5.36;

use Bench           qw(median report scaled start_node);
use Carp            qw(croak);
use Greed           qw(give_links peak_megabytes search_and_export);
use List::Util      qw(max);
use Stack           qw(repeat_during wait_until);
use Stack::Accounts qw(add_key add_user link_of);
use Stack::Proxy;
use Time::HiRes qw(sleep time);

my $LINKS = scaled(99_000);

sub milliseconds_of ($code) {
    my $start = time;
    $code->();
    return ( time - $start ) * 1000;
}

# Times $step, fifty times a second, until $event returns.
sub times_during ( $step, $event ) {
    return repeat_during( 1, sub ($) { sleep 0.02; milliseconds_of($step) }, sub { sleep 0.1; $event->() } );
}

for my $kind (qw(SQLite MariaDB)) {
    my $store = "Stack::$kind"->start;
    my $node  = start_node( store => $store );
    my ( $greedy, $modest ) = map { add_user( $node, $_ ) } qw(greedy modest);
    give_links( $store, 'greedy', 1, $LINKS );

    my @statuses;
    my @times = times_during( sub { link_of( $node, $modest ) }, sub { @statuses = search_and_export( $node, $greedy )->() } );
    croak "some calls failed: @statuses" if grep { $_ ne '200' } @statuses;
    report( "$kind: a create beside 60 searches and 12 exports of $LINKS links", 'median %.1f ms, longest %.1f ms', median(@times), max(@times) );
    report( "$kind: the worker's memory meanwhile", '%.0f MB', peak_megabytes($node) );

    give_links( $store, 'greedy', $LINKS + 1, 101_000 );
    report( "$kind: refusing an export that is too large", '%.0f ms',
        milliseconds_of( sub { $node->api( GET => 'export' )->{status} == 413 or croak 'the export was not refused' } ) );
    $node->stop;
}

my $store = Stack::MariaDB->start;
my $near  = start_node( store => $store );
my $path  = link_of( $near, add_user( $near, 'alice' ) );
my $proxy = Stack::Proxy->start( to => $store, delay => 0.15 );
my $far   = start_node( store => $proxy, workers => 2 );
my $visit = sub { $far->get($path)->{status} == 302 };
wait_until( 'the link to be cached', $visit );
for ( [ 'a reload', sub { $far->reload } ], [ 'a new API key', sub { add_key( $near, 'alice' ) } ] ) {
    my ( $what, $event ) = @{$_};
    my @times = times_during( sub { $visit->() or croak 'a visit failed' }, sub { $event->(); sleep scaled(5) } );
    report( "A cached link at 150 ms from the store, across $what", 'longest %.1f ms', max(@times) );
}
