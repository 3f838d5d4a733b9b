package Stack::Redis;

# A private Redis. Option: arguments, a list for redis-server.

use v5.36;
use parent 'Stack::Server';

use Carp qw(croak);
use IO::Socket::INET;

sub command ($self) {
    return ( 'redis-server', '--bind', '127.0.0.1', '--port', $self->port, '--dir', $self->folder, '--save', q{},
        @{ $self->{arguments} // [] } );
}

sub is_ready ($self) { return IO::Socket::INET->new( $self->address ) }

sub directive ( $self, $options = q{} ) { return 'shortlink_redis ' . $self->address . " $options;" }

# redis-cli's output, without its last line end.
sub cli ( $self, @words ) {
    my $output = $self->run_client( 'redis-cli', '-h', '127.0.0.1', '-p', $self->port, @words ) // croak $self->{client_output};
    return $output =~ s/\n\z//r;
}

1;
