# What history costs an edit and a create. The release keeps none, so SHORTLINK_BENCH_RELEASED gives the yardstick.
use v5.36;
use lib 't/lib';

use Bench qw(codes_file each_build fill_alike median report report_each scaled start_node wrk);
use Stack;

my $KEY    = $Stack::Client::ADMIN_KEY;
my $ROUNDS = 5;

# The builds take turns, so that the machine's moods hit both.
sub compare ( $what, $nodes, $script, $arguments_of_round ) {
    my @rounds;
    for my $round ( 1 .. $ROUNDS ) {
        push @rounds, [ map { scalar wrk( $_, scaled(3), $script, $KEY, $arguments_of_round->($round) ) } @{$nodes} ];
    }
    for my $build ( keys @{$nodes} ) {
        $nodes->[$build]{rate} = median( map { $_->[$build] } @rounds );
    }
    report_each "$what a second", '%.0f', map { $_->{rate} } @{$nodes};
    report 'Over the release\'s', '%.2f', median( map { $_->[0] / $_->[1] } @rounds ) if @{$nodes} > 1;
    return;
}

for my $kind (qw(SQLite MariaDB)) {
    my @nodes  = each_build sub ($) { start_node( store => "Stack::$kind"->start ) };
    my $codes  = codes_file( fill_alike( scaled(20_000), @nodes ) );
    my $events = sub { $nodes[0]{store}->sql('SELECT COUNT(*) FROM shortlink_events') };
    compare( "$kind, creates", \@nodes, 'create.lua', sub ($round) {"round$round"} );
    report 'Events that they stored', '%d', $events->();
    compare( "$kind, edits", \@nodes, 'edit.lua', sub ($) {$codes} );
    $events->() or die "the edits left no history\n";
}
