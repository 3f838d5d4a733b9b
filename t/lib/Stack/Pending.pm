package Stack::Pending;

# Requests whose answers are read later, or never. Each is its socket. $node is a Stack::Nginx.

use v5.36;

use Carp     qw(croak);
use Exporter qw(import);
use IO::Select;
use IO::Socket::INET;
use Socket   qw(SOL_SOCKET SO_LINGER);
use Stack::Client;

our @EXPORT_OK = qw(send_bytes send_request arrive has_answer answer_to reset_connection);

sub send_bytes ( $address, $bytes ) {
    my $socket = IO::Socket::INET->new($address) or croak "cannot connect: $!";
    print {$socket} $bytes;
    return $socket;
}

# Sends a GET with the admin key, or a POST if there is a body.
sub send_request ( $node, $path, $body = undef ) {
    my @head = defined $body ? ( "POST $path HTTP/1.0", 'Content-Length: ' . length $body ) : "GET $path HTTP/1.0";
    return send_bytes( $node->address, join "\r\n", @head, "Authorization: Bearer $Stack::Client::ADMIN_KEY", q{}, $body // q{} );
}

# The same for a node with one worker, which has taken the request by the time that it answers a later one.
sub arrive ( $node, @request ) {
    my $socket = send_request( $node, @request );
    $node->get('/metrics');
    return $socket;
}

sub has_answer ($socket) { return scalar( () = IO::Select->new($socket)->can_read(0) ) }

# Waits for the answer. Returns its status, and its Location if it has one.
sub answer_to ($socket) {
    my $answer = join q{}, <$socket>;
    return join( q{ }, $answer =~ /\AHTTP\S+ (\d+)/, $answer =~ /^Location: (\S+)/m ) || 'no answer';
}

sub reset_connection ($socket) {
    setsockopt $socket, SOL_SOCKET, SO_LINGER, pack 'ii', 1, 0;
    return close $socket;
}

1;
