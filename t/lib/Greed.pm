package Greed;

# One user with many links, who asks a node for too much at once. For t/slow/memory_bounds.t and t/bench/fairness.pl.

use v5.36;

use Exporter        qw(import);
use Stack           qw(in_background read_file);
use Stack::Pending  qw(answer_to send_bytes);

our @EXPORT_OK = qw(give_links search_and_export peak_megabytes);

# Straight into the table, since the API would take minutes. The numbers run from $first to $last.
sub give_links ( $store, $owner, $first, $last ) {
    my $url = 'https://example.com/articles/' . 'x' x 60;
    my ( $numbers, $code, $address )
        = $store->name eq 'SQLite'
        ? ( "(SELECT value AS seq FROM generate_series($first, $last))", q{'c' || seq}, "'$url' || seq" )
        : ( "seq_${first}_to_$last", q{CONCAT('c', seq)}, "CONCAT('$url', seq)" );
    return $store->sql( 'INSERT INTO shortlink_links (namespace, code, state, url, owner, created_us, updated_at, title)'
            . " SELECT 'default', $code, 0, $address, '$owner', seq, 1, 'An article' FROM $numbers" );
}

# Sends 60 searches that find nothing, and 12 exports. Returns a function that waits for their statuses.
sub search_and_export ( $node, $key ) {
    my @paths   = map { $_ % 6 ? "links?q=nowhere$_" : 'export' } 1 .. 72;
    my @sockets = map { send_bytes( $node->address, "GET /api/v1/$_ HTTP/1.0\r\nX-Api-Key: $key\r\n\r\n" ) } @paths;
    return in_background sub { map { answer_to($_) } @sockets };
}

# The most memory that the node's one worker has ever had.
sub peak_megabytes ($node) {
    my ($worker) = $node->workers;
    return ( read_file("/proc/$worker/status") =~ /^VmHWM:\s*(\d+)/m )[0] / 1024;
}

1;
