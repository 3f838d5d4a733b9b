package Stack::Proxy;

# The network between a client and a server on loopback. Stop or freeze it to cut the client off.
# Options: to, the server; delay, the seconds that a round trip gains.

use v5.36;
use parent 'Stack::Server';

use IO::Select;
use IO::Socket::INET;
use List::Util         qw(max);
use Socket             qw(IPPROTO_TCP TCP_NODELAY);
use Stack::Environment qw(project_root);
use Time::HiRes        qw(time);

sub command ($self) {
    return ( $^X, '-I', project_root() . '/t/lib', '-MStack::Proxy', '-e', 'Stack::Proxy::relay(@ARGV)',
        $self->address, $self->{to}->address, $self->{delay} // 0 );
}

sub is_ready ($self) { return IO::Socket::INET->new( $self->address ) }

# Breaks the connections that are open.
sub set_delay ( $self, $seconds ) {
    $self->crash;
    $self->{delay} = $seconds;
    return $self->start;
}

# The server's directive, with the proxy's address.
sub directive ( $self, @options ) {
    my ( $far, $near ) = map { $_->address } $self->{to}, $self;
    return $self->{to}->directive(@options) =~ s/\Q$far\E/$near/r;
}

sub relay ( $from, $to, $delay ) {
    my $listener = IO::Socket::INET->new( LocalAddr => $from, Listen => 128, ReuseAddr => 1 ) or die "cannot listen on $from: $!\n";
    my $readable = IO::Select->new($listener);
    my ( %peer, @in_flight );
    while (1) {
        for my $socket ( $readable->can_read( @in_flight ? max( 0, $in_flight[0]{due} - time ) : undef ) ) {
            if ( $socket == $listener ) {
                my $client = $listener->accept          or next;
                my $server = IO::Socket::INET->new($to) or next;
                $_->setsockopt( IPPROTO_TCP, TCP_NODELAY, 1 ) for $client, $server;
                @peer{ $client, $server } = ( $server, $client );
                $readable->add( $client, $server );
                next;
            }
            my $open = sysread $socket, my $bytes, 1 << 16;
            push @in_flight, { due => time + $delay / 2, to => $peer{$socket}, bytes => $open ? $bytes : undef };
            next if $open;
            $readable->remove($socket);
            delete $peer{$socket};
        }
        while ( @in_flight && $in_flight[0]{due} <= time ) {
            my $packet = shift @in_flight;
            defined $packet->{bytes} ? $packet->{to}->print( $packet->{bytes} ) : $packet->{to}->shutdown(1);
        }
    }
    return;
}

1;
