package Release::Nginx;

# A Stack::Nginx with one more option: build, the Release whose module it loads.

use v5.36;
use parent 'Stack::Nginx';

use Carp qw(croak);

sub installed_module ($self) { return $self->folder . '/installed.so' }

# Replaces the module's file and leaves the configuration alone, as a package does. nginx loads it when it next starts.
sub install ( $self, $build ) {
    $self->{build} = $build;
    unlink $self->installed_module;
    symlink $build->module, $self->installed_module or croak "cannot install the module: $!";
    return;
}

sub configuration ($self) {
    $self->install( $self->{build} );
    local $ENV{SHORTLINK_MODULE} = $self->installed_module;
    return $self->SUPER::configuration;
}

1;
