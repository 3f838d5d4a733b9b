# However large the links of one commit are, the origin sends them in pages of a few megabytes, and all of them arrive.
use v5.36;
use lib 't/lib';

use Fleet qw(destination);
use Stack qw(eventually_is finish tally);
use Stack::Accounts qw(must);
use Stack::Copy     qw(await_copy each_origin);
use Test::More;

my @CODES = map {"l$_"} 1 .. 75;
my $LONG  = 'https://example.com/' . 'x' x 8000;
my @RULES = map { { if => { country => $_ }, url => "$LONG/$_" } } qw(AT BE CH DE DK ES FI FR);

each_origin sub ($scene) {
    my $centre = $scene->centre;
    $centre->reload( http => 'client_max_body_size 16m;' );
    my $node = $scene->start_node;
    await_copy( $node, 'ok', 0 );
    must $centre->api( POST => 'batch', { links => [ map { { code => $_, url => 'https://example.com/right', rules => \@RULES } } @CODES ] } );
    await_copy( $node, 'ok', scalar @CODES );
    eventually_is sub { scalar( () = $node->error_log =~ /the copy is complete/g ) }, 2, 'what the page of the log left out comes with a scan';
    $_->crash for $node, $scene->network;
    $node->start;
    is_deeply tally( map { destination( $node, $_ ) } @CODES ), { right => scalar @CODES }, 'and the copy holds every link';
};

finish;
