# How soon clicks are stored, what stats cost, and how much memory distinct headers take.
use v5.36;
use lib 't/lib';

use Bench         qw(codes_file fill_links median report scaled start_node wrk zipf_file);
use List::Util    qw(max sum0);
use Stack         qw(build_folder read_file wait_until);
use Stack::Clicks qw(metric settle spool_files spool_folder);
use Time::HiRes   qw(time);

sub redirects ($node) { return sum0 map { metric( $node, 'requests_total', result => $_ ) } qw(ok stale) }
sub stored ($store) { return $store->sql('SELECT COALESCE(SUM(clicks), 0) FROM shortlink_totals') }

sub freshness ( $store, $node ) {
    $node->create( code => 'fresh' );
    my @waits;
    for my $clicks ( 1 .. 3 ) {
        my $started = time;
        $node->get('/fresh');
        wait_until( 'the click', sub { $node->api( GET => 'links/fresh' )->{json}{clicks} == $clicks } );
        push @waits, time - $started;
    }
    report 'From a click to the link\'s count, ' . $store->name, '%.1f s at most', max @waits;
    return;
}

sub backlog ( $store, $node, $what, $file ) {
    my ( $served, $kept ) = ( redirects($node), stored($store) );
    wrk( $node, scaled(30), 'visit.lua', $file );
    my $ended = time;
    settle( $node, redirects($node) - metric( $node, 'clicks_dropped_total' ), 600 );
    my $wait = time - $ended;
    ( $served, $kept ) = ( redirects($node) - $served, stored($store) - $kept );
    report 'Backlog after ' . scaled(30) . " s on $what, " . $store->name, '%.1f s; %d of %d clicks stored', $wait, $kept, $served;
    die "the stored clicks are not the redirects served\n" if $kept != $served;
    return;
}

sub stats_time ( $store, $node ) {
    my %clicks = ( small => scaled(100_000), large => scaled(10_000_000) );
    for my $code ( sort keys %clicks ) {
        $node->create( code => $code );
        system( build_folder() . '/make_spool', spool_folder($node), $code, $clicks{$code}, 28 ) == 0 or die "make_spool failed\n";
    }
    wait_until( 'the upload', sub { !spool_files($node) }, 600 );
    my %times;
    for my $code ( ( sort keys %clicks ) x 41 ) {
        my $started = time;
        my $reply   = $node->api( GET => "links/$code/stats", undef, raw => 1 );
        push @{ $times{$code} }, time - $started;
        $reply->{content} =~ /"clicks":$clicks{$code},"countries"/ or die "the stats of $code are wrong\n";
    }
    my ( $large, $small ) = map { 1000 * median( @{ $times{$_} } ) } qw(large small);
    report "Stats of 28 days, $clicks{large} over $clicks{small} clicks, " . $store->name, '%.2f (%.1f ms over %.1f ms)', $large / $small, $large, $small;
    return;
}

sub peak_megabytes ($node) { return sum0( map { read_file("/proc/$_/status") =~ /^VmHWM:\s*(\d+)/m } $node->workers ) / 1024 }

# Bounded memory shows as a peak that stays where it is while the clicks go on.
sub memory () {
    my $store = Stack::SQLite->start;
    my $node  = start_node( store => $store );
    $node->create( code => 'one' );
    for ( 1 .. 3 ) {
        wrk( $node, scaled(4), 'distinct.lua', 'one' );
        settle( $node, redirects($node) - metric( $node, 'clicks_dropped_total' ), 600 );
        report 'Peak memory, every referrer and user agent distinct', '%.0f MB after %d clicks', peak_megabytes($node), stored($store);
    }
    return;
}

for my $kind (qw(SQLite MariaDB)) {
    my $store = "Stack::$kind"->start;
    my $node  = start_node( store => $store, http => 'shortlink_zone 64m;' );
    my @codes = fill_links( $node, scaled(100_000) );
    freshness( $store, $node );
    backlog( $store, $node, @codes . ' Zipf links', zipf_file( \@codes ) );
    backlog( $store, $node, 'one hot link',         codes_file( $codes[0] ) );
    stats_time( $store, $node );
}
memory();
