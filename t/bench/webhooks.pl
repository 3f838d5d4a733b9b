# Whether a webhook keeps up with clicks and with an import, and what it costs the node.
use v5.36;
use lib 't/lib';

use Bench       qw(codes_file cpu_seconds fill_links on_load_core report scaled start_node zipf_file);
use Stack       qw(build_folder wait_until);
use Stack::Receiver;
use Time::HiRes qw(time);

my $RATE = 5000;

# Returns the seconds that it waited.
sub await_sum ( $receiver, $path, $name, $wanted ) {
    my $started = time;
    wait_until( "$wanted $name", sub { $receiver->sums($path)->{$name} >= $wanted }, 300 );
    die "too many $name have arrived\n" if $receiver->sums($path)->{$name} > $wanted;
    return time - $started;
}

for my $kind (qw(SQLite MariaDB)) {
    my $node     = start_node( store => "Stack::$kind"->start, http => 'shortlink_zone 64m;' );
    my $receiver = Stack::Receiver->start;

    my $links = scaled( $RATE * 15 );
    my $hook  = $receiver->subscribe( $node, '/links', 'link.created' );
    $receiver->answer( '/links', tally => 1 );
    my $started = time;
    my @codes   = fill_links( $node, $links );
    await_sum( $receiver, '/links', messages => $links );
    report "$links links created and delivered, $kind", '%.0f a second', $links / ( time - $started );
    $node->api( DELETE => "webhooks/$hook->{id}" );

    $receiver->subscribe( $node, '/clicks', 'link.clicked' );
    $receiver->answer( '/clicks', tally => 1 );
    my $total = 0;
    for ( [ 'Zipf links', zipf_file( \@codes, $links ) ], [ 'each link once', codes_file(@codes) ] ) {
        my ( $what, $file ) = @{$_};
        my $cpu = cpu_seconds($node);
        on_load_core( build_folder() . '/bursts', $file, $RATE, $node->port ) == 0 or die "some answers were no 302\n";
        my $lag = await_sum( $receiver, '/clicks', clicks => $total += $links );
        report "$links clicks at $RATE a second on $what, $kind", 'all delivered %.1f s later; %.1f us of CPU each', $lag, 1e6 * ( cpu_seconds($node) - $cpu ) / $links;
    }
}
