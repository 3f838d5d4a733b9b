package Stack::Server;

# What the servers under test share. A subclass gives command() and is_ready().

use v5.36;

use Carp qw(croak);
use Stack::Environment qw(free_port read_file scratch_folder wait_until);
use Stack::Process;
use Stack::Threads qw(freeze_processes);

# Makes a server without starting it.
sub new ( $class, %options ) {
    return bless { folder => scratch_folder(), port => free_port(), %options }, $class;
}

# Makes and starts a server; on an object, starts it again with its data and port.
sub start ( $self, %options ) {
    $self = $self->new(%options) if !ref $self;
    $self->{process} = Stack::Process->start( $self->log_path, $self->command );
    wait_until(
        ref($self) . ' to start',
        sub {
            $self->{process}->is_running or croak ref($self) . " did not start:\n" . $self->error_log;
            return $self->is_ready;
        }
    );
    return $self;
}

sub folder    ($self) { return $self->{folder} }
sub port      ($self) { return $self->{port} }
sub address   ($self) { return "127.0.0.1:$self->{port}" }
sub pid       ($self) { return $self->{process}->pid }
sub log_path  ($self) { return "$self->{folder}/error.log" }
sub error_log ($self) { return read_file( $self->log_path ) }
sub stop      ($self) { return $self->{process}->stop }
sub crash     ($self) { return $self->{process}->stop('KILL') }
sub freeze    ($self) { return freeze_processes( $self->pid ) }
sub thaw      ($self) { return $self->{process}->signal('CONT') }

# Runs a client program. Returns its output, or nothing if it failed.
sub run_client ( $self, @command ) {
    open my $output, '-|', 'sh', '-c', 'exec "$@" 2>&1', 'sh', @command or croak "cannot run $command[0]: $!";
    $self->{client_output} = do { local $/ = undef; <$output> // q{} };
    return close $output ? $self->{client_output} : undef;
}

1;
