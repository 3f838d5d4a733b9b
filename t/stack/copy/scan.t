# The scan that fills a copy goes on from where it stood, and never undoes what the log has brought.
use v5.36;
use lib 't/lib';

use Fleet qw(destination edit_link insert_links);
use Stack qw(eventually_is finish);
use Stack::Accounts qw(must);
use Stack::Copy     qw(await_copy each_origin);
use Test::More;

my $PAGE  = 10_000;
my @CODES = sort map {"c$_"} 1 .. $PAGE + 500;
my ( $EDITED, $DELETED ) = @CODES[ -1, -2 ];

each_origin sub ($scene) {
    my ( $store, $centre, $network ) = ( $scene->store, $scene->centre, $scene->network );
    insert_links( $store, scalar @CODES );
    $network->hold( $CODES[ $PAGE - 1 ] );
    my $node = $scene->start_node( allowed_alerts => qr/exited on signal 9/ );
    await_copy( $node, 'building', $PAGE );
    is_deeply [ map { $node->get("/$_")->{source} } @CODES[ 0, -3 ] ], [qw(copy store)], 'half a copy answers for its half';

    # Only a scan that began again could find this one.
    insert_links( $store, 1, 'before' );
    $node->reload;
    kill 'KILL', $node->workers;
    $node->crash;
    $network->release;
    $network->hold( $CODES[ $PAGE - 1 ] );
    $node->start;

    $network->await_held;
    edit_link( $centre, $EDITED, 'new' );
    must $centre->api( DELETE => "links/$DELETED" );
    eventually_is sub { $node->get("/$DELETED")->{source} }, 'copy', 'the log is followed while a page is on its way';
    $network->release;

    is await_copy( $node, 'ok' )->{links}, @CODES - 1, 'the scan goes on after a reload, dead workers and a restart';
    $_->crash for $node, $network;
    $node->start;
    is_deeply [ map { destination( $node, $_ ) } $EDITED, $DELETED, $CODES[-3] ], [ 'new', 410, $CODES[-3] ], 'and its late page undoes no change';
};

finish;
