use v5.36;
use lib 't/lib';

use Fleet qw(await_log destination insert_links make_link started_node);
use Stack qw(each_store finish tally);
use Test::More;

my $BUILT = qr/the Bloom filter is built/;

each_store sub ($store) {
    my $writer = started_node( store => $store );
    insert_links( $store, 40, $_ ) for qw(a default z);
    make_link( $writer, 'deleted' );
    $writer->api( DELETE => 'links/deleted' );
    $writer->create( code => "caf\x{e9}" );

    # With so long an interval, only the polls that lookups ask for keep the filter current.
    my %filtered = ( store => $store, server => 'shortlink_namespace $arg_space;', http => 'shortlink_bloom links=1000 error=0.000001; shortlink_poll_interval 1h;' );
    my $node = Stack::Nginx->start(%filtered);
    await_log( $node, $BUILT );
    my $visit = sub ( $code, $space = 'default' ) { destination( $node, "$code?space=$space" ) };

    is_deeply [ map { ( $visit->( 'c1', $_ ), $visit->( 'c40', $_ ) ) } qw(a default z) ], [ (qw(c1 c40)) x 3 ], 'the filter holds the links of every namespace';
    is $node->get('/caf%C3%A9?space=default')->{status}, 302, 'and codes that are not ASCII';
    is $visit->('deleted'),                              410, 'and deleted ones';
    is $visit->('unknown'),                              404, 'an unknown code is not found';

    insert_links( $store, 1, 'unlogged' );
    is $visit->( 'c1', 'unlogged' ), 404, 'a code that the filter lacks is not looked for in the table';

    my @answers = map { ( $visit->("new$_"), make_link( $writer, "new$_", 'new' ) && $visit->("new$_") ) } 1 .. 25;
    is_deeply tally(@answers), { 404 => 25, new => 25 }, 'a link that was just made on another node is found at once';

    $node->reload;
    is $visit->( 'c1', 'unlogged' ), 404, 'the filter is kept across a reload';

    $node->reload( http => 'shortlink_bloom links=20;' );
    await_log( $node, qr/there are more than 20 codes; raise links=/ );
    is_deeply tally( map { $visit->( "c$_", 'z' ) eq "c$_" } 1 .. 40 ), { 1 => 40 }, 'a filter that is too small is passed by';
};

subtest 'without the store' => sub {
    my $store = Stack::MariaDB->start( lean => 1, patient => 1 );
    my $node  = started_node( store => $store, http => 'shortlink_bloom links=1000;' );
    await_log( $node, $BUILT );
    $store->crash;
    is destination( $node, 'unknown' ), 503, 'the filter alone never gives a 404';
};

finish;
