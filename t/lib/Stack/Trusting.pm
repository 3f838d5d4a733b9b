package Stack::Trusting;

# An nginx for which the file of the option `authority` is the system's only one, in a mount namespace of its own.

use v5.36;
use parent 'Stack::Nginx';

sub command ($self) {
    return ( qw(unshare --mount), $> == 0 ? () : qw(--map-current-user --keep-caps), 'sh', '-c',
        'mount --bind "$0" /etc/ssl/certs/ca-certificates.crt && exec "$@"', $self->{authority}, $self->SUPER::command );
}

1;
