# Listing a million links through the API, as the dashboard does.
use v5.36;

use Bench       qw(bench_url each_build medians report_each scaled start_node);
use Carp        qw(croak);
use Stack       ();
use Time::HiRes qw(time);

my $LINKS = scaled(1_000_000);

# Straight into the tables and in the order of their key, since the API would take minutes. Codes are scattered
# over time, as random ones are. One link in a hundred has the tag of the link `seed`.
sub fill ($store) {
    my $url = bench_url(0) =~ s/\d+$//r;
    my ( $numbers, $code, $address, $title )
        = $store->name eq 'SQLite'
        ? ( "(SELECT value AS seq FROM generate_series(1, $LINKS))", q{printf('%08x', %s)}, "'$url' || seq", q{'Article number ' || seq} )
        : ( "seq_1_to_$LINKS", q{LOWER(LPAD(HEX(%s), 8, '0'))}, "CONCAT('$url', seq)", q{CONCAT('Article number ', seq)} );
    $code =~ s/%s/seq * 2654435761 % 4294967296/;
    return $store->sql( <<"END" );
INSERT INTO shortlink_links (namespace, code, state, url, owner, created_us, updated_at, title, tags)
SELECT namespace, $code AS scattered, state, $address, owner, seq, updated_at, $title, CASE WHEN seq % 100 = 0 THEN tags END
FROM $numbers n, (SELECT * FROM shortlink_links WHERE code = 'seed') seed ORDER BY scattered;
INSERT INTO shortlink_labels (namespace, label, created_us, code)
SELECT namespace, label, seq, $code FROM $numbers n, (SELECT * FROM shortlink_labels LIMIT 1) seed WHERE seq % 100 = 0
END
}

# Follows cursors until a page of 25 is full or the links end, and checks how many it got.
sub time_page ( $node, $query, $wanted, $cursor = q{} ) {
    my ( $start, $found ) = ( time, 0 );
    while ( defined $cursor && $found < 25 ) {
        my $page = $node->api( GET => 'links?limit=' . ( 25 - $found ) . "&cursor=$cursor&$query", undef, raw => 1 );
        croak $page->{content} if !$page->{success};
        $found += () = $page->{content} =~ /"short_url"/g;
        ($cursor) = $page->{content} =~ /"next_cursor":"([^"]+)"/;
    }
    croak "$query found $found links, not $wanted" if $found != $wanted;
    return ( time - $start ) * 1000;
}

sub start_filled ($kind) {
    my $store = "Stack::$kind"->start( $kind eq 'MariaDB' ? ( arguments => [qw(--innodb-buffer-pool-size=1G --innodb-log-file-size=512M)] ) : () );
    my $node  = start_node( store => $store );
    $node->create( code => 'seed', tags => ['sale'] );
    fill($store);
    return $node;
}

for my $kind (qw(SQLite MariaDB)) {
    my @nodes = each_build sub ($) { start_filled($kind) };
    for (
        [ 'the first page',                   9, 'q=',        25 ],
        [ 'a page in the middle',             9, 'q=',        25, int( $LINKS / 2 ) . '-00' ],
        [ 'a page of one tag',                9, 'tag=sale',  25 ],
        )
    {
        my ( $what, $rounds, @page ) = @{$_};
        my @times = map { [ map { time_page( $_, @page ) } @nodes ] } 1 .. $rounds;
        report_each( "$LINKS links on $kind: $what", '%.1f ms', medians(@times) );
    }
    $_->stop for @nodes;
}
