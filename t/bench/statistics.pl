# What a click costs nginx and MariaDB together, at an ordinary rate, and what its first one stores for a link.
use v5.36;
use lib 't/lib';

use Bench         qw(codes_file cpu_seconds database_seconds each_build fill_links on_load_core report_each scaled start_bare start_node zipf_file);
use List::Util    qw(shuffle);
use Stack         qw(build_folder);
use Stack::Clicks qw(await_folds settle);
use Time::HiRes   qw(sleep time);

my $BURSTS = build_folder() . '/bursts';    # The release has no such tool.
my $RATE   = 3000;
my $CLICKS = scaled( 60 * $RATE );

sub stored_bytes ($store) {
    my @tables = split /\n/, $store->sql('SHOW TABLES');
    $store->sql( 'ANALYZE TABLE ' . join q{,}, @tables );
    return $store->sql(q{SELECT SUM(data_length + index_length) FROM information_schema.tables WHERE table_schema = 'shortlink'});
}

sub send_clicks ( $node, $file, $rate ) {
    on_load_core( $BURSTS, $file, $rate, $node->port ) == 0 or die "some answers were no 302\n";
    return;
}

# The CPU seconds that the work costs each meter, less what that uses in the same time when idle.
sub cost_of ( $work, @meters ) {
    my $rates_during = sub ($code) {
        my ( $started, @before ) = ( time, map { $_->() } @meters );
        $code->();
        return ( time - $started, map { $meters[$_]->() - $before[$_] } keys @meters );
    };
    my ( $rest, @idle ) = $rates_during->( sub { sleep scaled(8) } );
    my ( $time, @busy ) = $rates_during->($work);
    return map { $busy[$_] - $idle[$_] * $time / $rest } keys @meters;
}

# Every link is in shared memory, and none has been clicked.
sub start_filled ($links) {
    my $store = Stack::MariaDB->start( arguments => ['--innodb-buffer-pool-size=512M'] );
    my %node  = ( store => $store, http => 'shortlink_zone 128m; shortlink_poll_interval 10s;' );
    my $node  = start_node( %node, server => 'shortlink_clicks off;' );
    my @codes = fill_links( $node, $links );
    send_clicks( $node, codes_file(@codes), 1_000_000 );
    $node->reload( server => q{} );
    return { store => $store, node => $node, codes => \@codes };
}

sub measure ( $what, $links, $make_file ) {
    my @builds = each_build sub ($) { start_filled($links) };
    my $file   = $make_file->( $builds[0]{codes} );
    my $bare   = start_bare();
    my ($yardstick) = cost_of( sub { send_clicks( $bare, $file, $RATE ) }, sub { cpu_seconds($bare) } );
    for my $build (@builds) {
        my ( $store, $node ) = @{$build}{qw(store node)};
        my $before = stored_bytes($store);
        my $work   = sub { send_clicks( $node, $file, $RATE ); settle( $node, $CLICKS ); await_folds( $store, 300 ) if $build == $builds[0] };
        @{$build}{qw(nginx database)} = cost_of( $work, sub { cpu_seconds($node) }, sub { database_seconds($store) } );
        $build->{bytes} = stored_bytes($store) - $before;
        $node->api( GET => 'stats' )->{json}{clicks} == $CLICKS or die "the stored clicks are not the redirects served\n";
    }
    report_each "Whole, $what, $RATE a second", '%.2f (nginx %.1f us, MariaDB %.1f us, bare %.1f us)', map {
        [ $yardstick / ( $_->{nginx} + $_->{database} ), map { 1e6 * $_ / $CLICKS } @{$_}{qw(nginx database)}, $yardstick ]
    } @builds;
    report_each 'Its database CPU over the release\'s', '%.2f', map { $_->{database} / $builds[1]{database} } @builds if @builds > 1;
    return map { $_->{bytes} } @builds;
}

measure( 'Zipf', scaled(100_000), sub ($codes) { zipf_file( $codes, $CLICKS ) } );
my @bytes = measure( 'each link once', $CLICKS, sub ($codes) { codes_file( shuffle @{$codes} ) } );
report_each 'Stored for a link\'s first click', '%.0f bytes', map { $_ / $CLICKS } @bytes;
