package Stack::Proxy;

# The network between a client and a server on loopback. Stop or freeze it to cut the client off. It can also keep back
# the replies to chosen requests, which puts a race in a fixed order.
# Options: to, the server; delay, the seconds that a round trip gains.

use v5.36;
use parent 'Stack::Server';

use IO::Socket::INET;
use Stack::Environment qw(project_root wait_until write_file);

sub command ($self) {
    unlink $self->held_path;
    $self->set_delay( $self->{delay} // 0 );
    return ( $^X, '-I', project_root() . '/t/lib', '-MStack::Relay', '-e', 'Stack::Relay->new(@ARGV)->run',
        from => $self->address, to => $self->{to}->address, delay_path => $self->delay_path,
        drop_path => $self->drop_path, hold_path => $self->hold_path, held_path => $self->held_path );
}

sub delay_path ($self) { return $self->folder . '/delay' }
sub drop_path ($self) { return $self->folder . '/drop' }
sub hold_path ($self) { return $self->folder . '/hold' }
sub held_path ($self) { return $self->folder . '/held' }
sub is_ready  ($self) { return -e $self->held_path }

# The server's directive, with the proxy's address.
sub directive ( $self, @options ) {
    my ( $far, $near ) = map { $_->address } $self->{to}, $self;
    return $self->{to}->directive(@options) =~ s/\Q$far\E/$near/r;
}

sub set_delay ( $self, $seconds ) {
    unlink $self->delay_path;
    return symlink $self->{delay} = $seconds, $self->delay_path;
}

# As a NAT that forgets them: the connections that are open pass nothing more, and neither side is told.
sub drop_connections ($self) {
    write_file( $self->drop_path, q{} );
    IO::Socket::INET->new( $self->address );
    return wait_until( 'the connections to be dropped', sub { !-e $self->drop_path } );
}

# From now on, keeps back the reply to any request that holds the text. With several texts, its connection must have
# sent the earlier ones before. That tells a write's COMMIT from the one with which a new connection starts.
sub hold ( $self, @texts ) {
    write_file( $self->held_path, q{} );
    return symlink join( "\t", @texts ), $self->hold_path;
}

sub held_replies ($self) { return ( -s $self->held_path ) || 0 }
sub await_held   ($self) { return wait_until( 'a reply to be held', sub { $self->held_replies } ) }

# Returns how many replies were held.
sub release ($self) {
    my $count = $self->held_replies;
    unlink $self->hold_path;
    return $count;
}

1;
