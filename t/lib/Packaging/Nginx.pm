package Packaging::Nginx;

# An nginx that a script or a container starts. It is ready once its port answers.
#
# Options:
#   command  a function of the port, which returns the command line
#   pid_of   a function that returns the master's process id, where that is not the command's own

use v5.36;
use parent qw(Stack::Server Stack::Client);

use Carp qw(croak);
use IO::Socket::INET;
use Scalar::Util qw(weaken);

my @started;

sub command ($self) { return $self->{command}->( $self->port ) }

sub is_ready ($self) {
    return if !IO::Socket::INET->new( $self->address );
    $self->get(q{/});
    $self->{master} = $self->{pid_of} ? $self->{pid_of}->() : $self->pid;
    push @started, $self;
    weaken( $started[-1] );
    return 1;
}

# Makes a link through shortlink_create, and returns the reply's JSON.
sub shorten ( $self, $key, $url ) {
    my $reply = $self->request( POST => '/data/shorten', headers => { authorization => "Bearer $key" }, body => { url => $url } );
    croak "cannot create a link: $reply->{status} $reply->{content}\n" . $self->error_log if !$reply->{success};
    return $reply->{json};
}

# Returns the command's status, as in $?.
sub stop ( $self, $signal = 'QUIT' ) {
    my $master = delete $self->{master};
    if ( $master && $self->{process}->is_running ) {

        # An upgrade may have replaced the master since the start.
        $master = $self->{pid_of}->() if $self->{pid_of};
        kill $signal, $master or system qw(buildah unshare kill -s), $signal, $master;
    }
    return $self->{process}->await;
}

# A container's processes leave the command's process group, so they would outlive a test that dies.
sub DESTROY ($self) {
    local ( $@, $?, $! ) = ( q{}, 0, 0 );
    $self->stop('TERM') if $self->{master};
    return;
}

END { $_->DESTROY for grep {defined} @started }

1;
