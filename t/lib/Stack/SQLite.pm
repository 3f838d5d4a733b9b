package Stack::SQLite;

# An embedded store with the methods of Stack::MariaDB that do not need a server.

use v5.36;
use parent 'Stack::Server';

use Carp qw(croak);

sub start ($class) { return $class->new }
sub name  ($self)  { return 'SQLite' }
sub path  ($self)  { return $self->folder . '/links.db' }

sub directive ($self) { return 'shortlink_sqlite ' . $self->path . q{;} }

sub sql ( $self, $statements ) {
    my $output = $self->run_client( 'sqlite3', '-tabs', '-cmd', '.timeout 10000', $self->path, $statements ) // croak $self->{client_output};
    return $output =~ s/\n\z//r;
}

1;
