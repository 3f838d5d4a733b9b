package Release::WayBack;

# "Going back" in docs/upgrading.md: from an upgraded store, by the backup of before, to the release.

use v5.36;

use Exporter         qw(import);
use Release::Compare qw(is_kept);
use Release::Nginx;
use Release::Sample;
use Stack         qw(scratch_folder wait_until);
use Stack::Clicks qw(spool_files);
use Test::More;

our @EXPORT_OK = qw(goes_back);

# Each takes the backup, and returns the code that loads it in place of the store.
my %BACK_UP = (
    MariaDB => sub ($store) {
        my $dump = $store->backup;
        return sub () { $store->sql("DROP DATABASE shortlink; CREATE DATABASE shortlink; USE shortlink; $dump") };
    },
    SQLite => sub ($store) {
        my $file = scratch_folder() . '/backup.db';
        $store->sql("VACUUM INTO '$file'");
        return sub () {
            unlink map { $store->path . $_ } qw(-wal -shm);
            rename $file, $store->path or die "cannot replace the store: $!\n";
        };
    },
);

sub goes_back ( $release, $new, $store ) {
    my $node   = Release::Nginx->start( build => $release, store => $store, workers => 1, http => $Release::Sample::SETTINGS );
    my $sample = Release::Sample->fill($node);
    $node->reload;
    wait_until( 'the upload', sub { !spool_files($node) } );
    my $answers = $sample->answers;
    $node->stop;
    my $restore = $BACK_UP{ $store->name }->($store);

    $node->install($new);
    $node->start;
    $node->create( code => 'later' );
    $node->stop;

    $restore->();
    $node->install($release);
    $node->{http} .= 'shortlink_state_path ' . scratch_folder() . '/state;';
    $node->start;
    is_kept( $answers, $sample->answers, 'the release answers as it did at the backup' );
    is $node->get('/later')->{status},                                                             404, 'a link from after the upgrade is undone';
    is $node->api( POST => 'links', { url => 'https://example.com/', code => 'later' } )->{status}, 201, 'and the release writes again';
    return $node->stop;
}

1;
