package Stack::SQLite;

# An embedded store with the methods of Stack::MariaDB that do not need a server.

use v5.36;
use parent 'Stack::Server';

use Carp       qw(croak);
use IPC::Open2 qw(open2);

sub start ( $class, % ) { return $class->new }

sub name ($self) { return 'SQLite' }
sub path ($self) { return $self->folder . '/links.db' }

sub directive ($self) { return 'shortlink_sqlite ' . $self->path . q{;} }

sub sql ( $self, $statements ) {
    my $output = $self->run_client( 'sqlite3', '-tabs', '-cmd', '.timeout 10000', $self->path, $statements ) // croak $self->{client_output};
    return $output =~ s/\n\z//r;
}

# Runs the code while the test holds the file's write lock.
sub while_locked ( $self, $code ) {
    my $pid = open2( my $output, my $input, qw(sqlite3 -bail -cmd), '.timeout 60000', $self->path );
    print {$input} "BEGIN IMMEDIATE; SELECT 'locked';\n";
    defined readline $output or croak 'cannot lock ' . $self->path;
    $code->();
    close $input or croak "cannot unlock the file: $!";
    waitpid $pid, 0;
    return;
}

# Runs code that freezes clients, so that they keep no lock.
sub freeze_clients ( $self, $freeze ) { return $self->while_locked($freeze) }

1;
