# An edge whose centre has lost part of the change log.
use v5.36;
use lib 't/lib';

use Edges      qw(must_sync start_centre start_edge);
use File::Copy qw(copy);
use File::Path qw(remove_tree);
use Fleet      qw(destination edit_link make_link);
use Stack      qw(eventually_is eventually_like finish);
use Stack::Proxy;
use Test::More;

my $store  = Stack::SQLite->start;
my $centre = start_centre( store => $store, workers => 1 );
my $line   = Stack::Proxy->start( to => $centre );
my $edge   = start_edge( to => [$line] );

sub answers () { return join q{ }, map { destination( $edge, $_ ) } qw(edited later) }

sub restore ( $backup, $keeps_state ) {
    $centre->stop;
    unlink glob $store->path . q{*};
    copy( $backup, $store->path ) or BAIL_OUT("cannot restore: $!") if $backup;
    remove_tree( $centre->folder . '/shortlink_temp', { keep_root => 1 } ) if !$keeps_state;
    return $centre->start;
}

make_link( $centre, 'edited', 'old' );
my $backup = $store->folder . '/backup.db';
$store->sql("VACUUM INTO '$backup'");

for my $keeps_state ( 1, 0 ) {
    edit_link( $centre, 'edited', 'new' );
    make_link( $centre, 'later' );
    must_sync($centre);
    is answers(), 'new later', 'the edge has changes that the backup lacks';
    restore( $backup, $keeps_state );
    eventually_is \&answers, 'old 404', $keeps_state ? 'it follows a restore that the centre has noticed' : 'and one that only it can notice';
    $centre->api( DELETE => "nodes/$_->{id}" ) for grep { $_->{kind} eq 'store' } @{ $centre->api( GET => 'nodes' )->{json}{nodes} };
}
like $edge->error_log, qr/the centre's store was restored or replaced/, 'and its log says so';

$line->crash;
edit_link( $centre, 'edited', 'unseen' );
make_link( $centre, 'later' );
$store->sql('DELETE FROM shortlink_changes WHERE position < (SELECT position FROM shortlink_change_head)');
$centre->reload;
$line->start;
eventually_is \&answers, 'unseen later', 'an edge that is behind the oldest entry starts again';
eventually_like sub { $edge->error_log }, qr/fell behind the change log/, 'and says so';

restore( undef, 0 );
eventually_is \&answers, '404 404', 'another store at the same URL replaces all';

finish;
