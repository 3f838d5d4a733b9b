package Stack::HoldingProxy;

# A TCP proxy that can keep back the replies to chosen requests, which puts a race in a fixed order.
# Option: to, the server's address.

use v5.36;
use parent 'Stack::Server';

use IO::Select;
use IO::Socket::INET;
use Stack::Environment qw(project_root read_file wait_until write_file);

sub command ($self) {
    return ( $^X, '-I', project_root() . '/t/lib', '-M' . __PACKAGE__, '-e', __PACKAGE__ . '::serve(@ARGV)', $self->address, $self->{to}, $self->folder );
}

sub is_ready ($self) { return -e $self->folder . '/held' }

# From now on, keeps back the reply to any request that holds the text.
sub hold ( $self, $text ) {
    write_file( $self->folder . '/held', q{} );
    return symlink $text, $self->folder . '/hold';
}

sub await_held ($self) { return wait_until( 'a reply to be held', sub { -s $self->folder . '/held' } ) }

# Returns how many replies were held.
sub release ($self) {
    my $count = -s $self->folder . '/held';
    unlink $self->folder . '/hold';
    return $count;
}

sub serve ( $address, $to, $folder ) {
    my $listener = IO::Socket::INET->new( LocalAddr => $address, Listen => 64, ReuseAddr => 1 ) or die "cannot listen: $!\n";
    my $select   = IO::Select->new($listener);
    my ( %other, %is_client, %marked, @held );
    write_file( "$folder/held", q{} );
    while (1) {
        my @ready = $select->can_read(0.01);
        my $text  = readlink "$folder/hold";
        $select->add( splice @held ) if !defined $text;
        for my $socket ( grep { $select->exists($_) } @ready ) {
            if ( $socket == $listener ) {
                my ( $client, $server ) = ( scalar $listener->accept, IO::Socket::INET->new($to) );
                @other{ $client, $server }     = ( $server, $client );
                @is_client{ $client, $server } = ( 1,       0 );
                $select->add( $client, $server );
            }
            elsif ( delete $marked{$socket} ) {
                $select->remove($socket);
                push @held, $socket;
                write_file( "$folder/held", read_file("$folder/held") . q{.} );
            }
            elsif ( sysread $socket, my $bytes, 65_536 ) {
                $marked{ $other{$socket} } = 1 if $is_client{$socket} && defined $text && index( $bytes, $text ) >= 0;
                print { $other{$socket} } $bytes;
            }
            else {
                $select->remove( $socket, $other{$socket} );
                delete @other{ $socket, $other{$socket} };
            }
        }
    }
    return;
}

1;
