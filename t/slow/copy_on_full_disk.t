# A copy on a real file system of 2 MB.
use v5.36;
use lib 't/lib';

use Fleet qw(destination edit_link insert_links make_link);
use Stack qw(eventually_is eventually_like finish wait_until);
use Stack::Copy qw(await_copy copy_of each_origin);
use Stack::SmallDisk;
use Test::More;

each_origin sub ($scene) {
    my $centre = $scene->centre;
    insert_links( $scene->store, 30_000 );
    my $node = Stack::SmallDisk->start( $scene->node_options );
    await_copy( $node, 'full' );
    eventually_like sub { $node->error_log }, qr/the copy in \S+ is full, as the disk has too little room/, 'a copy that outgrows its disk stops, and says why';
    eventually_is sub { $node->get('/health')->{json}{status} }, 'ok', 'it leaves room for the clicks';
    is_deeply [ map { destination( $node, $_ ) } qw(c1 c9999 unknown) ], [ 'c1', 'c9999', 404 ], 'and every answer is right';

    my $filler = '/proc/' . $node->pid . '/root' . $node->state_path . '/filler';
    $node->run_client( 'dd', 'if=/dev/zero', "of=$filler", 'bs=4k', 'count=1000' );
    like $node->{client_output}, qr/No space left/, 'something else fills the disk';
    my $round = 0;
    wait_until( 'the copy to fail', sub { edit_link( $centre, 'c1', ++$round ); copy_of($node)->{status} eq 'unwritable' } );
    make_link( $centre, 'added' );
    eventually_is sub { join q{ }, map { destination( $node, $_ ) } qw(c1 c10 added) }, "$round c10 added", 'the answers stay right';

    unlink $filler;
    eventually_is sub { my $reply = $node->get('/c1'); "$reply->{location} $reply->{source}" }, "https://example.com/$round copy", 'and the copy recovers';
};

finish;
