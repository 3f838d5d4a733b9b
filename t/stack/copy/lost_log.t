# The change log cannot bring a copy level: it was purged past the copy's cursor, or the store was restored.
use v5.36;
use lib 't/lib';

use Fleet qw(await_destination await_log destination edit_link make_link);
use Stack qw(eventually_is finish wait_until);
use Stack::Accounts qw(must);
use Stack::Clicks   qw(metric);
use Stack::Copy     qw(await_copy copy_bytes copy_of each_origin);
use Test::More;

my $STARTS_OVER = qr/the copy starts over/;

sub answers ( $node, @codes ) { return join q{ }, map { destination( $node, $_ ) } @codes }

# Each node that notices a restore announces it, so the copy may start over again at any moment until it is cut off.
sub cut_off_with_whole_copy ( $scene, $node ) {
    await_copy( $node, 'ok' );
    $scene->network->crash;
    wait_until( 'the node to be cut off', sub { !metric( $node, 'store_up' ) } );
    return 1 if copy_of($node)->{status} eq 'ok';
    $scene->network->start;
    return 0;
}

sub holds_without_origin ( $scene, $node, $wanted, @codes ) {
    wait_until( 'a whole copy', sub { cut_off_with_whole_copy( $scene, $node ) } );
    $node->crash;
    is answers( $node->start, @codes ), $wanted, 'and is right after a restart with no origin';
    $scene->network->start;
    return await_destination( $node, 'unknown', 404 );
}

sub outlasts_a_purge ($scene) {
    my ( $centre, $node ) = ( $scene->centre, $scene->start_node );
    make_link( $centre, $_ ) for qw(kept edited deleted);
    await_copy( $node, 'ok', 3 );
    $node->stop;
    edit_link( $centre, 'edited', 'new' );
    must $centre->api( DELETE => 'links/deleted' );
    make_link( $centre, $_ ) for qw(missed last);
    $centre->reload( http => 'shortlink_purge change_log=1s;' );
    wait_until( 'the purge', sub { $scene->store->sql('SELECT COUNT(*) FROM shortlink_changes') == 1 } );
    $centre->reload( http => 'shortlink_purge change_log=1d;' );

    is answers( $node->start, qw(kept edited deleted missed) ), 'kept new 410 missed', 'a node that returns after a purge gives no old answer';
    await_log( $node, $STARTS_OVER );
    await_copy( $node, 'ok', 4 );
    unlike $centre->error_log . $node->error_log, qr/was restored/, 'it fetches all links again, and disturbs no other node';
    holds_without_origin( $scene, $node, 'kept new 410 missed', qw(kept edited deleted missed) );
    return $node;
}

sub outlasts_a_restore ( $scene, $node, $is_running ) {
    my $centre = $scene->centre;
    my $backup = $scene->store->backup;
    edit_link( $centre, 'kept', 'undone' );
    make_link( $centre, 'late', 'undone' );
    await_copy( $node, 'ok', 5 );
    my $restarts = () = $node->error_log =~ /$STARTS_OVER/g;
    $node->stop if !$is_running;
    $scene->store->sql($backup);
    if ( !$is_running ) {
        await_destination( $centre, 'late', 404 );
        is answers( $node->start, qw(kept late) ), 'kept 404', 'a node that starts after a restore serves nothing of the lost time';
    }
    await_log( $node, $STARTS_OVER, $restarts + 1 );
    await_copy( $node, 'ok', 4 );
    eventually_is sub { answers( $node, qw(kept late) ) }, 'kept 404', 'the copy follows a restore';
    unlike copy_bytes($node), qr/undone/, 'keeps nothing of the lost time';

    make_link( $centre, "after-$is_running" );
    await_copy( $node, 'ok', 5 );
    holds_without_origin( $scene, $node, 'kept 503', qw(kept late) );
    must $centre->api( DELETE => "links/after-$is_running" );
    return;
}

sub outlasts_a_slow_restore ( $scene, $node ) {
    my ( $store, $centre ) = ( $scene->store, $scene->centre );
    my ( $before, $from_links_on ) = split /(?=^DROP TABLE IF EXISTS `shortlink_links`)/m, $store->backup(qw(--compact --add-drop-table --add-locks));
    edit_link( $centre, 'kept', 'undone' );
    make_link( $centre, 'late', 'undone' );
    await_copy( $node, 'ok', 5 );
    my $restarts = () = $node->error_log =~ /$STARTS_OVER/g;
    $store->sql($before);
    await_log( $node, $STARTS_OVER, $restarts + 1 );
    await_copy( $node, 'ok', 5 );

    # The server dates its tables to the second.
    $store->sql("DO SLEEP(1); $from_links_on");
    eventually_is sub { answers( $node, qw(kept late) ) }, 'kept 404', 'a copy that was made in the middle of a restore is made again';
    return;
}

each_origin sub ($scene) {
    my $node = outlasts_a_purge($scene);
    outlasts_a_restore( $scene, $node, $_ ) for 1, 0;
    outlasts_a_slow_restore( $scene, $node );
};

finish;
