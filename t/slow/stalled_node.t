# To a node that stood still, as a paused virtual machine does, the clock has jumped and its poll has not yet woken.
use v5.36;
use lib 't/lib';

use Fleet qw(destination edit_link make_link started_node);
use Stack qw(each_store finish wait_until);
use Stack::Clock;
use Test::More;

each_store sub ($store) {
    my $writer = started_node( store => $store );
    make_link( $writer, 'link', 'old' );
    my $clock   = Stack::Clock->new;
    my $stalled = $clock->start_node( Stack::Nginx->new( store => $store, workers => 1, http => 'shortlink_poll_interval 1h;' ) );
    wait_until( 'the link to be cached', sub { ( $stalled->get('/link')->{source} // q{} ) eq 'memory' } );

    edit_link( $writer, 'link', 'new' );
    is destination( $stalled, 'link' ), 'old', 'a node answers from memory until its next poll is due';
    $clock->advance(3602);
    is destination( $stalled, 'link' ), 'new', 'one that stood still past that time asks the store before it answers';
};

finish;
