package Stack::Clock;

# A clock that the test sets, for an nginx under libfaketime. ASan cannot share a process with that, so the tests that
# use it are in t/slow/.
#
# Options:
#   wall_only      leaves the monotonic clock alone, as a wrong date does
#   wakes_threads  lets the module's threads wake by this clock; unless it or wall_only is set, their timed sleeps never end

use v5.36;

use Carp               qw(croak);
use Packaging          qw(output_of);
use Stack::Environment qw(project_root scratch_folder write_file);

sub new ( $class, %options ) {
    my $folder = scratch_folder();
    my ($faketime) = glob '/usr/lib/*/faketime/libfaketimeMT.so.1';
    croak 'libfaketime is not installed' if !$faketime;
    my %variables = (
        LD_PRELOAD                   => join( q{ }, $faketime, $options{wakes_threads} ? build_short_waits($folder) : () ),
        FAKETIME_TIMESTAMP_FILE      => "$folder/offset",
        FAKETIME_NO_CACHE            => 1,
        FAKETIME_DONT_FAKE_MONOTONIC => $options{wall_only} ? 1 : 0,
        FAKETIME_FORCE_MONOTONIC_FIX => 0,
    );
    my $self = bless { variables => \%variables }, $class;
    $self->set_offset(0);
    return $self;
}

sub build_short_waits ($folder) {
    output_of( qw(cc -shared -fPIC -Wall -Werror -o), "$folder/short_waits.so", project_root() . '/t/lib/short_waits.c' );
    return "$folder/short_waits.so";
}

# Puts the clock that many seconds ahead of the true one, or behind it.
sub set_offset ( $self, $seconds ) {
    my $path = $self->{variables}{FAKETIME_TIMESTAMP_FILE};
    rename write_file( "$path.new", sprintf "%+.3f\n", $seconds ), $path or croak "cannot write $path: $!";
    return $self->{offset} = $seconds;
}

sub advance ( $self, $seconds ) { return $self->set_offset( $self->{offset} + $seconds ) }

# Starts a Stack::Nginx that has been made, on this clock. nginx hands its workers only the variables that are named.
sub start_node ( $self, $node ) {
    my $variables = $self->{variables};
    local @ENV{ keys %{$variables} } = values %{$variables};
    $node->{conf} = $node->configuration . join q{}, map {"env $_;\n"} sort keys %{$variables};
    return $node->start;
}

1;
