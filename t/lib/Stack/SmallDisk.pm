package Stack::SmallDisk;

# An nginx whose state path is a real file system of 2 MB, which it mounts in a namespace of its own.

use v5.36;
use parent 'Stack::Nginx';

sub state_path ($self) { return $self->folder . '/shortlink_temp' }

sub command ($self) {
    mkdir $self->state_path;
    return ( qw(unshare --mount), $> == 0 ? () : '--map-current-user', $> == 0 ? () : '--keep-caps', 'sh', '-c',
        'mount -t tmpfs -o size=2m none "$0" && exec "$@"', $self->state_path, $self->SUPER::command );
}

1;
