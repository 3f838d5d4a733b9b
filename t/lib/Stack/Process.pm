package Stack::Process;

# A child process in a process group of its own, which ends with its object or with the test.

use v5.36;

use Carp  qw(croak);
use POSIX qw(WNOHANG _exit);
use Stack::Environment qw(wait_until);

my %running;

# So that an interrupted test still reaches END.
$SIG{$_} = sub { exit 1 } for qw(INT TERM HUP);    ## no critic (RequireLocalizedPunctuationVars)
$SIG{PIPE} = sub { };                              ## no critic (RequireLocalizedPunctuationVars)

# Appends the command's output to $log.
sub start ( $class, $log, @command ) {
    my $pid = fork // croak "cannot fork: $!";
    if ( !$pid ) {
        setpgrp;
        open STDIN,  '<',  '/dev/null' or _exit(126);
        open STDOUT, '>>', $log        or _exit(126);
        open STDERR, '>&', \*STDOUT    or _exit(126);
        exec { $command[0] } @command or _exit(127);
    }
    $running{$pid} = $$;
    return bless { pid => $pid }, $class;
}

sub pid ($self) { return $self->{pid} }

# As in $?, once the process has ended.
sub status ($self) { return $self->{status} }

sub is_running ($self) {
    local $? = 0;
    if ( !defined $self->{status} && waitpid( $self->{pid}, WNOHANG ) != 0 ) {
        $self->{status} = $?;
        end_group( $self->{pid} );
    }
    return !defined $self->{status};
}

sub signal ( $self, $name ) {
    kill $name, $self->{pid} if $self->is_running;
    return;
}

sub await ( $self, $seconds = 60 ) {
    wait_until( "process $self->{pid} to end", sub { !$self->is_running }, $seconds );
    return $self->{status};
}

# Whatever is frozen in its group has to go on, or it could not end.
sub stop ( $self, $signal = 'TERM' ) {
    $self->signal($signal);
    kill 'CONT', -$self->{pid} if $self->is_running;
    return $self->await;
}

sub end_group ($pid) {
    return if ( $running{$pid} // 0 ) != $$;
    local $? = 0;
    delete $running{$pid};
    kill 'KILL', -$pid;
    waitpid $pid, 0;
    return;
}

sub DESTROY ($self) { return end_group( $self->{pid} ) }

END { end_group($_) for keys %running }

1;
