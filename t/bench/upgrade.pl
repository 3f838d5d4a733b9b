# Upgrades three nodes of the release behind the manual's balancer, one at a time, while visitors and a writer keep them
# busy: once by restarts, and once by USR2. The store has a million links, each with a click, and ten with a busy year.
# It dies if a link or a click is lost, or if a cached link fails.
use v5.36;

use Bench      qw(bench_url fill_links report scaled);
use Fleet      qw(start_balancer);
use List::Util qw(max sum0);
use POSIX      qw(strftime);
use Release;
use Release::Compare qw(differences);
use Release::Daemon;
use Stack           qw(repeat_during wait_until);
use Stack::Accounts qw(must);
use Stack::Clicks   qw(flood settle spool_files spool_folder %AGENT);
use Time::HiRes     qw(sleep time);

my $OLD = Release->built_in( $ENV{SHORTLINK_BENCH_RELEASED} || die "SHORTLINK_BENCH_RELEASED must name the release's build\n" );
my $NEW = Release->under_test;

my $LINKS    = max 1000, scaled(1_000_000);
my $PATIENCE = 600 + $LINKS / 1000;
my $YEAR     = sprintf 'from=%s&to=%s', map { strftime '%F', gmtime time + $_ * 86_400 } -363, 2;
my %STORE    = ( arguments => [qw(--innodb-buffer-pool-size=1G --innodb-log-file-size=512M)] );
my %NODE     = ( build => $OLD, workers => 1, quiet => 1, http => 'client_max_body_size 16m; add_header X-Port $server_port;' );

my %UPGRADE_BY = (
    restarts => sub ($node) { $node->quit; $node->install($NEW); $node->start },
    USR2     => sub ($node) { $node->quit( $node->start_new_master($NEW) ) },
);

sub year_of ( $node, $path ) { return must $node->api( GET => "$path?$YEAR" ) }
sub clicks_in ($stats) { return $stats->{clicks} + $stats->{bot_clicks} }

# Has the release fill a store, and returns what a fleet on it needs to know. The busy links get no more clicks.
sub fill () {
    my $store = Stack::MariaDB->start(%STORE);
    my $node  = Release::Nginx->start( %NODE, store => $store );
    my @codes = fill_links( $node, $LINKS );
    my $visit = sub ($number) { ( "/$codes[ $number - 1 ]", "User-Agent: $AGENT{iphone}", 'Referer: https://news.example/', 'Accept-Language: en-US' ) };
    flood( $node, $LINKS, $visit ) == $LINKS or die "some answers were no 302\n";
    my @busy = splice @codes, 0, 10;
    system( $OLD->folder . '/make_spool', spool_folder($node), $_, scaled(100_000), 360 ) == 0 or die "make_spool failed\n" for @busy;
    settle( $node, $LINKS, $PATIENCE );

    my $clicks = clicks_in( year_of( $node, 'stats' ) );
    $clicks == $LINKS + @busy * scaled(100_000) or die "the release has stored $clicks clicks\n";
    my %reports = map { $_ => year_of( $node, $_ ) } map {"links/$_/stats"} @busy;
    $_->stop for $node, $store;
    return { store => $store, clicks => $clicks, reports => \%reports, cached => [ splice @codes, 0, 200 ], uncached => \@codes };
}

sub copy_of_store ($stopped) {
    my $copy = Stack::MariaDB->new( %STORE, is_set_up => 1 );
    $copy->run_client( 'cp', '-r', $stopped->folder . '/data', $copy->folder ) // die "cannot copy the store\n";
    return $copy->start;
}

sub create_status ($server) { return $server->api( POST => 'links', { url => bench_url(0), reuse => \0 } )->{status} }

# One request of a client. The last one creates links, and the others visit them.
sub ask ( $balancer, $filled, $client ) {
    my $kind  = (qw(cached cached uncached create))[ $client - 1 ];
    my $codes = $filled->{$kind};
    sleep 0.005;
    my $started = time;
    my $status  = $codes ? $balancer->get("/$codes->[ rand @{$codes} ]")->{status} : create_status($balancer);
    return { kind => $kind, is_served => $status == ( $codes ? 302 : 201 ), started => $started, ended => time };
}

# Returns the seconds until each stage is reached.
sub upgrade ( $way, @nodes ) {
    my ( $started, %seconds ) = time;
    while ( my $node = shift @nodes ) {
        $UPGRADE_BY{$way}->($node);
        $node->has_loaded($NEW) or die "a node still has the old module\n";
        wait_until( 'the node to reach its store', sub { $node->get('/none')->{status} == 404 }, $PATIENCE );
        $seconds{first} //= time - $started;
        create_status($_) == 503 or die "an old node writes after the first migration\n" for @nodes;
        sleep 1;
        next if @nodes;
        $seconds{all} = time - $started;
        wait_until( 'a report', sub { $node->api( GET => 'stats' )->{success} }, $PATIENCE );
    }
    return { %seconds, reports => time - $started };
}

sub check_store ( $store, $nodes, $filled, %added ) {
    my $links = $store->sql('SELECT COUNT(*) FROM shortlink_links');
    $links == $LINKS + $added{links} or die "the store has $links links, and not $LINKS + $added{links}\n";

    my $wanted = $filled->{clicks} + $added{clicks};
    my $stored = sub () { clicks_in( year_of( $nodes->[0], 'stats' ) ) };
    wait_until( "$wanted clicks", sub { $stored->() >= $wanted && !map { spool_files($_) } @{$nodes} } );
    $stored->() == $wanted or die "some clicks were counted twice\n";
    for my $path ( keys %{ $filled->{reports} } ) {
        my ($difference) = differences( $filled->{reports}{$path}, year_of( $nodes->[0], $path ) );
        die "$path has changed: $difference\n" if $difference;
    }
    return;
}

# The balancer sends all creates to one node, and tries no other. In the worst case, that one is upgraded last.
sub in_worst_order ( $balancer, @nodes ) {
    my $port = $balancer->api( GET => 'links?limit=1' )->{headers}{'x-port'} // die "the balancer names no node\n";
    return ( grep( { $_->port != $port } @nodes ), grep { $_->port == $port } @nodes );
}

sub longest_pause (@calls) { return max map { $calls[$_]{ended} - $calls[ $_ - 1 ]{ended} } 1 .. $#calls }

sub measure ( $way, $filled ) {
    my $store = copy_of_store( $filled->{store} );
    my @nodes = map { Release::Daemon->start( %NODE, store => $store ) } 1 .. 3;
    my $warm  = sum0 map { flood( $_, scalar @{ $filled->{cached} }, sub ($number) {"/$filled->{cached}[ $number - 1 ]"} ) } @nodes;

    my ( $balancer, $seconds, %served, %failed ) = start_balancer(@nodes);
    @nodes = in_worst_order( $balancer, @nodes );
    my @calls = repeat_during( 4, sub ($client) { ask( $balancer, $filled, $client ) }, sub () { sleep 1; $seconds = upgrade( $way, @nodes ) } );
    push @{ ( $_->{is_served} ? \%served : \%failed )->{ $_->{kind} } }, $_ for @calls;
    my $count = sub ( $calls, @kinds ) { scalar map { @{ $calls->{$_} // [] } } @kinds };

    report( "Upgrade by $way, $LINKS links: until the first node serves", '%.1f s', $seconds->{first} );
    report( 'Until all three do, a second apart',                         '%.1f s', $seconds->{all} );
    report( 'Until the statistics are moved, and reports answer',         '%.1f s', $seconds->{reports} );
    report( "Visits to $_ links: served, failed", '%d, %d', $count->( \%served, $_ ), $count->( \%failed, $_ ) ) for qw(cached uncached);
    report( 'The longest visit to a cached link',    '%.2f s', max map { $_->{ended} - $_->{started} } @{ $served{cached} } );
    report( 'Creates: accepted, refused',            '%d, %d', map { $count->( $_, 'create' ) } \%served, \%failed );
    report( 'The longest time without one accepted', '%.1f s', longest_pause( @{ $served{create} } ) );

    check_store( $store, \@nodes, $filled, links => $count->( \%served, 'create' ), clicks => $warm + $count->( \%served, qw(cached uncached) ) );
    $_->quit for @nodes;
    die "a cached link failed\n" if $failed{cached};
    die "nginx logged an alert: $_\n" for map { $_->alerts } @nodes;
    return;
}

my $filled = fill();
measure( $_, $filled ) for qw(restarts USR2);
