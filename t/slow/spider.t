use v5.36;
use lib 't/lib';

use Fleet         qw(await_log destination edit_link make_link started_node url_for);
use Stack         qw(eventually eventually_is finish in_background tally);
use Stack::Clicks qw(await_folds %AGENT);
use Stack::Spider;
use Test::More;

# Returns as soon as there is such a row.
sub await_row ( $server, $rows ) {
    return $server->sql("DELIMITER //\nWHILE NOT EXISTS (SELECT 1 FROM $rows) DO DO SLEEP(0.005); END WHILE//\nDELIMITER ;\nDO 0");
}

subtest 'links and statistics are spread over the data servers' => sub {
    my $spider = Stack::Spider->start( before_sharding => sub ($node) { make_link( $node, "early$_", 'early' ) for 1 .. 10 } );
    my $node   = started_node( store => $spider->directive('timeout=20s'), http => 'shortlink_bloom links=1000; shortlink_clicks log;' );
    await_log( $node, qr/Bloom filter is built/ );
    is_deeply tally( map { destination( $node, "early$_" ) } 1 .. 10 ), { early => 10 }, 'links from before the sharding are kept';

    my @codes = map { $node->create( url => url_for($_), tags => [ 'spread', "tag$_" ], expires_in => 3600 )->{code} } 1 .. 40;
    for my $round ( 1, 2 ) {
        $node->get( "/$_", 'user-agent' => $AGENT{chrome} ) for @codes;
        eventually sub { 40 == grep { $node->api( GET => "links/$_/stats" )->{json}{clicks} == $round } @codes }, 'clicks add up';
        await_folds($spider);
    }
    is_deeply [ map { $_->{code} } @{ $node->api( GET => 'links?tag=spread&limit=50' )->{json}{links} } ], [ reverse @codes ], 'a listing is in order';

    for my $table ( map {"shortlink_$_"} qw(links labels expiries link_stats ranks reuse idempotency summaries click_log) ) {
        my @rows = map { $_->sql("SELECT COUNT(*) FROM $table") } $spider->shards;
        ok $rows[0] && $rows[1] && $rows[0] + $rows[1] == $spider->sql("SELECT COUNT(*) FROM $table"), "$table is split: @rows";
    }
    $spider->shard_tables;
    is $spider->sql('SELECT COUNT(*) FROM shortlink_links'), 50, 'the script may run again';

    my ( $lost, $kept ) = $spider->shards;
    my @halves = map { $_->sql(q{SELECT MIN(code) FROM shortlink_links WHERE url LIKE '%early'}) } $lost, $kept;
    my $cold   = started_node( store => $spider->directive('timeout=10s') );
    $lost->crash;
    is_deeply [ map { destination( $cold, $_ ) } @halves ], [ 503, 'early' ], 'a lost data server takes out its own links alone, and gives no 404';
    $lost->start;
    eventually_is sub { destination( $cold, $halves[0] ) }, 'early', 'until it is back';
};

subtest 'with distant data servers' => sub {
    my $spider = Stack::Spider->start( proxied => 1, arguments => ['--log-bin=binlog'] );
    my $node   = started_node( store => $spider->directive('timeout=20s') );
    make_link( $node, 'link', 'old' );
    my ($shard) = grep { $_->sql('SELECT COUNT(*) FROM shortlink_links') } $spider->shards;
    $_->set_delay(0.3) for $spider->routes;

    my $url_once_logged = in_background sub {
        await_row( $spider, 'shortlink_changes WHERE has_edits' );
        return $shard->sql('SELECT url FROM shortlink_links');
    };
    edit_link( $node, 'link', 'new' );
    is_deeply [ $url_once_logged->() ], [ url_for('new') ], 'an edit is on its data server before it is in the log';
};

finish;
