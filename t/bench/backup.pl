# Backup and restore of a million links, each with statistics, from MariaDB to SQLite and back.
use v5.36;
use lib 't/lib';

use Bench         qw(load_links private_bytes report scaled);
use Carp          qw(croak);
use List::Util    qw(max);
use Stack         qw(read_file repeat_during scratch_folder wait_until);
use Stack::Clicks qw(flood fold_uploads settle %AGENT);
use Stack::Ctl    qw(ctl);
use Time::HiRes   qw(sleep time);

my $LINKS   = scaled(1_000_000);
my $CLICKED = scaled(20_000);
my $folder  = scratch_folder();

sub start_ready ($store) {
    my $node = Stack::Nginx->start( store => $store, workers => 1, quiet => 1 );
    wait_until( 'the store', sub { $node->api( GET => 'links' )->{success} } );
    return $node;
}

sub start_mariadb () { return Stack::MariaDB->start( arguments => [qw(--innodb-buffer-pool-size=1G --innodb-log-file-size=512M)] ) }

# Some links are really clicked, and the others get the row of one of those.
sub start_filled () {
    my $store = start_mariadb();
    my $node  = start_ready($store);
    load_links( $store, $LINKS );
    my ( $unclicked, @codes ) = split /\n/, $store->sql( 'SELECT code FROM shortlink_links ORDER BY code LIMIT ' . ( $CLICKED + 1 ) );
    flood( $node, scalar @codes, sub ($number) { ( "/$codes[$number - 1]", "User-Agent: $AGENT{chrome}" ) } ) == @codes or croak 'some answers were no 302';
    settle( $node, scalar @codes );
    fold_uploads( $node, $unclicked );
    $node->stop;
    my @columns = grep { $_ ne 'code' } map { ( split /\t/ )[0] } split /\n/, $store->sql('SHOW COLUMNS FROM shortlink_link_stats');
    $store->sql( 'INSERT INTO shortlink_link_stats (code, ' . join( q{,}, @columns ) . ') SELECT l.code, ' . join( q{,}, map {"s.$_"} @columns )
            . " FROM shortlink_links l, shortlink_link_stats s WHERE s.code = '$codes[0]' AND l.code > '$codes[-1]' ORDER BY l.code" );
    return $store;
}

sub measure ( $what, $store, @arguments ) {
    my $node = start_ready($store);
    my $seconds;
    my @memory = repeat_during 1, sub ($) { sleep 0.1; private_bytes($node) }, sub {
        my $start = time;
        my $run   = ctl( $node, { under => [ qw(time -f %M -o), "$folder/memory" ] }, @arguments );
        $seconds = time - $start;
        croak "$what failed: $run->{err}" if $run->{status};
    };
    $node->stop;
    $store->sql('SELECT COUNT(*) FROM shortlink_links') == $LINKS or croak 'links are missing';
    return report "$what, $LINKS links with statistics", '%.1f s; worker %.0f MB, shortlinkctl %.0f MB', $seconds, max( 0, @memory ) / 1e6,
        read_file("$folder/memory") * 1024 / 1e6;
}

my ( $source, $sqlite ) = ( start_filled(), Stack::SQLite->start );
measure( 'Backup of MariaDB', $source, qw(backup -o), "$folder/first" );
$source->crash;
measure( 'Restore into SQLite', $sqlite, restore => "$folder/first" );
measure( 'Backup of SQLite', $sqlite, qw(backup -o), "$folder/second" );
my $target = start_mariadb();
measure( 'Restore into MariaDB', $target, restore => "$folder/second" );
$target->crash;
report 'The size of that backup', '%.0f MB', ( -s "$folder/second" ) / 1e6;
