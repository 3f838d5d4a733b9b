package Release::Statistics;

# Statistics that a release has summed up and cut, over many days, give the same reports after the upgrade.

use v5.36;

use Exporter  qw(import);
use List::Util qw(sum0);
use Packaging qw(output_of);
use POSIX     qw(strftime);
use Release::Compare qw(is_kept);
use Release::Nginx;
use Stack         qw(wait_until);
use Stack::Clicks qw(flood settle spool_files spool_folder);
use Test::More;

our @EXPORT_OK = qw(busy_statistics_are_kept);

my $LINKS = 1100;

sub fill ( $release, $node ) {
    my @links = map { { url => 'https://example.com/', code => "n$_", campaign => "c$_" } } 1 .. $LINKS;
    $node->api( POST => 'batch', { links => [ splice @links, 0, 1000 ] } ) while @links;
    $node->create( code => $_ ) for qw(busy quiet named unclicked);

    # More values than its lists keep, in several uploads.
    for my $round ( 1, 2 ) {
        flood( $node, $LINKS, sub ($number) {"/n$number"} );
        flood( $node, 300, sub ($number) { ( '/named?utm_source=h' . $number * $round, "Referer: https://r$number.example/" ) } );
        settle( $node, $round * ( $LINKS + 300 ) );
    }
    output_of( 'cmake', '--build', $release->folder, '--target', 'make_spool' );
    output_of( $release->folder . '/make_spool', spool_folder($node), @{$_} ) for [ busy => 30_000, 40 ], [ quiet => 200, 70 ];
    return wait_until( 'the upload', sub { !spool_files($node) } );
}

sub busy_statistics_are_kept ( $release, $build, $store ) {
    my $node = Release::Nginx->start( build => $release, store => $store, workers => 1 );
    fill( $release, $node );
    my $ago = sub ($hours) { strftime '%FT%TZ', gmtime time - $hours * 3600 };
    my @paths;
    for my $hours ( [ 2000, -50 ], [ 900, 101 ], [ 30, 7 ], [ 1, -1 ] ) {
        push @paths, map { sprintf '%s?limit=1000&interval=hour&from=%s&to=%s', $_, map { $ago->($_) } @{$hours} } 'stats', map {"links/$_/stats"} qw(busy quiet named);
    }
    my %before = map { $_ => $node->api( GET => $_ )->{json} } @paths;
    is $before{ $paths[0] }{clicks}, 30_200 + 2 * ( $LINKS + 300 ), 'the release has stored the clicks';

    $node->stop;
    $node->install($build);
    $node->start;
    is_kept( $before{$_}, $node->api( GET => $_ )->{json}, "GET $_" ) for @paths;
    my $named = $node->api( GET => $paths[3] )->{json};
    is $named->{rest}{channels} + sum0( map { $_->{clicks} } @{ $named->{channels} } ), 600, 'what it cut from a list is the rest';
    return $node->stop;
}

1;
