package Stack::MySQL;

# Oracle's MySQL, with the methods of Stack::MariaDB. SHORTLINK_MYSQLD names its mysqld. Without that,
# conda-forge's is installed into the build folder, since Debian has no package of it.

use v5.36;
use parent 'Stack::MariaDB';

use Carp               qw(croak);
use Digest::MD5        qw(md5_hex);
use Stack::Conda       qw(conda_program why_not_installed);
use Stack::Environment qw(build_folder);

my $PACKAGE = 'mysql-server=9';
my @COMMON  = ( '--no-defaults', '--innodb-redo-log-capacity=16M', $> == 0 ? '--user=root' : () );
my @LEAN    = qw(--innodb-flush-log-at-trx-commit=2 --sync-binlog=0 --innodb-doublewrite=OFF --performance-schema=OFF);

sub program ($class) { return $ENV{SHORTLINK_MYSQLD} // conda_program(qw(mysql mysqld)) }

# Installs it if need be. Returns nothing if it is there, and otherwise why it is not.
sub why_missing ($class) {
    return if $ENV{SHORTLINK_MYSQLD};
    my $why = why_not_installed( $PACKAGE, qw(mysql mysqld) ) // return;
    return "SHORTLINK_MYSQLD names no mysqld, and $why";
}

sub name ($self) { return 'MySQL' }

sub template ($self) { return build_folder() . '/mysql-' . md5_hex( $self->run_client( $self->program, '--version' ) ) . '-template' }

sub install ( $self, $template ) {
    $self->run_client( $self->program, @COMMON, "--datadir=$template.$$", '--initialize-insecure' ) // croak $self->{client_output};
    rename "$template.$$", $template or croak "cannot make $template: $!";
    return;
}

sub command ($self) {
    my $folder = $self->folder;
    if ( my $why = $self->why_missing ) { croak $why }
    $self->copy_template if !-d "$folder/data";
    return ( $self->program, @COMMON, "--datadir=$folder/data", "--tmpdir=$folder", "--socket=$folder/socket", '--bind-address=127.0.0.1',
        '--port=' . $self->port, '--mysqlx=OFF', '--skip-name-resolve', $self->{lean} ? @LEAN : (), @{ $self->{arguments} // [] } );
}

1;
