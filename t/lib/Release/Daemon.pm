package Release::Daemon;

# A Release::Nginx that runs as a daemon, since only then does nginx take USR2. End it with quit().

use v5.36;
use parent 'Release::Nginx';

use Carp  qw(croak);
use Stack qw(read_file wait_until);

# Daemons do not end with the test by themselves.
my %running_masters;

END { kill 'TERM', keys %running_masters }

# A new master gets only the variables that are named, and the sanitizers need theirs.
sub new ( $class, %options ) { return $class->SUPER::new( main => 'env LD_PRELOAD; env ASAN_OPTIONS; env UBSAN_OPTIONS;', %options ) }

# The newest master's.
sub pid ($self) { return $self->{master} }

sub await_new_master ($self) {
    my $read_pid = sub { ( eval { read_file( $self->folder . '/nginx.pid' ) } // q{} ) =~ /(\d+)\n/ ? $1 : undef };
    $self->{master} = wait_until( 'a new master', sub { my $pid = $read_pid->(); $pid && !$running_masters{$pid} && $pid } );
    $running_masters{ $self->pid } = 1;
    return $self;
}

# USR2 starts the new binary by the path that the old one was started with, so that has to be a whole one.
sub start ( $self, %options ) {
    $self = $self->new(%options) if !ref $self;
    my ( $nginx, @arguments ) = map { $_ eq 'daemon off;' ? 'daemon on;' : $_ } $self->command;
    $nginx = $self->run_client( 'sh', '-c', 'command -v "$0"', $nginx ) =~ s/\n//r;
    system( $nginx, @arguments ) == 0 or croak 'nginx did not start';
    return $self->await_new_master;
}

# Returns the old master, which goes on serving.
sub start_new_master ( $self, $build ) {
    my $old = $self->pid;
    $self->install($build);
    kill 'USR2', $old;
    $self->await_new_master;
    return $old;
}

sub quit ( $self, $master = $self->pid ) {
    kill 'QUIT', $master;
    wait_until( 'the master to end', sub { !-e "/proc/$master/fd/2" } );
    return delete $running_masters{$master};
}

sub has_loaded ( $self, $build ) { return index( read_file( '/proc/' . $self->pid . '/maps' ), $build->module ) >= 0 }

1;
