package Stack::Ctl;

# Runs shortlinkctl against a Stack::Nginx, as the admin.

use v5.36;

use Carp     qw(croak);
use Exporter qw(import);
use JSON::PP;
use POSIX qw(_exit);
use Stack::Client;
use Stack::Environment qw(build_folder read_file scratch_folder write_file);

our @EXPORT_OK = qw(ctl ctl_json file_of);

# A new file with these bytes.
sub file_of ($content) {
    state $folder = scratch_folder();
    state $count  = 0;
    return write_file( "$folder/$$-" . ++$count, $content );
}

# Returns status, and out and err as bytes. A hash before the arguments may give: input; env; and under, a command
# that runs the program.
sub ctl ( $node, @arguments ) {
    my %options = ref $arguments[0] ? %{ shift @arguments } : ();
    my ( $in, $out, $err ) = map { file_of($_) } $options{input} // q{}, q{}, q{};
    my $pid = fork // croak "cannot fork: $!";
    if ( !$pid ) {
        local %ENV = ( %ENV, no_proxy => q{*}, SHORTLINK_API => $node->url('/api/'), SHORTLINK_KEY => $Stack::Client::ADMIN_KEY,
            %{ $options{env} // {} } );
        open STDIN,  '<', $in  or _exit(126);
        open STDOUT, '>', $out or _exit(126);
        open STDERR, '>', $err or _exit(126);
        my @command = ( @{ $options{under} // [] }, build_folder() . '/shortlinkctl', @arguments );
        exec { $command[0] } @command or _exit(127);
    }
    waitpid $pid, 0;
    return { status => $? & 127 ? 128 + ( $? & 127 ) : $? >> 8, out => read_file($out), err => read_file($err) };
}

# With --json. Returns the objects that were printed, or in scalar context the last.
sub ctl_json ( $node, @arguments ) {
    my $run     = ctl( $node, @arguments, '--json' );
    my @objects = map { decode_json($_) } split /\n/, $run->{out};
    croak "shortlinkctl printed nothing: $run->{err}" if !@objects;
    return wantarray ? @objects : $objects[-1];
}

1;
