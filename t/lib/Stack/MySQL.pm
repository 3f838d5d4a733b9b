package Stack::MySQL;

# Oracle's MySQL, with the methods of Stack::MariaDB. Debian has no package of it, so SHORTLINK_MYSQLD names the server.

use v5.36;
use parent 'Stack::MariaDB';

use Carp qw(croak);

sub name ($self) { return 'MySQL' }

sub command ($self) {
    my $folder = $self->folder;
    my @server = ( $ENV{SHORTLINK_MYSQLD} // croak('set SHORTLINK_MYSQLD to the path of mysqld'),
        '--no-defaults', "--datadir=$folder/data", "--tmpdir=$folder", '--innodb-redo-log-capacity=16M', $> == 0 ? '--user=root' : () );
    if ( !-d "$folder/data" ) {
        $self->run_client( @server, '--initialize-insecure' ) // croak $self->{client_output};
    }
    return ( @server, "--socket=$folder/socket", '--bind-address=127.0.0.1', '--port=' . $self->port, '--mysqlx=OFF',
        '--skip-name-resolve', @{ $self->{arguments} // [] } );
}

1;
