use v5.36;
use lib 't/lib';

use Fleet qw(await_destination await_log destination edit_link make_link started_node);
use Stack qw(eventually eventually_is finish tally);
use Test::More;

my $primary = Stack::MariaDB->start( arguments => [qw(--log-bin=binlog --server-id=1 --userstat=ON)] );
my $replica = Stack::MariaDB->start( arguments => [qw(--server-id=2 --read-only --skip-slave-start)] );
$primary->sql(q{CREATE USER copier IDENTIFIED BY 'secret'; GRANT REPLICATION SLAVE ON *.* TO copier});
$replica->sql( q{CHANGE MASTER TO MASTER_HOST='127.0.0.1', MASTER_USER='copier', MASTER_PASSWORD='secret', MASTER_PORT=} . $primary->port . '; START SLAVE' );

sub await_replica () {
    my $position = $primary->sql('SELECT @@gtid_binlog_pos');
    return $replica->sql("SELECT MASTER_GTID_WAIT('$position', 60)") == 0 || die "the replica is stuck\n";
}

sub links_read_at_primary () {
    return $primary->sql(q{SELECT COALESCE(SUM(rows_read), 0) FROM information_schema.table_statistics WHERE table_name = 'shortlink_links'});
}

# The primary also answers while the replica is slow or a poll is late, and search indexes read there. So a count that
# has to be low is taken until it is.
sub reads_at_primary_for ( $node, @codes ) {
    my $before = links_read_at_primary();
    $node->get( "/$_", 'x-bypass' => 1 )->{source} eq 'store' or die "/$_ was not looked up\n" for @codes;
    return links_read_at_primary() - $before;
}

my $writer = started_node( store => $primary->directive('timeout=20s'), http => 'shortlink_clicks off;' );
make_link( $writer, $_, 'old' ) for qw(edited deleted quiet), map {"link$_"} 1 .. 40;
await_replica();
my %edge = (
    store => $primary->directive( 'timeout=20s replica=' . $replica->address ),
    http  => 'shortlink_clicks off; shortlink_cache_bypass $http_x_bypass;',
);
my $edge = started_node(%edge);

is_deeply tally( map { destination( $edge, "link$_" ) } 1 .. 10 ), { old => 10 }, 'links are found';
eventually_is sub { reads_at_primary_for( $edge, map {"link$_"} 1 .. 10 ) }, 0, 'on the replica';

$replica->sql('STOP SLAVE');
edit_link( $writer, 'edited', 'new' );
$writer->api( DELETE => 'links/deleted' );
is_deeply tally( map { make_link( $writer, "new$_", 'new' ) && destination( $edge, "new$_" ) } 1 .. 10 ), { new => 10 },
    'a link that the replica lacks gives no 404';
edit_link( $writer, 'link1', 'polled' );
await_destination( $edge, 'link1', 'polled' );
is_deeply [ map { destination( $edge, $_ ) } qw(edited deleted unknown) ], [ 'new', 410, 404 ], 'what it holds outdated is not served';
is_deeply [ map { destination( started_node(%edge), $_ ) } qw(edited deleted) ], [ 'new', 410 ], 'nor by a node that starts after the edits';
edit_link( $edge, 'link11', 'own' );
is destination( $edge, 'link11' ), 'own', 'a node sees its own edit at once';

eventually sub { reads_at_primary_for( $edge, map {"link$_"} 12 .. 20 ) < 3 }, 'links that were not edited still come from the lagging replica';

$replica->freeze;
is_deeply tally( map { destination( $edge, "link$_" ) } 21 .. 40 ), { old => 20 }, 'a frozen replica is passed by';
$replica->thaw;
await_log( $edge, qr/the replica answers again/ );

edit_link( $edge, 'link2', 'new' );
$primary->crash;
await_log( $edge, qr/the store is unavailable/ );
eventually_is sub { my $reply = $edge->get('/quiet'); $reply->{location} && $reply->{result} }, 'stale',
    'without the primary, the replica serves links as stale';
is_deeply [ map { destination( $edge, $_ ) } qw(link2 unknown) ], [ 503, 503 ], 'but neither an outdated one nor a 404';

finish;
