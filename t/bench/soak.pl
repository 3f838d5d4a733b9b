# Twenty minutes of mixed traffic with aborts. One node is reloaded all the while; the other never is, so that its
# workers would show a leak.
use v5.36;

use Bench      qw(private_bytes report scaled);
use List::Util qw(max sum0);
use Socket     qw(SOL_SOCKET SO_LINGER);
use Stack      qw(in_background read_file);
use Stack::Environment qw($BAD_LOG_LINE);
use Time::HiRes        qw(sleep time);

my $seconds = scaled(1200);
my $end     = time + $seconds;
my $store   = Stack::MariaDB->start;
my $redis   = Stack::Redis->start;
my @nodes   = map { Stack::Nginx->start( store => $store, redis => $redis, quiet => 1, http => 'shortlink_zone 1m; shortlink_clicks log;' ) } 1, 2;
my ( $steady, $reloaded ) = @nodes;

# More than the zone holds, so that every tier stays busy.
my @codes = map { $_->{code} } map {
    my $batch = $_;
    @{ $steady->api( POST => 'batch', { links => [ map { { url => "https://example.com/$batch/$_/" . 'x' x 200 } } 1 .. 1000 ] } )->{json}{results} };
} 1 .. 5;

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
    print {$socket} map { 'GET /' . any_code() . " HTTP/1.1\r\nHost: a\r\nUser-Agent: Agent/" . int( rand 5000 ) . "\r\nReferer: https://r" . int( rand 5000 ) . ".example/\r\n\r\n" } 1 .. 49;
    print {$socket} 'GET /' . any_code() . " HTTP/1.0\r\n\r\n";
    my @statuses = map { m{^HTTP/1.1 (\d+)} ? $1 : () } <$socket>;

    # A worker that is being replaced closes the connection after any reply.
    return !grep( { $_ != 302 } @statuses ) && ( @statuses == 50 || $node == $reloaded );
}

my $key     = "X-Api-Key: $Stack::Client::ADMIN_KEY";
my @actions = (
    ( \&visit_many ) x 4,
    sub ($node) { $node->get( '/unknown' . int rand 1e6 )->{status} == 404 },
    sub ($node) { $node->api( PATCH => 'links/' . any_code(), { title => 'Title ' . rand } )->{success} },
    sub ($node) { $node->api( DELETE => 'links/' . $node->create( reuse => \0, tags => ['soak'] )->{code} )->{success} },
    sub ($node) { $node->api( GET => $_, undef, raw => 1 )->{success} or return 0 for 'links?limit=5', 'links/' . any_code() . '/stats'; 1 },
    sub ($node) { $node->get('/metrics')->{success} && $node->api( POST => 'links', '{"url":' )->{status} == 400 },
    sub ($node) { abort_request( $node, 'GET /gone' . int( rand 1e6 ) . " HTTP/1.1\r\nHost: a\r\n\r\n" ) },
    sub ($node) { abort_request( $node, "POST /api/v1/links HTTP/1.1\r\nHost: a\r\n$key\r\nContent-Length: " . ( 15 + int rand 2 ) . "\r\n\r\nurl=example.com" ) },
);

sub client () {
    my ( $done, $failed ) = ( 0, 0 );
    while ( time < $end ) {
        $failed++ if !eval { $actions[ rand @actions ]->( $nodes[ rand @nodes ] ) };
        $done++;
        sleep 0.05;
    }
    return ( $done, $failed );
}

# The workers' connections to the store, which pools open as they need them, and all their other descriptors.
sub descriptors ($node) {
    my $port     = sprintf ':%04X', $store->port;
    my %to_store = map { ( "socket:[$_->[9]]" => 1 ) } grep { $_->[2] =~ /$port\z/ } map { [split] } split /\n/, read_file('/proc/net/tcp');
    my @open     = map { readlink // () } map { glob "/proc/$_/fd/*" } $node->workers;
    my $pooled   = grep { $to_store{$_} } @open;
    return ( $pooled, @open - $pooled );
}

my @clients = map { in_background( \&client ) } 1 .. 3;
my @samples;
while ( time < $end ) {
    sleep $seconds / 120;
    $reloaded->reload;
    push @samples, [ private_bytes($steady) / 1e6, descriptors($steady), read_file( '/proc/' . $reloaded->pid . '/status' ) =~ /^RssAnon:\s*(\d+)/m, descriptors($reloaded) ];
}
my @results = map { [ $_->() ] } @clients;
$_->stop for @nodes;

sub by_quarter ( $column, $unit = 1 ) {
    return join ', ', map { sprintf '%.0f', $unit * max map { $_->[$column] } @samples[ $_ * @samples / 4 .. ( $_ + 1 ) * @samples / 4 - 1 ] } 0 .. 3;
}

report( "Soak of $seconds s: actions, failed actions, reloads", '%d, %d, %d', sum0( map { $_->[0] } @results ), sum0( map { $_->[1] } @results ), scalar @samples );
report( 'Peak in each quarter: two workers\' private memory, MB', '%s', by_quarter(0) );
report( 'Their connections to the store',                         '%s', by_quarter(1) );
report( 'Their other descriptors',                                '%s', by_quarter(2) );
report( 'The reloaded master\'s private memory, MB',              '%s', by_quarter( 3, 0.001 ) );
report( 'Its workers\' descriptors, apart from the store\'s',     '%s', by_quarter(5) );
report( 'Alerts in the logs', '%d', scalar grep {/$BAD_LOG_LINE/} map { split /\n/, $_->error_log } @nodes );
