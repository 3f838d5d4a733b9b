# nginx's USR2, with the same build on both sides. The upgrade from a release has its own test in t/slow/.
use v5.36;
use lib 't/lib';

use Stack              qw(finish read_file repeat_during tally wait_until);
use Stack::Environment qw($BAD_LOG_LINE);
use Test::More;

# nginx takes USR2 only as a daemon, and starts the new binary by the path that it was started with. It hands on only the
# variables that are named, and the sanitizers need theirs.
my $node    = Stack::Nginx->new( store => Stack::MariaDB->start( lean => 1, patient => 1 ), main => 'env LD_PRELOAD; env ASAN_OPTIONS; env UBSAN_OPTIONS;' );
my @command = $node->command;
splice @command, -2;
$command[0] = $node->run_client( 'sh', '-c', 'command -v "$0"', $command[0] ) =~ s/\n//r;
my $pid_file = $node->folder . '/nginx.pid';
my @masters;

END { kill 'TERM', @masters }

sub master () { return wait_until( 'a master', sub { -s $pid_file && read_file($pid_file) + 0 } ) }
sub has_ended ($pid) { return !-e "/proc/$pid/fd/2" }

system(@command) == 0 or die "nginx did not start\n";
@masters = master();
$node->create( code => 'abc' );

sub clicks () { return $node->api( GET => 'links/abc' )->{json}{clicks} }

sub await_more_clicks () {
    my $before = clicks();
    return wait_until( 'more clicks', sub { clicks() > $before } );
}

sub upgrade () {
    await_more_clicks();
    kill 'USR2', $masters[0];
    push @masters, wait_until( 'the new master', sub { my $pid = eval { master() } // 0; $pid != $masters[0] && $pid } );
    await_more_clicks();
    kill 'QUIT', $masters[0];
    wait_until( 'the old master to end', sub { has_ended( $masters[0] ) } );
    shift @masters;
    return await_more_clicks();
}

my @statuses = repeat_during( 3, sub ($) { $node->get('/abc')->{status} }, \&upgrade );
is_deeply tally(@statuses), { 302 => scalar @statuses }, 'every request is redirected while a new master of the same build takes over';
wait_until( 'all clicks', sub { clicks() >= @statuses } );
is clicks(), scalar @statuses, 'and counted once';

kill 'QUIT', @masters;
wait_until( 'the new master to end', sub { has_ended( $masters[0] ) } );
@masters = ();
unlike $node->error_log, $BAD_LOG_LINE, 'with no alert';

finish;
