package Stack::Relay;

# The program that a Stack::Proxy runs.
#
# Options:
#   from, to   the address to listen on, and the server's
#   delay_path a symbolic link whose text is the seconds that a round trip gains
#   drop_path  when this file appears, the open connections fall silent, and it is deleted
#   hold_path  while this symbolic link exists, the reply to a request that holds its text is kept back;
#              tabs part the texts of requests that must come in that order
#   held_path  a file that appears once the relay listens, and gains a byte for each reply that is kept back

use v5.36;

use IO::Select;
use IO::Socket::INET;
use List::Util         qw(max min);
use Socket             qw(IPPROTO_TCP TCP_NODELAY);
use Stack::Environment qw(write_file);
use Time::HiRes        qw(time);

sub new ( $class, %options ) {
    my $listener = IO::Socket::INET->new( LocalAddr => $options{from}, Listen => 128, ReuseAddr => 1 )
        or die "cannot listen on $options{from}: $!\n";
    write_file( $options{held_path}, q{} );
    return bless { %options, listener => $listener, readable => IO::Select->new($listener), in_flight => [], held => [] }, $class;
}

sub run ($self) {
    local $SIG{PIPE} = 'IGNORE';
    while (1) {
        my @ready = $self->{readable}->can_read( $self->longest_wait );
        $self->{delay} = readlink( $self->{delay_path} ) // $self->{delay};
        @ready = $self->drop_connections if -e $self->{drop_path};
        $self->{text_to_hold} = readlink $self->{hold_path};
        $self->release if !defined $self->{text_to_hold};
        for my $socket (@ready) {
            if    ( $socket == $self->{listener} )      { $self->connect_client }
            elsif ( delete $self->{to_hold}{$socket} ) { $self->keep_back($socket) }
            else                                       { $self->take_from($socket) }
        }
        $self->deliver;
    }
    return;
}

# The end of a hold makes no socket readable, so it has to be looked for.
sub longest_wait ($self) {
    my $next = $self->{in_flight}[0];
    return scalar min( @{ $self->{held} } ? 0.01 : (), $next ? max( 0, $next->{due} - time ) : () );
}

sub connect_client ($self) {
    my $client = $self->{listener}->accept             or return;
    my $server = IO::Socket::INET->new( $self->{to} ) or return;
    $_->setsockopt( IPPROTO_TCP, TCP_NODELAY, 1 ) for $client, $server;
    @{ $self->{peer} }{ $client, $server }      = ( $server, $client );
    @{ $self->{is_client} }{ $client, $server } = ( 1,       0 );
    @{ $self->{to_hold} }{ $client, $server }   = ( 0,       0 );
    $self->{readable}->add( $client, $server );
    return;
}

# Their sockets stay open, since `peer` holds them.
sub drop_connections ($self) {
    $self->{readable} = IO::Select->new( $self->{listener} );
    unlink $self->{drop_path};
    return;
}

sub keep_back ( $self, $server ) {
    $self->{readable}->remove($server);
    push @{ $self->{held} }, $server;
    open my $count, '>>', $self->{held_path} or die "cannot write $self->{held_path}: $!\n";
    print {$count} q{.};
    close $count or die "cannot write $self->{held_path}: $!\n";
    return;
}

sub release ($self) {
    $self->{readable}->add( splice @{ $self->{held} } );
    delete $self->{awaited};
    return;
}

# Whether this request brings the last of the texts to hold.
sub is_to_be_held ( $self, $client, $request ) {
    my $awaited = $self->{awaited}{$client} //= [ split /\t/, $self->{text_to_hold} ];
    shift @{$awaited} if index( $request, $awaited->[0] ) >= 0;
    return !@{$awaited} && delete $self->{awaited}{$client};
}

sub take_from ( $self, $socket ) {
    my $peer    = $self->{peer}{$socket};
    my $is_open = sysread $socket, my $bytes, 1 << 16;
    push @{ $self->{in_flight} }, { due => time + $self->{delay} / 2, to => $peer, bytes => $is_open ? $bytes : undef };
    if ( !$is_open ) {
        $self->{readable}->remove($socket);
        delete $self->{$_}{$socket} for qw(peer awaited);
    }
    elsif ( $self->{is_client}{$socket} && defined $self->{text_to_hold} && $self->is_to_be_held( $socket, $bytes ) ) {
        $self->{to_hold}{$peer} = 1;
    }
    return;
}

sub deliver ($self) {
    my $in_flight = $self->{in_flight};
    while ( @{$in_flight} && $in_flight->[0]{due} <= time ) {
        my $packet = shift @{$in_flight};
        defined $packet->{bytes} ? $packet->{to}->print( $packet->{bytes} ) : $packet->{to}->shutdown(1);
    }
    return;
}

1;
