package Stack::Conda;

# Programs that Debian does not package. micromamba installs conda-forge's into the build folder.

use v5.36;

use Carp               qw(croak);
use Exporter           qw(import);
use Fcntl              qw(:flock);
use Stack::Environment qw(build_folder);
use Stack::Server;

our @EXPORT_OK = qw(conda_program why_not_installed);

sub conda_program ( $folder, $name ) { return build_folder() . "/$folder/bin/$name" }

# Installs it if need be. Returns nothing if it is there, and otherwise why it is not.
sub why_not_installed ( $package, $folder, $name ) {
    my ( $runner, $prefix ) = ( Stack::Server->new, build_folder() . "/$folder" );
    open my $lock, '>', "$prefix.lock" or croak "cannot lock $prefix: $!";
    flock $lock, LOCK_EX;
    my $is_there = defined $runner->run_client( conda_program( $folder, $name ), '--version' )
        || defined $runner->run_client( qw(micromamba create --quiet --yes --override-channels --channel conda-forge --prefix), $prefix, $package );
    close $lock or croak "cannot unlock $prefix: $!";
    return if $is_there;
    return "micromamba could not install $package: " . substr $runner->{client_output} =~ s/\s+/ /gr, -300;
}

1;
