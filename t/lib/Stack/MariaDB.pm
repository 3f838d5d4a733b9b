package Stack::MariaDB;

# A private MariaDB with an empty database "shortlink" and the user "shortlink", password "secret".
#
# Options:
#   arguments  a list for mariadbd
#   defaults   an option file
#   lean       small buffers and no waits for the disk. What it commits outlives a kill, but not a loss of power.
#   patient    its nodes wait 10 s for it, unless directive() is given a timeout. So a busy machine is no outage.

use v5.36;
use parent 'Stack::Server';

use Carp               qw(croak);
use Fcntl              qw(:flock);
use Stack::Environment qw(build_folder wait_until write_file);

my @COMMON = ( '--innodb-log-file-size=16M', $> == 0 ? '--user=root' : () );
my @LEAN   = qw(
    --debug-no-sync --innodb-flush-method=nosync --innodb-doublewrite=0 --innodb-file-per-table=0 --innodb-stats-persistent=0
    --innodb-buffer-pool-size=64M --innodb-buffer-pool-load-at-startup=0 --aria-pagecache-buffer-size=4M --key-buffer-size=1M
);

# The installer cannot take a path with a space, which the build folder may have.
sub install ( $self, $template ) {
    my $fresh = $self->folder . '/template';
    $self->run_client( 'mariadb-install-db', '--no-defaults', @COMMON, "--datadir=$fresh", '--skip-test-db', '--skip-name-resolve',
        '--auth-root-authentication-method=normal' ) // croak $self->{client_output};
    $self->run_client( 'mv', $fresh, "$template.$$" ) // croak $self->{client_output};
    rename "$template.$$", $template or croak "cannot make $template: $!";
    return;
}

sub template ($self) { return build_folder() . '/mariadb-template' }

# Installing takes seconds and copying does not.
sub copy_template ($self) {
    my $template = $self->template;
    open my $lock, '>', "$template.lock" or croak "cannot lock $template: $!";
    flock $lock, LOCK_EX;
    $self->install($template) if !-d $template;
    close $lock or croak "cannot unlock $template: $!";
    $self->run_client( 'cp', '-r', $self->{lean} ? '--sparse=always' : (), $template, $self->folder . '/data' ) // croak $self->{client_output};
    return;
}

sub command ($self) {
    my $folder = $self->folder;
    $self->copy_template if !-d "$folder/data";
    my $defaults = $self->{defaults} ? "--defaults-file=$self->{defaults}" : '--no-defaults';
    return ( 'mariadbd', $defaults, @COMMON, "--datadir=$folder/data", "--socket=$folder/socket", "--tmpdir=$folder",
        '--bind-address=127.0.0.1', '--port=' . $self->port, '--skip-name-resolve', $self->{lean} ? @LEAN : (), @{ $self->{arguments} // [] } );
}

sub is_ready ($self) {
    my $setup = q{CREATE DATABASE IF NOT EXISTS shortlink; CREATE USER IF NOT EXISTS shortlink IDENTIFIED BY 'secret';}
        . ' GRANT ALL ON shortlink.* TO shortlink';
    return if !-S $self->folder . '/socket';
    return if !defined $self->run_client( $self->client, '-e', $self->{is_set_up} ? 'SELECT 1' : $setup );
    return $self->{is_set_up} = 1;
}

# The command line of a client that connects as root.
sub client ( $self, $program = 'mariadb' ) {
    return ( $program, '--no-defaults', '--user=root', '--socket=' . $self->folder . '/socket', '--default-character-set=utf8mb4' );
}

sub name ($self) { return 'MariaDB' }

sub directive ( $self, $options = q{} ) {
    $options .= ' timeout=10s' if $self->{patient} && $options !~ /\btimeout=/;
    return 'shortlink_mysql ' . $self->address . " database=shortlink user=shortlink password=secret $options;";
}

# Rows on lines and columns between tabs, without the last line end.
sub sql ( $self, $statements ) {
    my $file   = write_file( $self->folder . "/query-$$.sql", "$statements;\n" );
    my $output = $self->run_client( 'sh', '-c', 'exec "$@" <"$0"', $file, $self->client, qw(--batch --skip-column-names shortlink) )
        // croak $self->{client_output};
    return $output =~ s/\n\z//r;
}

# The database as SQL that sql() can load again, even if a running node writes its row into a table that was just made.
sub backup ( $self, @options ) {
    return $self->run_client( $self->client('mariadb-dump'), qw(--single-transaction --hex-blob --replace), @options, 'shortlink' )
        // croak $self->{client_output};
}

# Runs code that freezes clients, so that they keep no lock. To hold the locks meanwhile would not do, since a client
# that waits for one would get it afterwards. But the server ends the transactions of a silent node.
sub freeze_clients ( $self, $freeze ) {
    $freeze->();
    return wait_until( 'all transactions to end', sub { $self->sql('SHOW ENGINE INNODB STATUS') !~ /---TRANSACTION [^,]*, ACTIVE/ } );
}

# A row of SHOW GLOBAL STATUS.
sub status ( $self, $name ) { return ( split /\t/, $self->sql("SHOW GLOBAL STATUS LIKE '$name'") )[1] }

1;
