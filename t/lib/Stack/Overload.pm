package Stack::Overload;

# Fills the queues of a one-worker node whose store is frozen, and whose `timeout` is too long for it to give up.

use v5.36;

use Carp     qw(croak);
use Exporter qw(import);
use IO::Socket::INET;
use Socket        qw(SOL_SOCKET SO_LINGER);
use Stack::Clicks qw(metric);

our @EXPORT_OK = qw(send_request overfill_lookups overfill_api);

# Returns the socket, without waiting for the reply.
sub send_request ( $node, $path ) {
    my $socket = IO::Socket::INET->new( $node->address ) or croak "cannot connect: $!";
    print {$socket} "GET $path HTTP/1.0\r\nAuthorization: Bearer $Stack::Client::ADMIN_KEY\r\n\r\n";
    return $socket;
}

# The work of a client that has left stays in its queue, so few connections are open at a time.
sub overfill ( $node, $path_of ) {
    my $before = metric( $node, 'overloads_total' );
    for my $round ( 0 .. 99 ) {
        my @sockets = map { send_request( $node, $path_of->( $round * 500 + $_ ) ) } 1 .. 500;
        my $refused = metric( $node, 'overloads_total' ) - $before;
        setsockopt $_, SOL_SOCKET, SO_LINGER, pack 'ii', 1, 0 for @sockets;
        return $refused if $refused;
    }
    croak 'a queue took 50,000 requests';
}

sub overfill_lookups ($node) { return overfill( $node, sub ($number) {"/waiting$number"} ) }
sub overfill_api     ($node) { return overfill( $node, sub ($) {'/api/v1/links'} ) }

1;
