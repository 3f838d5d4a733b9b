package Stack::Receiver;

# A receiver of webhooks, which checks each request with the library of the Standard Webhooks project.
# It answers 204 unless answer() has said otherwise.

use v5.36;
use parent qw(Stack::Server Stack::Client);

use Carp qw(croak);
use IO::Socket::INET;
use Stack::Environment qw(project_root);

sub command  ($self) { return ( 'node', project_root() . '/t/lib/receiver.js', $self->port ) }
sub is_ready ($self) { return IO::Socket::INET->new( $self->address ) }

# Makes a webhook for a path of this receiver, and returns it.
sub subscribe ( $self, $node, $path, @events ) {
    my $reply = $node->api( POST => 'webhooks', { url => $self->url($path), @events ? ( events => \@events ) : () } );
    croak "cannot create a webhook: $reply->{status} $reply->{content}" if !$reply->{success};
    $self->answer( $path, secret => $reply->{json}{secret} );
    return $reply->{json};
}

# From now on, for that path. Options: status; headers; only, a text without which a body gets 204; hang; endless, for
# a reply that never ends; delay, in seconds; tally, to keep only sums; secret.
sub answer ( $self, $path, %options ) { return $self->request( PUT => $path, body => \%options ) }

# The requests so far, each with id, body, message (the parsed body), is_signed, status and time.
sub requests ( $self, $path ) { return @{ $self->get($path)->{json}{requests} } }

# The messages that it has accepted, each once.
sub messages ( $self, $path ) {
    my %seen;
    return map { $_->{message} } grep { ( $_->{status} // 500 ) < 300 && !$seen{ $_->{id} }++ } $self->requests($path);
}

# Over those: messages, clicks, and most_at_once.
sub sums ( $self, $path ) { return $self->get("$path?sums")->{json} }

1;
