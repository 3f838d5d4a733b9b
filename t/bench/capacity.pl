# What one edge and one centre can carry, over TLS on loopback. They share a core here, so each rate is the work done
# over the CPU time that it took that side: what it would do in a second with a core of its own.
use v5.36;

use Bench              qw(alternate codes_file cpu_seconds database_seconds fill_links report scaled start_node zipf_file);
use Edges              qw(new_centre new_edge);
use List::Util         qw(max);
use Stack              qw(wait_until);
use Stack::Accounts    qw(must);
use Stack::Certificate qw(make_certificate);
use Stack::Clicks      qw(fold_uploads settle);
use Stack::Copy        qw(await_copy);

my $tls    = make_certificate('IP:127.0.0.1');
my $store  = Stack::MariaDB->start( arguments => ['--innodb-buffer-pool-size=512M'] );
my $centre = start_node( new_centre( store => $store, tls => $tls ) );
my ( $unclicked, @codes ) = fill_links( $centre, max 1000, scaled(100_000) );

# Or the centre would still be at its search index.
must $centre->api( GET => 'links?q=none' );

sub start_near_edge ($settings) {
    my $edge = start_node( new_edge( to => [ $centre->{door} ], tls => $tls, http => $settings ) );
    wait_until( 'the edge', sub { $edge->get('/none')->{status} == 404 } );
    return $edge;
}

# The work returns its number of visits.
sub measure ( $what, $edge, $work ) {
    my $seconds = sub () { ( cpu_seconds($edge), cpu_seconds($centre) + database_seconds($store) ) };
    my @before  = $seconds->();
    my $visits  = $work->();
    my @after   = $seconds->();
    report( "$what: the edge", '%.0f a second of CPU', $visits / ( $after[0] - $before[0] ) );
    report( 'The centre and MariaDB together', '%.0f a second of CPU', $visits / ( $after[1] - $before[1] ) );
    return $edge->stop;
}

sub store_clicks ( $edge, $file ) {
    my $clicks = alternate( $file, scaled(20), $edge );
    settle( $edge, $clicks, 600 );
    fold_uploads( $centre, $unclicked );
    must( $centre->api( GET => 'stats' ) )->{clicks} == $clicks or die "the stored clicks are not the redirects served\n";
    return $clicks;
}

my ( $copying, $zipf ) = ( start_near_edge(q{}), zipf_file( \@codes ) );
await_copy( $copying, 'ok' );
measure( 'Visits with their clicks stored and folded', $copying, sub () { store_clicks( $copying, $zipf ) } );

my $asking = start_near_edge('shortlink_copy off; shortlink_cache_bypass 1; shortlink_clicks off;');
measure( 'Visits that each ask the centre', $asking, sub () { alternate( codes_file(@codes), scaled(10), $asking ) } );
