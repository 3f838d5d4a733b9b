# The search index is built for a store that exists, and built anew whenever it cannot be trusted.
use v5.36;
use lib 't/lib';

use Stack           qw(each_store eventually_is finish read_file wait_until write_file);
use Stack::Accounts qw(add_user must);
use Stack::Search   qw(add_old_links escaped index_path index_sql search);
use Test::More;

my $LOCATIONS = 'location / { shortlink; } location /api/ { shortlink_api; } location /rest/ { shortlink_api shlink; }';

# Shlink's total comes from the index alone, so it shows an entry that is missing or doubled.
sub total ( $node, $text ) {
    my $reply = $node->get( "/rest/v3/short-urls?itemsPerPage=1&searchTerm=$text", 'x-api-key' => $Stack::Client::ADMIN_KEY );
    return must($reply)->{shortUrls}{pagination}{totalItems};
}

sub await_signatures ($node) {
    return wait_until( 'the index', sub { index_sql( $node, 'SELECT is_complete AND EXISTS (SELECT 1 FROM signatures) FROM progress' ) } );
}

sub existing_store ($store) {
    my $node = Stack::Nginx->start( store => $store, locations => $LOCATIONS );
    my $ann  = add_user( $node, 'ann' );
    $node->stop;
    add_old_links( $store, 5000, 500 );
    unlink glob $node->folder . '/shortlink_temp/search-*';

    $node->start;
    $node->create( code => "during$_", title => 'Offer of today' ) for 1 .. 3;
    must $node->api( PATCH => "links/$_", { title => 'Offer withdrawn' } ) for qw(n00001 n04999);
    is scalar search( $node, 'withdrawn' ), 'n04999 n00001', 'searches are right while an existing store gets its index';
    await_signatures($node);
    is total( $node, 'offer' ), 5003, 'which has each link once';
    is_deeply [ search( $node, $_->[0] ) ], [ $_->[1], 1 ], "one call answers a search for $_->[0]" for [ 'fer 00002', 'n00002' ], [ 'nowhere', q{} ], [ 'q', q{} ];
    is_deeply [ search( $node, 'of', 'limit=50', key => $ann ) ], [ join( q{ }, map {"n0${_}777"} reverse 0 .. 4 ), 1 ], 'and one for a common word of which the caller has few links';
    my @codes = map { sprintf 'n%05d', $_ } 1000 .. 1999;
    is scalar search( $node, 'n01', 'limit=170' ),             join( q{ }, reverse @codes ), 'no link is lost or doubled between pages';
    is scalar search( $node, 'n01', 'limit=170&sort=oldest' ), "@codes",                     'in either order';

    must $node->api( PATCH => 'links/n00100', { title => 'Zebra' } );
    must $node->api( POST => 'batch/delete', { codes => [qw(n00101 n03000)] } );
    is_deeply [ map { total( $node, $_ ) } qw(zebra offer) ], [ 1, 5000 ], 'changes reach links that were signed';
    eventually_is sub { index_sql( $node, 'SELECT (SELECT COUNT(*) FROM removals) + (SELECT COUNT(*) FROM blocks WHERE is_signed = 0)' ) }, 0,
        'and the signatures of deleted links are written anew';
    unlike join( q{}, map { read_file($_) } glob index_path($node) . q{*} ), qr/old[.]example|offer 0/i, 'the file gives no link away';
    return $node;
}

# Made-up words between all kinds of breaks. The more ids a text has, the fewer kinds of runs fit into its signature.
sub random_text ( $share_of_ids, $length ) {
    my @syllables = ( qw(ban col der tis 20 7), "\x{6625}", "\x{8282}" );
    my $text      = q{};
    while ( length $text < $length ) {
        $text .= rand() < $share_of_ids ? join q{}, map { ( 'a' .. 'z', 0 .. 9 )[ rand 36 ] } 1 .. 20 : join q{}, map { $syllables[ rand @syllables ] } 0 .. rand 4;
        $text .= (qw(- / _ . -- =))[ rand 6 ];
    }
    return $text;
}

sub any_part ($store) {
    my $node = Stack::Nginx->start( store => $store, locations => $LOCATIONS );
    srand 1;
    my @urls;
    for my $share_of_ids ( 0, 0.1, 0.3, 1 ) {
        my @batch = map { 'https://parts.example/' . random_text( $share_of_ids, 1500 ) } 1 .. 400;
        must $node->api( POST => 'batch', { links => [ map { { url => $_ } } @batch ] } );
        push @urls, @batch;
    }
    await_signatures($node);
    my ( %found, %wanted );
    for my $length ( ( 7 .. 30, 60, 150 ) x 4 ) {
        my $url = $urls[ rand @urls ];
        for my $part ( substr( $url, 0, 22 + $length ), substr( $url, rand( length($url) - $length ), $length ), substr $url, -$length ) {
            $found{$part}  = total( $node, escaped($part) );
            $wanted{$part} = grep { index( $_, $part ) >= 0 } @urls;
        }
    }
    is_deeply \%found, \%wanted, 'signatures, full or not, rule out no link that has the text';
    return;
}

# The signed blocks are made unreadable, so the log tells if a search reads one.
sub common_parts ($store) {
    my $node = Stack::Nginx->start( store => $store, locations => $LOCATIONS );
    $node->stop;
    add_old_links( $store, 5000, 500 );
    $store->sql( q{UPDATE shortlink_links SET title = CASE SUBSTR(code, 2) % 2 WHEN 0 }
            . q{THEN 'big summer sale, our best offer of the year, start banbanban' ELSE 'new summer deal, the best offer of the week, tare' END} );

    # The store's secret places the signatures' bits, and under some secrets a block passes by chance.
    $store->sql('UPDATE shortlink_upload_head SET secret = 1');
    unlink glob $node->folder . '/shortlink_temp/search-*';
    await_signatures( $node->start );
    $node->stop;
    index_sql( $node, 'UPDATE contents SET entries = randomblob(200) WHERE id IN (SELECT id FROM blocks WHERE is_signed)' );
    $node->start;
    is total( $node, escaped($_) ), 0, "no link has `$_`" for 'big summer deal', 'our best offer of the week', 'stare', 'banbanbanban';
    unlike $node->error_log, qr/search index is built anew/, 'and though every block has all parts of those texts, none was read';
    is total( $node, 'tare' ), 2500, 'a text that links have is found';
    like $node->error_log, qr/search index is built anew/, 'by reading blocks';
    return;
}

sub damage ($node) {
    my %damage = (
        'a changed block'     => sub { index_sql( $node, 'UPDATE contents SET entries = randomblob(200)' ) },
        'lost signatures'     => sub { index_sql( $node, 'UPDATE signatures SET slices = zeroblob(length(slices))' ) },
        'a file of garbage'   => sub { unlink glob index_path($node) . '-*'; write_file( index_path($node), 'garbage' x 1000 ) },
    );
    for my $what ( sort keys %damage ) {
        await_signatures($node);
        $node->stop;
        $damage{$what}->();
        is scalar search( $node->start, 'zebra' ), 'n00100', "a search is right after $what";
    }
    await_signatures($node);
    unlink glob index_path($node) . q{*};
    is scalar search( $node, 'zebra' ), 'n00100', 'and after the file was deleted under the node';
    return;
}

sub lost_log ($store) {
    my ( $node, $other ) = map { Stack::Nginx->start( store => $store, locations => $LOCATIONS ) } 1, 2;
    $node->create( code => 'kept', title => 'Walrus' );
    is total( $node, 'walrus' ), 1, 'a node has its index';
    $node->stop;
    $other->create( code => $_, title => 'Walrus' ) for qw(missed last);
    $other->reload( http => 'shortlink_purge change_log=1s;' );
    wait_until( 'the purge', sub { $store->sql('SELECT COUNT(*) FROM shortlink_changes') == 1 } );
    $other->stop;
    is scalar search( $node->start, 'walrus' ), 'last missed kept', 'and finds what it has missed of a purged log';

    $node->stop;
    my $backup = $store->backup;
    must $node->start->api( PATCH => 'links/kept', { title => 'Seal' } );
    is total( $node, 'walrus' ), 2, 'it follows an edit';
    $node->stop;
    $store->sql($backup);
    is scalar search( $node->start, 'walrus' ), 'last missed kept', 'and a restore that undoes it';
    return;
}

each_store sub ($store) {
    my $node = existing_store($store);
    damage($node) if $store->name eq 'SQLite';
};
any_part( Stack::SQLite->start );
common_parts( Stack::SQLite->start );
lost_log( Stack::MariaDB->start( patient => 1 ) );

finish;
