# The backup and the restore of an SQLite store, by the steps in docs/operations.md.
use v5.36;
use lib 't/lib';

use File::Copy      qw(copy);
use Fleet           qw(destination edit_link make_link started_node);
use Packaging       qw(output_of);
use Stack           qw(finish project_root read_file repeat_during scratch_folder tally wait_until);
use Stack::Accounts qw(add_user);
use Test::More;

my ($command) = read_file( project_root() . '/docs/operations.md' ) =~ /^(sqlite3 .*VACUUM INTO .*)$/m or die "the manual has no backup of SQLite\n";

my $store  = Stack::SQLite->start;
my $node   = started_node( store => $store );
my $folder = scratch_folder();
my $key    = add_user( $node, 'alice' );
make_link( $node, "link$_", 'kept' ) for 1 .. 20;
ok -s $store->path . '-wal', 'the newest links of a running node are in the write-ahead log';

sub back_up () {
    wait_until( 'writes to be under way', sub { $store->sql('SELECT COUNT(*) FROM shortlink_links') > 20 } );
    return output_of( 'sh', '-c', 'cd "$0" && ' . $command =~ s{/var/lib/shortlink/links[.]db}{"\$1"}r, $folder, $store->path );
}

my @statuses = repeat_during( 1, sub ($) { $node->api( POST => 'links', { url => 'https://example.com/', reuse => \0 } )->{status} }, \&back_up );
is_deeply tally(@statuses), { 201 => scalar @statuses }, 'creates go on during a backup';

edit_link( $node, 'link1', 'undone' );
make_link( $node, 'late', 'undone' );
$node->stop;
unlink map { $store->path . $_ } qw(-wal -shm);
copy( "$folder/links-backup.db", $store->path ) or die "cannot restore the backup: $!\n";
is $store->sql('PRAGMA integrity_check'), 'ok', 'the backup is sound';

$node->start;
is_deeply tally( map { destination( $node, "link$_" ) } 1 .. 20 ), { kept => 20 }, 'once restored, it has every link as it was';
is destination( $node, 'late' ),                                   404,            'and none that came later';
is $node->api( GET => 'me', undef, key => $key )->{json}{name},    'alice',        'its keys work';
is $node->api( POST => 'links', { code => 'late', url => 'https://example.com/' } )->{status}, 201, 'and it takes new links';

finish;
