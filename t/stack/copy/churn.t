# The copy grows, is compacted and loses its writers, while links change and visitors come.
use v5.36;
use lib 't/lib';

use Fleet qw(destination edit_link make_link url_for);
use Stack qw(eventually finish repeat_during tally);
use Stack::Accounts qw(must);
use Stack::Copy     qw(await_copy copy_file each_origin);
use Test::More;

my $ROUNDS  = 12;
my $PADDING = 'x' x 4000;
my @EDITED  = map {"e$_"} 1 .. 30;

# Each round makes 100 links, and takes the others to the round's number.
sub change_links ( $centre, $round ) {
    must $centre->api( POST => 'batch', { links => [ map { { code => "r$round-$_", url => url_for("r$round-$_") } } 1 .. 100 ] } );
    edit_link( $centre, $_, "$PADDING/$round" ) for @EDITED;
    return;
}

# A worker that is killed breaks its connections, which gives 599.
sub visit ($node) {
    my $got = destination( $node, $EDITED[ rand @EDITED ] );
    return $got <= $ROUNDS || $got == 599 || $got == 503 ? 'right' : $got;
}

each_origin sub ($scene) {
    my $centre = $scene->centre;
    make_link( $centre, $_, 0 ) for @EDITED;
    my $node = $scene->start_node( allowed_alerts => qr/exited on signal 9/ );
    await_copy( $node, 'ok', scalar @EDITED );
    my @verdicts = repeat_during 1, sub ($) { visit($node) }, sub {
        for my $round ( 1 .. $ROUNDS ) {
            change_links( $centre, $round );
            kill 'KILL', ( $node->workers )[ rand 2 ] // () if $round % 3 == 1;
        }
    };
    is_deeply [ keys %{ tally(@verdicts) } ], ['right'], 'no visitor gets a wrong answer';

    make_link( $centre, 'last' );
    await_copy( $node, 'ok', @EDITED + 100 * $ROUNDS + 1 );
    eventually sub { ( -s copy_file($node) ) < @EDITED * $ROUNDS * length $PADDING }, 'replaced entries are dropped';
    $_->crash for $node, $scene->network;
    $node->start;
    is_deeply tally( map { destination( $node, $_ ) } @EDITED ), { $ROUNDS => scalar @EDITED }, 'the copy has the last edit of each link';
    is_deeply [ grep { destination( $node, $_ ) ne $_ } map { ( "r$_-1", "r$_-100" ) } 1 .. $ROUNDS ], [], 'and the links of every round';
};

finish;
