use v5.36;
use lib 't/lib';

use Fleet qw(await_destination await_log destination edit_link make_link started_node url_for);
use Stack qw(finish in_background tally wait_until);
use Stack::Spider;
use Test::More;

my $BROWSER = 'Mozilla/5.0 (X11; Linux x86_64; rv:128.0) Gecko/20100101 Firefox/128.0';

# Returns a function that gives the time at which such a row first showed.
sub watch ( $server, $rows ) {
    my $loop = "WHILE NOT EXISTS (SELECT 1 FROM $rows) DO DO SLEEP(0.005); END WHILE";
    return in_background sub { $server->sql("DELIMITER //\n$loop//\nDELIMITER ;\nSELECT UNIX_TIMESTAMP(SYSDATE(6))") };
}

subtest 'links and statistics are spread over the data servers' => sub {
    my $spider = Stack::Spider->start( before_sharding => sub ($node) { make_link( $node, "early$_", 'early' ) for 1 .. 10 } );
    my $node   = started_node( store => $spider, http => 'shortlink_bloom links=1000; shortlink_clicks log;' );
    await_log( $node, qr/Bloom filter is built/ );
    is_deeply tally( map { destination( $node, "early$_" ) } 1 .. 10 ), { early => 10 }, 'links from before the sharding are kept';

    my @codes = map { $node->create( url => url_for($_), tags => ['spread'], expires_in => 3600 )->{code} } 1 .. 40;
    for my $round ( 1, 2 ) {
        $node->get( "/$_", 'user-agent' => $BROWSER ) for @codes;
        ok wait_until( 'the clicks', sub { 40 == grep { $node->api( GET => "links/$_/stats" )->{json}{clicks} == $round } @codes } ), 'clicks add up';
    }
    is_deeply [ map { $_->{code} } @{ $node->api( GET => 'links?tag=spread&limit=50' )->{json}{links} } ], [ reverse @codes ], 'a listing is in order';

    for my $table ( map {"shortlink_$_"} qw(links labels expiries totals reuse idempotency stats click_log) ) {
        my @rows = map { $_->sql("SELECT COUNT(*) FROM $table") } $spider->shards;
        ok $rows[0] && $rows[1] && $rows[0] + $rows[1] == $spider->sql("SELECT COUNT(*) FROM $table"), "$table is split: @rows";
    }
    $spider->shard_tables;
    is $spider->sql('SELECT COUNT(*) FROM shortlink_links'), 50, 'the script may run again';

    my ( $lost, $kept ) = $spider->shards;
    my @halves = map { $_->sql(q{SELECT MIN(code) FROM shortlink_links WHERE url LIKE '%early'}) } $lost, $kept;
    my $cold   = started_node( store => $spider );
    $lost->crash;
    is_deeply [ map { destination( $cold, $_ ) } @halves ], [ 503, 'early' ], 'a lost data server takes out its own links alone, and gives no 404';
    $lost->start;
    ok await_destination( $cold, $halves[0], 'early' ), 'until it is back';
};

subtest 'with distant data servers' => sub {
    my $spider = Stack::Spider->start( proxied => 1, arguments => ['--log-bin=binlog'] );
    my $node   = started_node( store => $spider->directive('timeout=20s') );
    make_link( $node, 'link', 'old' );
    my ($shard) = grep { $_->sql('SELECT COUNT(*) FROM shortlink_links') } $spider->shards;
    $_->set_delay(0.3) for $spider->routes;

    my $in_log   = watch( $spider, 'shortlink_changes WHERE has_edits' );
    my $on_shard = watch( $shard,  q{shortlink_links WHERE url LIKE '%/new'} );
    edit_link( $node, 'link', 'new' );
    cmp_ok( ( $on_shard->() )[0], '<', ( $in_log->() )[0], 'an edit is on its data server before it is in the log' );
};

finish;
