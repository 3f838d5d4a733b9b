# A copy that has too little room, or cannot be written, holds what it can, and every answer stays right.
use v5.36;
use lib 't/lib';

use Fleet qw(await_destination destination edit_link insert_links make_link);
use Stack qw(eventually eventually_is eventually_like finish tally);
use Stack::Accounts qw(must);
use Stack::Copy     qw(await_copy copy_bytes copy_file each_origin);
use Stack::Health   qw(condition_ends condition_starts);
use Test::More;

my $LINKS = 2000;
my @SOME  = map { 'c' . $_ * 100 } 1 .. $LINKS / 100;

sub verdicts ($node) { return [ sort keys %{ tally( map { my $got = destination( $node, $_ ); $got eq $_ ? 'right' : $got } @SOME ) } ] }

sub limit_files ( $node, $bytes ) {
    $node->run_client( 'prlimit', "--pid=$_", "--fsize=$bytes:" ) // die "prlimit failed\n" for $node->workers;
    return;
}

each_origin sub ($scene) {
    my $centre = $scene->centre;
    insert_links( $scene->store, $LINKS );
    my $node = $scene->start_node( copy => 'on max_size=64k' );
    cmp_ok await_copy( $node, 'full' )->{links}, '>', 300, 'a copy at its max_size holds what fits';
    eventually_like sub { $node->error_log }, qr/the copy in \S+ is full.*max_size/, 'the log says so';
    is_deeply verdicts($node), ['right'], 'and the origin answers for the rest';

    for my $round ( 1 .. 10 ) {
        edit_link( $centre, 'c1', $round . 'x' x 1900 );
        await_destination( $node, 'c1', $round . 'x' x 1900 );
    }
    must $centre->api( DELETE => 'links/c10' );
    eventually_is sub { my $reply = $node->get('/c10'); "$reply->{status} $reply->{source}" }, '410 copy', 'it still takes edits and deletions';
    eventually sub { length( copy_bytes($node) ) <= 64 * 1024 }, 'within its size';

    $_->crash for $node, $scene->network;
    is_deeply verdicts( $node->start ), [ 503, 'right' ], 'with no origin, what it lacks is 503';
    $scene->network->start;
    $node->reload( $scene->node_options );
    is await_copy( $node, 'ok' )->{links}, $LINKS - 1, 'given room, it fetches the rest';

    limit_files( $node, 10 + -s copy_file($node) );
    edit_link( $centre, 'c2', 'new' );
    make_link( $centre, 'added' );
    condition_starts( $node, 'copy_failing', 'copy', 'unwritable', 'a copy that cannot be written is reported' );
    eventually_like sub { $node->error_log }, qr/the copy cannot be written: .*links: File too large/, 'with the cause';
    eventually_is sub { join q{ }, map { destination( $node, $_ ) } qw(c2 added c3) }, 'new added c3', 'and the answers stay right';
    limit_files( $node, 'unlimited' );
    condition_ends( $node, 'copy_failing', 'copy', 'it recovers' );
    eventually_is sub { await_copy( $node, 'ok' )->{links} }, $LINKS, 'and catches up';
    unlike $node->error_log, qr/is damaged|starts over/, 'with nothing lost';
};

finish;
