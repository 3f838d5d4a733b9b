# The statistics of 1.0.0 are moved in the background, whole, and a kill on the way does no harm.
use v5.36;
use lib 't/lib';

use File::Copy    qw(copy);
use Stack         qw(each_store finish project_root read_file wait_until);
use Stack::Clicks qw(hold_uploads spool_files);
use Test::More;

my $FOLDER = project_root() . '/t/data/formats/1.0.0';
my $PERIOD = 'from=2026-12-24&to=2026-12-27';

# Several steps' worth. Each is a copy of the link "counted", which has 3 clicks in one hour.
my $COPIES = 6000;

sub load_old_store ($store) {
    $store->name eq 'SQLite' ? copy( "$FOLDER/sqlite.db", $store->path ) : $store->sql( read_file("$FOLDER/mariadb.sql") . 'DO 0' );
    my $digits  = join ' UNION ALL ', map {"SELECT $_ AS n"} 0 .. 9;
    my $numbers = 'SELECT a.n + 10 * b.n + 100 * c.n + 1000 * d.n AS n FROM ' . join ', ', map {"($digits) $_"} 'a' .. 'd';
    my $each    = "($numbers) numbers WHERE n < $COPIES";
    $store->sql( <<"END" . 'UPDATE shortlink_links SET imported_clicks = 7 WHERE code = \'10\'' );
INSERT INTO shortlink_links (namespace, code, state, url, owner, created_us, updated_at) SELECT 'copies', CAST(n AS CHAR), 0, 'https://example.com/', 'admin', 1, 1 FROM $each;
INSERT INTO shortlink_link_counts VALUES ('copies', 'admin', 0, $COPIES, 0);
INSERT INTO shortlink_totals SELECT 'copies', CAST(n AS CHAR), clicks, last_clicked_at FROM shortlink_totals, $each AND code = 'counted';
INSERT INTO shortlink_stats SELECT 'copies', CAST(n AS CHAR), part, day, summary FROM shortlink_stats, $each AND subject = 'counted';
END

    # A busy day has a row for each hour and one for their sum.
    for my $part ( 11, 24 ) {
        $store->sql( "INSERT INTO shortlink_stats SELECT namespace, subject, $part, day, summary FROM shortlink_stats"
                . " WHERE part = 25 AND (namespace = 'default' OR subject = '5')" );
    }
    return;
}

each_store sub ($store) {
    load_old_store($store);
    my $node = Stack::Nginx->start(
        store   => $store,
        workers => 1,
        http    => 'shortlink_purge expired=off click_log=off; shortlink_base_url https://s.example/; shortlink_namespace $space;'
            . ' map $http_x_space $space { "" default; default $http_x_space; }'
    );
    my $copies = sub ($path) { $node->api( GET => $path, undef, headers => { 'x-space' => 'copies' } )->{json} };
    is $copies->('links/999')->{clicks}, 3, 'a link has its clicks from the start';
    wait_until( 'the first step', sub { $store->sql('SELECT COUNT(*) FROM shortlink_link_stats') } );
    $node->crash;
    like $node->error_log, qr/migrating the statistics of 1[.]0[.]0: step 1 of 3, totals, 600\d rows left/, 'the log shows the progress';
    $store->sql('UPDATE shortlink_fold_head SET claimed_us = 0');
    $node->start;
    wait_until( 'the end', sub { $node->error_log =~ /migrating the statistics of 1[.]0[.]0: done/ } );

    is $store->sql(q{SELECT COUNT(*), MIN(clicks), MAX(clicks), COUNT(DISTINCT inbox), COUNT(first_clicked_at) FROM shortlink_link_stats WHERE namespace = 'copies'}),
        "$COPIES\t3\t3\t1\t$COPIES", 'after a kill, every link is moved exactly once';
    is_deeply [ map { $copies->("links/$_/stats?$PERIOD")->{clicks} } 5, 999 ], [ 6, 3 ], 'a day\'s sum and its hours count once';
    is_deeply [ map { $copies->("links/5/stats?from=2026-12-25T$_:00:00Z&to=2026-12-25T23:00:00Z")->{clicks} } 11, 12 ], [ 6, 0 ], 'hours stay hours';
    like $copies->('links/999')->{last_clicked_at}, qr/^2026-12-25T11:5\d:/, 'a link keeps the time of its last click';
    is $copies->('links?sort=clicks&limit=1')->{links}[0]{code}, '10', 'imported clicks count towards the rank';

    my $report = sub ($filter) { $node->api( GET => "stats?$PERIOD&$filter" )->{json} };
    my @filters = qw(owner=admin campaign=spring channel=sms campaign=spring&channel=sms&owner=admin);
    is_deeply [ map { $report->($_)->{clicks} } @filters ], [ (6) x 4 ], 'old clicks count for their campaign and channel';
    $node->api( DELETE => 'links/counted/stats' );
    is_deeply [ map { @{ $report->($_) }{qw(clicks campaigns)} } @filters ], [ ( 0, [] ) x 4 ], 'and can be erased';
    ok !eval { $store->sql('SELECT 1 FROM shortlink_old_stats'); 1 }, 'the old tables are gone';
};

subtest 'a dump of 1.0.0 is loaded over a newer store' => sub {
    my $store = Stack::MariaDB->start( lean => 1, patient => 1 );
    my $load  = sub { $store->sql( read_file("$FOLDER/mariadb.sql") . 'DO 0' ) };
    $load->();
    my $node   = Stack::Nginx->start( store => $store, workers => 1 );
    my $clicks = sub ($path) { $node->api( GET => $path )->{json}{clicks} };
    is $clicks->("stats?$PERIOD"), 3, 'its statistics are moved';

    my $held = hold_uploads($node);
    $node->get('/counted');
    wait_until( 'the spool', sub { spool_files($node) } );
    $load->();

    # As if the first migration had been given up half way.
    $store->sql( 'UPDATE shortlink_fold_head SET conversion = 2, claimed_us = 1000000 * UNIX_TIMESTAMP();'
            . ' CREATE TABLE shortlink_old_totals AS SELECT * FROM shortlink_totals; CREATE TABLE shortlink_old_stats LIKE shortlink_stats' );
    undef $held;
    wait_until( 'the refusal', sub { $node->error_log =~ /lacks a migration/ } );
    $node->reload;
    wait_until( 'the upload', sub { !spool_files($node) } );
    is_deeply [ map { $clicks->($_) } "stats?$PERIOD", 'links/counted' ], [ 3, 4 ], 'the dump\'s clicks count once, and the spool waits for the migration';

    $node->api( POST => 'links', { url => 'https://example.com/', code => 'moved', campaign => 'autumn' } );
    $store->sql( q{INSERT INTO shortlink_link_stats (namespace, code, clicks, used_at, inbox) SELECT namespace, 'moved', clicks, used_at, inbox}
            . q{ FROM shortlink_link_stats WHERE code = 'counted'; UPDATE shortlink_links SET campaign = 'spring', created_us = 1 WHERE code = 'moved'} );
    $node->api( DELETE => 'links/moved/stats' );
    is $clicks->("stats?$PERIOD&campaign=spring"), 3, 'erasing takes no old clicks from a campaign that the link may have joined later';
};

finish;
