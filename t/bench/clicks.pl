# How soon clicks are stored, what stats cost, and how much memory distinct headers take.
use v5.36;
use lib 't/lib';

use Bench         qw(codes_file each_build fill_alike median report scaled start_node wrk zipf_file);
use List::Util    qw(max sum0);
use Stack         qw(build_folder read_file wait_until);
use Stack::Clicks qw(fold_uploads metric settle spool_files spool_folder);
use Time::HiRes   qw(time);

sub redirects ($node) { return sum0 map { metric( $node, 'requests_total', result => $_ ) } qw(ok stale) }
sub stored ($node) { return $node->api( GET => 'stats' )->{json}{clicks} }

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
    my ( $served, $kept ) = ( redirects($node), stored($node) );
    wrk( $node, scaled(30), 'visit.lua', $file );
    my $ended = time;
    settle( $node, redirects($node) - metric( $node, 'clicks_dropped_total' ), 600 );
    my $wait = time - $ended;
    ( $served, $kept ) = ( redirects($node) - $served, stored($node) - $kept );
    report 'Backlog after ' . scaled(30) . " s on $what, " . $store->name, '%.1f s; %d of %d clicks stored', $wait, $kept, $served;
    die "the stored clicks are not the redirects served\n" if $kept != $served;
    return;
}

sub stats_time ( $kind, @nodes ) {
    my %clicks = ( small => scaled(100_000), large => scaled(10_000_000) );
    each_build sub ($build) {
        my $node = $nodes[$build];
        for my $code ( sort keys %clicks ) {
            $node->create( code => $code );
            system( build_folder() . '/make_spool', spool_folder($node), $code, $clicks{$code}, 28 ) == 0 or die "make_spool failed\n";
        }
        wait_until( 'the upload', sub { !spool_files($node) }, 600 );
        fold_uploads( $node, 'fresh' ) if !$build;
    };
    my @times;
    for my $code ( ( sort keys %clicks ) x 41 ) {
        for my $build ( keys @nodes ) {
            my $started = time;
            my $reply   = $nodes[$build]->api( GET => "links/$code/stats", undef, raw => 1 );
            push @{ $times[$build]{$code} }, time - $started;
            $reply->{content} =~ /"clicks":$clicks{$code},"countries"/ or die "the stats of $code are wrong\n";
        }
    }
    return each_build sub ($build) {
        my ( $large, $small ) = map { 1000 * median( @{ $times[$build]{$_} } ) } qw(large small);
        report "Stats of 28 days, $clicks{large} over $clicks{small} clicks, $kind", '%.2f (%.1f ms over %.1f ms)', $large / $small, $large, $small;
    };
}

sub peak_megabytes ($node) { return sum0( map { read_file("/proc/$_/status") =~ /^VmHWM:\s*(\d+)/m } $node->workers ) / 1024 }

# Bounded memory shows as a peak that stays where it is while the clicks go on.
sub memory ($) {
    my $store = Stack::SQLite->start;
    my $node  = start_node( store => $store );
    $node->create( code => 'one' );
    for my $round ( 1 .. 12 ) {
        wrk( $node, scaled(4), 'distinct.lua', 'one' );
        settle( $node, redirects($node) - metric( $node, 'clicks_dropped_total' ), 600 );
        next if $round % 4;
        report 'Peak memory, every referrer and user agent distinct', '%.0f MB after %d clicks', peak_megabytes($node), stored($node);
    }
    return;
}

for my $kind (qw(SQLite MariaDB)) {
    my @stores = each_build sub ($) { "Stack::$kind"->start };
    my @nodes  = each_build sub ($build) { start_node( store => $stores[$build], http => 'shortlink_zone 64m;' ) };
    my @codes  = fill_alike( scaled(100_000), @nodes );
    my ( $zipf, $hot ) = ( zipf_file( \@codes ), codes_file( $codes[0] ) );
    each_build sub ($build) { freshness( $stores[$build], $nodes[$build] ) };
    each_build sub ($build) { backlog( $stores[$build], $nodes[$build], @codes . ' Zipf links', $zipf ) };
    each_build sub ($build) { backlog( $stores[$build], $nodes[$build], 'one hot link',         $hot ) };
    stats_time( $kind, @nodes );
}
each_build \&memory;
