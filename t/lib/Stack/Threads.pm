package Stack::Threads;

# Stops all threads of some processes by a signal, or one thread of a worker as a debugger does.

use v5.36;

use Carp               qw(croak);
use Exporter           qw(import);
use List::Util         qw(any none);
use Stack::Environment qw(read_file wait_until);

require 'syscall.ph';

our @EXPORT_OK = qw(freeze_processes freeze_thread);

# From <linux/ptrace.h> and <linux/wait.h>.
my ( $PTRACE_DETACH, $PTRACE_SEIZE, $PTRACE_INTERRUPT, $WAIT_FOR_THREADS ) = ( 17, 0x4206, 0x4207, 0x4000_0000 );

sub ptrace ( $request, $thread ) {
    return syscall( SYS_ptrace(), $request, $thread + 0, 0, 0 ) == 0 || croak "cannot trace the thread $thread: $!";
}

# A thread may end while it is looked at.
sub has_running_thread ($pid) {
    return any { ( eval { read_file($_) } // q{} ) =~ /[)] [RSD] / } glob "/proc/$pid/task/*/stat";
}

# A process stops only once one of its threads gets a core and takes the signal. Until then the others go on answering.
sub freeze_processes (@pids) {
    kill 'STOP', @pids;
    return wait_until( "the processes @pids to stop", sub { none { has_running_thread($_) } @pids } );
}

# The id of the thread with that name, if it sleeps.
sub sleeping_thread ( $pid, $name ) {
    my ($thread) = map { read_file($_) =~ /\A(\d+) [(]\Q$name\E[)] S / } glob "/proc/$pid/task/*/stat";
    return $thread;
}

# Returns a function that lets the thread go on.
sub freeze_thread ( $pid, $name ) {
    my $thread = wait_until( "the thread $name to sleep", sub { sleeping_thread( $pid, $name ) } );
    ptrace( $_, $thread ) for $PTRACE_SEIZE, $PTRACE_INTERRUPT;
    waitpid $thread, $WAIT_FOR_THREADS;
    return sub { ptrace( $PTRACE_DETACH, $thread ) };
}

1;
