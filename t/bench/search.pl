# Building the search index of a store that exists, and searching it. SHORTLINK_BENCH_SCALE=10 gives ten million links.
use v5.36;
use utf8;

use Bench         qw(cpu_seconds median report scaled start_node);
use Carp          qw(croak);
use Encode        qw(encode);
use List::Util    qw(max min sum0);
use Stack         ();
use Stack::Accounts qw(add_user);
use Stack::Search qw(escaped index_path index_sql);
use Time::HiRes   qw(sleep time);

my $LINKS = scaled(1_000_000);

# The pool holds all links, at some 300 bytes each.
my @MARIADB_ARGUMENTS = ( '--innodb-buffer-pool-size=' . max( 2048, int $LINKS / 2000 ) . 'M', qw(--innodb-log-file-size=512M --innodb-sort-buffer-size=64M) );

# Returns the statements that drop the table's other indexes, and those that make them again, which is quicker than
# keeping them up while it is filled.
sub without_indexes ($store) {
    if ( $store->name eq 'SQLite' ) {
        my %sql_of = split /[\t\n]/, $store->sql(q{SELECT name, sql FROM sqlite_schema WHERE type = 'index' AND tbl_name = 'shortlink_links' AND sql NOT NULL});
        return ( join( q{}, 'PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;', map {"DROP INDEX $_;"} keys %sql_of ), join q{;}, values %sql_of );
    }
    my %columns_of = $store->sql('SHOW CREATE TABLE shortlink_links') =~ /KEY `(\w+)` ([(].*?[)])/g;
    return (
        'SET NAMES utf8mb4; ALTER TABLE shortlink_links ' . join( q{, }, map {"DROP KEY $_"} keys %columns_of ) . q{;},
        'ALTER TABLE shortlink_links ' . join( q{, }, map {"ADD KEY $_ $columns_of{$_}"} keys %columns_of ),
    );
}

# Straight into the table, in the order of its key. Codes are scattered over time, as random ones are. A title has two of
# a thousand made-up words, and one link in ten a Chinese word too. Another one in ten is either a `big summer sale` or a
# `new summer deal`, with a phone number. One link in 10,000 is ann's.
sub fill ($store) {
    my $is_sqlite = $store->name eq 'SQLite';
    my $join      = sub (@parts) { $is_sqlite ? join ' || ', @parts : 'CONCAT(' . join( q{, }, @parts ) . ')' };
    my $hex       = sub ($number) { sprintf $is_sqlite ? q{printf('%%08x', %s)} : q{LOWER(LPAD(HEX(%s), 8, '0'))}, "$number % 4294967296" };
    my $word      = sub ($step) { map {"SUBSTR('bancoldertisfumgarhinlopmesnut', 1 + seq * $step % $_ % 10 * 3, 3)"} 1009, 997, 983 };
    my $chinese   = encode( 'UTF-8', q{CASE WHEN seq % 10 = 0 THEN ' 春节促销' ELSE '' END} );
    my $phone     = $join->( q{CASE WHEN seq % 20 = 5 THEN ' big summer sale' ELSE ' new summer deal' END}, q{' +4915'}, '(100000000 + seq * 48271 % 899999963)' );
    my $numbers   = $is_sqlite ? "(SELECT value AS seq FROM generate_series(1, $LINKS))" : "seq_1_to_$LINKS";
    my $url       = $join->( q{'https://shop.example/offers/'}, $word->(7), q{'?utm_source=sms&customer='}, $hex->('seq * 40503'), $hex->('seq * 2246822519') );
    my $title     = $join->( q{'Article '}, 'seq', q{' '}, $word->(31), q{' '}, $word->(577), $chinese, "CASE WHEN seq % 10 = 5 THEN $phone ELSE '' END" );
    my $code      = $hex->( 'place * ' . int( 2**32 / ( $LINKS + 1 ) ) );
    my ( $before, $after ) = without_indexes($store);
    return $store->sql(<<"END");
$before
INSERT INTO shortlink_links (namespace, code, state, url, owner, created_us, updated_at, title)
SELECT 'default', $code, 0, $url, CASE WHEN seq % 10000 = 1 THEN 'ann' ELSE 'admin' END, seq, 1, $title
FROM (SELECT seq AS place, 1 + seq * 2654435761 % $LINKS AS seq FROM $numbers numbers) scattered;
$after
END
}

sub time_search ( $node, $text, $wanted, %options ) {
    my $start = time;
    my $page  = $node->api( GET => 'links?limit=25&q=' . escaped($text), undef, raw => 1, %options );
    my $taken = time - $start;
    my $found = () = $page->{content} =~ /"short_url"/g;
    croak "one call found $found links, not $wanted: " . substr $page->{content}, 0, 200 if !$page->{success} || $found != $wanted;
    return $taken * 1000;
}

sub time_dialect ( $node, $path ) {
    my $start = time;
    my $reply = $node->request( GET => $path, headers => { 'x-api-key' => $Stack::Client::ADMIN_KEY }, raw => 1, timeout => 600 );
    croak $reply->{content} if !$reply->{success};
    return ( time - $start ) * 1000;
}

for my $kind ( split q{ }, $ENV{SHORTLINK_STORES} // 'SQLite MariaDB' ) {
    my $store = "Stack::$kind"->start( arguments => \@MARIADB_ARGUMENTS );
    my $node  = start_node( store => $store, locations => 'location /api/ { shortlink_api; } location /rest/ { shortlink_api shlink; }' );
    my $ann   = add_user( $node, 'ann' );
    $node->stop;
    my $start = time;
    fill($store);
    report( "$LINKS links on $kind: filling the store with SQL", '%.1f s', time - $start );
    unlink glob $node->folder . '/shortlink_temp/search-*';

    $start = time;
    $node->start;
    sleep 0.5 until index_sql( $node, 'SELECT is_complete AND (SELECT COUNT(*) FROM blocks WHERE is_signed = 0) < 128 FROM progress' );
    report( "$LINKS links on $kind: building the index", '%.1f s, %.1f s of CPU, %.0f MB',
        time - $start, cpu_seconds($node), sum0( map {-s} glob index_path($node) . q{*} ) / 1e6 );

    for (
        [ 'a common word',                     'article',                                 25 ],
        [ 'the title of one old link',         'article 7 ',                              1 ],
        [ 'a word that no link has',           'nowhere',                                 0 ],
        [ 'none, though its parts are common', 'banbanbanban',                            0 ],
        [ 'a long URL that no link has',       'https://shop.example/offers/bancolder?x', 0 ],
        [ 'common words that never meet',      'big summer deal',                         0 ],
        [ 'two URLs of links, spliced',        'ban?utm_source=sms&customer=ban',         0 ],
        [ 'the start of every URL',            'https://shop.example/offers/',            25 ],
        [ 'the phone number of one old link',  '+4915100241355',                          1 ],
        [ 'an id that no link has',            '5f3a9c0e71d2b846',                        0 ],
        [ 'three letters that no link has',    'zqj',                                     0 ],
        [ 'one letter that no link has',       'z',                                       0 ],
        [ 'a Chinese word',                    '促销',                                    25 ],
        [ 'a Chinese word that no link has',   '节春',                                    0 ],
        [ 'a common word, in few own links',   'article', min( 25, int( ( $LINKS + 9999 ) / 10_000 ) ), key => $ann ],
        )
    {
        my ( $what, @search ) = @{$_};
        report( "$LINKS links on $kind: $what", '%.1f ms', median( map { time_search( $node, @search ) } 1 .. 9 ) );
    }
    report( "$LINKS links on $kind: a link that was just made", '%.1f ms',
        median( map { time_search( $node, $node->create( title => "Fresh $_" )->{title}, 1 ) } 1 .. 9 ) );

    # Most of these go through all links, and so take seconds in a large store.
    my $rounds = $LINKS > 1_000_000 ? 1 : 3;
    report( "$LINKS links on $kind: Shlink's $_", '%.0f ms', median( map { time_dialect( $node, $_ ) } ("/rest/v3/$_") x $rounds ) )
        for qw(short-urls?searchTerm=nowhere short-urls?searchTerm=article short-urls?orderBy=title-ASC tags);
    $node->stop;
}
