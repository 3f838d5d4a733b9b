package Stack::Overload;

# Fills the queues of a one-worker node whose store is frozen, and whose `timeout` is too long for it to give up.

use v5.36;

use Carp           qw(croak);
use Exporter       qw(import);
use Stack::Clicks  qw(metric);
use Stack::Pending qw(reset_connection send_request);

our @EXPORT_OK = qw(overfill_lookups overfill_api);

# The work of a client that has left stays in its queue, so few connections are open at a time.
sub overfill ( $node, $path_of ) {
    my $before = metric( $node, 'overloads_total' );
    for my $round ( 0 .. 99 ) {
        my @sockets = map { send_request( $node, $path_of->( $round * 500 + $_ ) ) } 1 .. 500;
        my $refused = metric( $node, 'overloads_total' ) - $before;
        reset_connection($_) for @sockets;
        return $refused if $refused;
    }
    croak 'a queue took 50,000 requests';
}

sub overfill_lookups ($node) { return overfill( $node, sub ($number) {"/waiting$number"} ) }
sub overfill_api     ($node) { return overfill( $node, sub ($) {'/api/v1/links/any'} ) }

1;
