use v5.36;
use utf8;
use lib 't/lib';

use Encode qw(encode);
use Stack  qw(each_store finish);
use Test::More;

# Follows the cursors. Returns the codes, and how many calls it took.
sub search ( $node, $text, $more = 'limit=50' ) {
    my $q = encode( 'UTF-8', $text ) =~ s/([^a-z0-9])/sprintf '%%%02X', ord $1/gier;
    my ( $cursor, $calls, @codes ) = ( q{}, 0 );
    while ( defined $cursor ) {
        my $page = $node->api( GET => "links?q=$q&cursor=$cursor&$more" )->{json};
        push @codes, map { $_->{code} } @{ $page->{links} };
        ( $cursor, $calls ) = ( $page->{next_cursor}, $calls + 1 );
    }
    return wantarray ? ( "@codes", $calls ) : "@codes";
}

# 120,000 old links, n000000 to n119999, of which each 1,000 share their time.
sub add_old_links ($store) {
    my @digits = map { 'SELECT ' . join ' UNION ALL SELECT ', map {"$_ AS d"} 0 .. $_ } 11, (9) x 4;
    my $tables = join q{, }, map {"($digits[$_]) t$_"} keys @digits;
    my $number = '1000000 + t0.d * 10000 + t1.d * 1000 + t2.d * 100 + t3.d * 10 + t4.d';
    my $code   = $store->name eq 'SQLite' ? "'n' || SUBSTR($number, 2)" : "CONCAT('n', SUBSTR($number, 2))";
    return $store->sql( 'INSERT INTO shortlink_links (namespace, code, state, url, owner, created_us, updated_at) '
            . "SELECT 'default', $code, (SELECT state FROM (SELECT state FROM shortlink_links WHERE code = 'Sale') s), "
            . "'https://old.example/', 'admin', 1 + t0.d * 10 + t1.d, 1 FROM $tables" );
}

each_store sub ($store) {
    my $node = Stack::Nginx->start( store => $store );
    $node->create( code => 'Sale',  url   => 'https://example.com/Shoes', title => '50% off!', tags => [ 'red', 'say "hi"' ] );
    $node->create( code => 'Été',   url   => 'https://example.com/活动',  title => 'ÜBER a_b', tags => ['red'] );
    $node->create( code => 'plain', title => 'axb 500' );
    $node->api( DELETE => 'links/' . $node->create( code => 'sale2' )->{code} );

    is scalar search( $node, 'sALE' ),  'Sale',     'a code is found in any case, and a deleted one is not';
    is scalar search( $node, 'shoes' ), 'Sale',     'a URL is searched';
    is scalar search( $node, 'RED' ),   'Été Sale', 'tags are searched, and the newest link comes first';
    is scalar search( $node, $_ ),      'Été',      "letters beyond ASCII are found: $_" for 'über', 'éT', '活动';
    is scalar search( $node, $_ ),      'Sale',     "no character is special: $_" for '50%', 'f!', '"hi"';
    is scalar search( $node, 'a_b' ),   'Été',      'an underscore is no wildcard';
    is scalar search( $node, $_ ),      q{},        'the way tags are stored does not show' for '[', q{,}, q{\\};
    is scalar search( $node, 'shoes', 'tag=red' ), 'Sale', 'text and a tag filter together';
    is $node->api( GET => "links?q=$_" )->{status}, 400, "bytes that no link can hold are refused: $_" for '%FF', 'a%00';

    add_old_links($store);
    is_deeply [ search( $node, 'n000001' ) ], [ 'n000001', 2 ], 'a call looks at 100,000 links, and its cursor leads on to the rest';
    is_deeply [ search( $node, 'n_', 'limit=5&cursor=3-00' ) ], [ q{}, 1 ], 'links that only a wildcard fits do not shorten a call';

    # Both the first stretch and the first call end among these, between links of the same time.
    for my $start (qw(n11800 n02000)) {
        is scalar search( $node, $start, 'limit=7&owner=admin' ), join( q{ }, map {"$start$_"} reverse 0 .. 9 ), "no link is lost or doubled: $start";
    }
};

finish;
