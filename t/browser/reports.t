# Runs the flows of t/browser/reports/ on a store with clicks of the past, and with no click log.
use v5.36;
use lib 't/lib';

use Browser        qw(run_flows);
use Stack          qw(finish);
use Stack::Uploads qw(upload_clicks);
use Time::Piece;

sub clicks ( $count, $code, $time, %labels ) {
    return ( { code => $code, time => Time::Piece->strptime( $time, '%Y-%m-%d %H:%M' )->epoch, %labels } ) x $count;
}

# 110 campaigns have two clicks on each of 10 channels. "wide" wins, although none of its cells is among the top 1,000.
sub campaign_clicks () {
    my @clicks = map { clicks( 1, 'many', '2025-07-20 16:00', campaign => 'wide', channel => "h$_" ) } 1 .. 60;
    for my $campaign ( map {"c$_"} 101 .. 210 ) {
        for my $time ( '2025-07-10 12:00', '2025-07-20 15:59' ) {
            push @clicks, map { clicks( 1, 'many', $time, campaign => $campaign, channel => "h$_" ) } 1 .. 10;
        }
    }
    return @clicks, clicks( 1, 'many', '2025-07-10 12:00', campaign => '=1;=2', channel => 'h1' );
}

my $store = Stack::SQLite->start;
my $node  = Stack::Nginx->start( store => $store, workers => 1 );
$node->create( code => $_ ) for qw(zoned autumn many);

# In Los Angeles, 2 November 2025 had 25 hours, from 07:00 UTC on.
my @autumn = ( '2025-11-02 06:59', '2025-11-02 07:00', '2025-11-02 08:30', '2025-11-02 09:30', '2025-11-03 07:59', '2025-11-03 08:00' );
upload_clicks(
    $store,
    clicks( 16, 'zoned', '2025-12-25 18:10' ),
    clicks( 32, 'zoned', '2025-12-26 06:33' ),
    ( map { clicks( 1, 'autumn', $_ ) } @autumn ),
    campaign_clicks()
);

run_flows( 'reports', $node->url );

finish;
