# A binary upgrade under load drops no request and no click.
use v5.36;
use lib 't/lib';

use Stack qw(finish in_background read_file scratch_folder tally wait_until write_file);
use Stack::Environment qw($BAD_LOG_LINE);
use Test::More;

# nginx takes USR2 only as a daemon, and starts the new binary by the path that it was started with. It hands on only the
# variables that are named, and the sanitizers need theirs.
my $node    = Stack::Nginx->new( store => Stack::MariaDB->start, main => 'env LD_PRELOAD; env ASAN_OPTIONS; env UBSAN_OPTIONS;' );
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

my $done     = scratch_folder() . '/done';
my $visitor  = sub { my @statuses; push @statuses, $node->get('/abc')->{status} until -e $done; return @statuses };
my @visitors = map { in_background($visitor) } 1 .. 3;

await_more_clicks();
kill 'USR2', $masters[0];
push @masters, wait_until( 'the new master', sub { my $pid = eval { master() } // 0; $pid != $masters[0] && $pid } );
await_more_clicks();
kill 'QUIT', $masters[0];
wait_until( 'the old master to end', sub { has_ended( $masters[0] ) } );
shift @masters;
await_more_clicks();
write_file( $done, q{} );

my @statuses = map { $_->() } @visitors;
is_deeply tally(@statuses), { 302 => scalar @statuses }, 'every request is redirected';
wait_until( 'all clicks', sub { clicks() >= @statuses } );
is clicks(), scalar @statuses, 'and counted once';

kill 'QUIT', @masters;
wait_until( 'the new master to end', sub { has_ended( $masters[0] ) } );
@masters = ();
unlike $node->error_log, $BAD_LOG_LINE, 'with no alert';

finish;
