package Packaging;

# For tests of what is installed: commands, and copies of the source.

use v5.36;

use Carp     qw(croak);
use Exporter qw(import);
use Stack::Environment qw(project_root read_file scratch_folder);
use Stack::Process;

our @EXPORT_OK = qw(attempt output_of need_programs copy_source @IN_SPARE_TIME);

# Goes before a command that only computes, so that it does not slow the servers of the tests beside it.
our @IN_SPARE_TIME = qw(nice -n 10);

# Returns the exit code, and all that the command printed. A build in spare time may have to wait for all other tests.
sub attempt (@command) {
    state $log = scratch_folder() . '/output';
    unlink $log;
    my $status = Stack::Process->start( $log, @command )->await( 2 * 3600 );
    return ( $status >> 8 || $status, read_file($log) );
}

# What the command printed, without the last line end. Dies if it fails.
sub output_of (@command) {
    my ( $code, $output ) = attempt(@command);
    croak "`@command` failed with $code:\n" . substr $output, -4000 if $code;
    return $output =~ s/\n\z//r;
}

sub need_programs (@names) {
    my @missing = grep { ( attempt( 'sh', '-c', 'command -v "$0"', $_ ) )[0] } @names;
    croak "this test needs @missing; scripts/test --slow installs what it needs" if @missing;
    return;
}

# What a fresh clone would hold, were everything committed.
sub copy_source ($folder) {
    my $copy = 'mkdir -p "$1" && cd "$0" && git ls-files -z --cached --others --exclude-standard'
        . ' | tar -c --null --ignore-failed-read --files-from=- | tar -x -C "$1"';
    output_of( 'bash', '-o', 'pipefail', '-c', $copy, project_root(), $folder );
    return $folder;
}

1;
