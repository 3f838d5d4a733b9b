# Twenty minutes of mixed traffic with aborts, on two nodes with a store, an edge and webhooks. One node is reloaded all
# the while; the other and the edge never are, so that their workers would show a leak. It dies if anything fails or
# is lost.
use v5.36;

use Bench      qw(private_bytes report scaled);
use Edges      qw(start_centre start_edge $EDGE_LOCATIONS);
use List::Util qw(max sum0);
use Socket     qw(SOL_SOCKET SO_LINGER);
use Stack      qw(in_background read_file wait_until);
use Stack::Accounts    qw(must);
use Stack::Clicks      qw(metric);
use Stack::Receiver;
use Time::HiRes        qw(sleep time);

my $seconds = scaled(1200);
my $store   = Stack::MariaDB->start;
my $redis   = Stack::Redis->start;
my %options = ( quiet => 1, http => 'shortlink_zone 1m; shortlink_clicks log;' );
my $site    = 'location /site/ { shortlink_try $arg_code; empty_gif; }';

# A node with shortlink_try answers from a copy, so the steady one goes without, and asks Redis and the store.
my @nodes = map { start_centre( %options, store => $store, redis => $redis, server => $_ ) } q{}, $site;
my ( $steady, $reloaded ) = @nodes;
my $edge = start_edge( %options, to => [ $reloaded, $steady ], locations => "$EDGE_LOCATIONS $site" );

# The second webhook is down half of the time.
my $receiver = Stack::Receiver->start;
my @hooks    = map { $receiver->subscribe( $steady, @{$_} )->{id} } ['/steady'], ['/flaky'], [qw(/edits link.updated link.deleted)];
$receiver->answer( $_, tally => 1 ) for qw(/steady /flaky /edits);

# More than the zone holds, so that every tier stays busy.
my @codes = map { $_->{code} } map {
    my $batch = $_;
    @{ $steady->api( POST => 'batch', { links => [ map { { url => "https://example.com/$batch/$_/" . 'x' x 200 } } 1 .. 1000 ] } )->{json}{results} };
} 1 .. 5;

my $end = time + $seconds;

# Each client's own counts of the answers that it has had.
my ( $redirects, $edits ) = ( 0, 0 );

sub any_code () { return $codes[ @codes * rand()**3 ] }

sub abort_request ( $node, $text ) {
    my $socket = IO::Socket::INET->new( $node->address ) or return 0;
    print {$socket} $text;
    setsockopt $socket, SOL_SOCKET, SO_LINGER, pack 'ii', 1, 0;
    return close $socket;
}

# Pipelined, which is much cheaper for this client. Returns whether all were redirected.
sub visit_many ($node) {
    my $socket = IO::Socket::INET->new( $node->address ) or return 0;
    print {$socket} map { 'GET /' . any_code() . " HTTP/1.1\r\nHost: a\r\nUser-Agent: Mozilla/5.0 (X11; Linux x86_64) Gecko/20100101 Firefox/" . int( rand 5000 ) . ".0\r\nReferer: https://r" . int( rand 5000 ) . ".example/\r\n\r\n" } 1 .. 49;
    print {$socket} 'GET /' . any_code() . " HTTP/1.0\r\n\r\n";
    my @statuses = map { m{^HTTP/1.1 (\d+)} ? $1 : () } <$socket>;
    $redirects += @statuses;

    # A worker that is being replaced closes the connection after any reply.
    return !grep( { $_ != 302 } @statuses ) && ( @statuses == 50 || $node == $reloaded );
}

sub visit_site ($node) {
    return $node->get( '/site/?code=' . any_code() )->{status} == 302 && ++$redirects && $node->get( '/site/?code=page' . int rand 1e6 )->{status} == 200;
}

my $key     = "X-Api-Key: $Stack::Client::ADMIN_KEY";
my @actions = (
    ( \&visit_many ) x 4,
    sub ($) { visit_many($edge) },
    sub ($node) { visit_site( $node == $steady ? $edge : $reloaded ) },
    sub ($node) { $node->get( '/unknown' . int rand 1e6 )->{status} == 404 },
    sub ($node) { $node->api( PATCH => 'links/' . any_code(), { title => 'Title ' . rand } )->{success} && ++$edits },
    sub ($node) { $node->api( DELETE => 'links/' . $node->create( reuse => \0, tags => ['soak'] )->{code} )->{success} && ++$edits },
    sub ($node) { $node->api( GET => $_, undef, raw => 1 )->{success} or return 0 for 'links?limit=5', 'links/' . any_code() . '/stats'; 1 },
    sub ($node) { $node->get('/metrics')->{success} && $node->api( POST => 'links', '{"url":' )->{status} == 400 },
    sub ($node) { abort_request( $node, 'GET /gone' . int( rand 1e6 ) . " HTTP/1.1\r\nHost: a\r\n\r\n" ) },
    sub ($node) { abort_request( $node, "POST /api/v1/links HTTP/1.1\r\nHost: a\r\n$key\r\nContent-Length: " . ( 15 + int rand 2 ) . "\r\n\r\nurl=example.com" ) },
);

sub client () {
    my ( $done, $failed ) = ( 0, 0 );
    while ( time < $end ) {
        my $action = int rand @actions;
        if ( !eval { $actions[$action]->( $nodes[ rand @nodes ] ) } ) {
            warn "action $action failed. $@\n";
            $failed++;
        }
        $done++;
        sleep 0.05;
    }
    return { done => $done, failed => $failed, redirects => $redirects, edits => $edits };
}

# The workers' connections to the store, which pools open as they need them, and all their other descriptors.
sub descriptors ($node) {
    my $port     = sprintf ':%04X', $store->port;
    my %to_store = map { ( "socket:[$_->[9]]" => 1 ) } grep { $_->[2] =~ /$port\z/ } map { [split] } split /\n/, read_file('/proc/net/tcp');
    my @open     = map { readlink // () } map { glob "/proc/$_/fd/*" } $node->workers;
    my $pooled   = grep { $to_store{$_} } @open;
    return ( $pooled, @open - $pooled );
}

sub backlog ($hook) { return must( $steady->api( GET => "webhooks/$hook" ) )->{backlog} }

sub take_sample () {
    return {
        memory      => private_bytes($steady) / 1e6,
        pooled      => ( descriptors($steady) )[0],
        descriptors => ( descriptors($steady) )[1],
        master      => ( read_file( '/proc/' . $reloaded->pid . '/status' ) =~ /^RssAnon:\s*(\d+)/m )[0] / 1000,
        reloaded    => ( descriptors($reloaded) )[1],
        edge_memory => private_bytes($edge) / 1e6,
        edge_open   => ( descriptors($edge) )[1],
        edge_spool  => metric( $edge, 'spool_files' ),
        backlog     => backlog( $hooks[0] ),
        held_back   => backlog( $hooks[1] ),
    };
}

# A client may miss the last replies of a worker that is replaced, so more clicks can be stored than it has seen.
sub has_stored ($seen) { return sum0( @{ must $steady->api( GET => 'stats' ) }{qw(clicks bot_clicks)} ) >= $seen }

sub has_all_arrived () {
    my $clicks = must( $steady->api( GET => 'stats' ) )->{clicks};
    my @sums   = map { $receiver->sums($_) } qw(/steady /flaky);
    return !grep( { backlog($_) } @hooks ) && $sums[0]{messages} == $sums[1]{messages} && !grep { $_->{clicks} != $clicks } @sums;
}

my @clients = map { in_background( \&client ) } 1 .. 3;
my @samples;
while ( time < $end ) {
    sleep $seconds / 120;
    $reloaded->reload;
    $receiver->answer( '/flaky', tally => 1, status => @samples % 12 < 6 ? 503 : 204 );
    push @samples, take_sample();
}
my %total;
for my $counts ( map { $_->() } @clients ) {
    $total{$_} += $counts->{$_} for keys %{$counts};
}

sub report_quarters ( $what, $name ) {
    my @peaks = map { max map { $_->{$name} } @samples[ $_ * @samples / 4 .. ( $_ + 1 ) * @samples / 4 - 1 ] } 0 .. 3;
    return report( $what, '%.0f, %.0f, %.0f, %.0f', @peaks );
}

report( "Soak of $seconds s: actions, failed actions, reloads", '%d, %d, %d', @total{qw(done failed)}, scalar @samples );
report_quarters( 'Peak in each quarter: two workers\' private memory, MB', 'memory' );
report_quarters( 'Their connections to the store',                         'pooled' );
report_quarters( 'Their other descriptors',                                'descriptors' );
report_quarters( 'The reloaded master\'s private memory, MB',              'master' );
report_quarters( 'Its workers\' descriptors, apart from the store\'s',     'reloaded' );
report_quarters( 'The edge\'s private memory, MB',                         'edge_memory' );
report_quarters( 'Its descriptors',                                        'edge_open' );
report_quarters( 'Its spool files',                                        'edge_spool' );
report_quarters( 'The backlog of a webhook',                               'backlog' );
report_quarters( 'That of one that is down half of the time',              'held_back' );

$receiver->answer( '/flaky', tally => 1 );
must $steady->api( POST => "webhooks/$hooks[1]/retry" );
wait_until( "$total{redirects} clicks to be stored",       sub { has_stored( $total{redirects} ) }, 300 );
wait_until( 'the webhooks to get every message and click', \&has_all_arrived,                       300 );
my $dropped = sum0 map { metric( $_, 'clicks_dropped_total' ) } @nodes, $edge;
my $told    = $receiver->sums('/edits')->{messages};
$_->stop for $edge, @nodes;
my $alerts = sum0 map { scalar $_->alerts } @nodes, $edge;

report( 'Messages and clicks that each webhook got',  '%d, %d', @{ $receiver->sums('/flaky') }{qw(messages clicks)} );
report( 'Edits and deletions, and messages of them',  '%d, %d', $total{edits}, $told );
report( 'Clicks dropped, and alerts in the logs',     '%d, %d', $dropped,      $alerts );
die "the soak failed\n" if $total{failed} || $told != $total{edits} || $dropped || $alerts;
