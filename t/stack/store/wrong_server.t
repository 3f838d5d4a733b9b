# With several MySQL addresses, a node never believes one that is empty, another store, or behind.
use v5.36;
use lib 't/lib';

use Fleet qw(await_destination await_log destination make_link started_node);
use Stack qw(eventually_is eventually_like finish in_background);
use Stack::Proxy;
use Test::More;

my ( $db1, $db2 ) = map { Stack::MariaDB->start( lean => 1, patient => 1 ) } 1, 2;
my %BOTH = ( store => 'shortlink_mysql ' . $db1->address . q{ } . $db2->address . ' database=shortlink user=shortlink password=secret timeout=5s;' );

sub wipe ($db) { return $db->sql('DROP DATABASE shortlink; CREATE DATABASE shortlink') }

sub answers ( $node, @codes ) { return join q{ }, map { destination( $node, $_ ) } @codes }

sub restarted ($node) {
    $node->crash;
    return $node->start;
}

# Leaves a store on the second server in which "kept" and "late" are live and "deleted" is not. Returns a dump from
# before the last two changes.
sub fill_second () {
    wipe($_) for $db1, $db2;
    my $node = started_node( store => $db2 );
    make_link( $node, $_ ) for qw(kept deleted);
    my $older = $db2->backup;
    make_link( $node, 'late' );
    $node->api( DELETE => 'links/deleted' );
    $node->stop;
    return $older;
}

my %UNFIT = (
    'is empty'            => [ qr/the database is empty/, sub ($) { } ],
    'is behind'           => [ qr/lacks commits/,         sub ($older) { $db1->sql($older) } ],
    'is a newer store with no links' => [ qr/another store/, sub ($) { started_node( store => $db1 )->stop } ],
);

for my $kind ( sort keys %UNFIT ) {
    my ( $objection, $spoil ) = @{ $UNFIT{$kind} };
    subtest "a first server that $kind" => sub {
        $spoil->( fill_second() );
        my $tables = $db1->sql('SHOW TABLES');
        my $node   = started_node( %BOTH, http => 'shortlink_cache_bypass 1;' );
        is answers( $node, qw(kept late deleted) ), 'kept late 410', 'is passed over by a new node';
        eventually_like sub { $node->error_log }, qr/not using MySQL \Q${\ $db1->address}\E: .*$objection/, 'which does not return to it, and says why';

        $db2->stop;
        await_log( $node, qr/the store is unavailable/ );
        is answers( $node, qw(late deleted) ), '503 503', 'is not turned to when the second is down';
        is $node->api( POST => 'links', { url => 'https://example.com/' } )->{status}, 503, 'nor written to';
        is answers( restarted($node), qw(late deleted) ), '503 503', 'also after a restart';
        is $node->get('/health')->{json}{store}{status}, 'down', 'and the health check says so';

        $db2->start;
        await_destination( $node, 'late', 'late' );
        is $db1->sql('SHOW TABLES'), $tables, 'gets no tables';
        unlike $node->error_log, qr/was restored/, 'and is never taken for a restore';
    };
}

subtest 'a first server that has caught up' => sub {
    fill_second();
    my $node = started_node(%BOTH);
    $db1->sql( $db2->backup );
    await_log( $node, qr/returning to MySQL \Q${\ $db1->address}\E/ );
    make_link( $node, 'after' );
    is $db1->sql(q{SELECT COUNT(*) FROM shortlink_links WHERE code = 'after'}), 1, 'takes the writes again';
};

subtest 'a node that missed a promotion' => sub {
    fill_second();
    $db1->sql( $db2->backup );
    my $node = started_node(%BOTH);
    make_link( started_node( store => $db2 ), 'promoted' );
    eventually_is sub { destination( $node, 'promoted' ) }, 'promoted', 'moves to the server that is ahead';
};

subtest 'a commit that ends after the node has left its server' => sub {
    fill_second();
    $db1->sql( $db2->backup );
    my $proxy = Stack::Proxy->start( to => $db1 );
    my $node  = started_node( store => $BOTH{store} =~ s/\Q${\ $db1->address}\E/$proxy->address/er, http => 'shortlink_poll_interval 1h;' );
    $proxy->hold( 'INTO shortlink_links', 'COMMIT' );
    my $create = in_background sub { $node->api( POST => 'links', { code => 'stranded', url => 'https://example.com/' } )->{status} };
    $proxy->await_held;
    is $db1->sql(q{SELECT COUNT(*) FROM shortlink_links WHERE code = 'stranded'}), 1, 'is stored there';
    $db1->sql('ALTER USER shortlink ACCOUNT LOCK');
    await_log( $node, qr/turning to MySQL \Q${\ $db2->address}\E/ );
    $proxy->release;
    is( ( $create->() )[0], 503, 'but not acknowledged' );
    $node->stop;
    $db1->sql('ALTER USER shortlink ACCOUNT UNLOCK');
};

subtest 'the server in use comes back empty' => sub {
    $db1->sql( fill_second() );
    my $node = started_node( %BOTH, http => 'shortlink_cache_bypass 1;' );
    wipe($db2);
    await_log( $node, qr/the store is unavailable/ );
    is answers( $node, qw(kept late) ), '503 503', 'a running node does not leave for an older copy';
    is answers( restarted($node), qw(kept late) ), 'kept 404', 'a restart while all servers answer takes it';
    like $node->error_log, qr/\[error\].*was restored/, 'as a restore, which is logged as an error';
    is $db2->sql('SHOW TABLES'), q{}, 'the empty one gets no tables';
};

subtest 'the server in use is restored while the other is down' => sub {
    my $older = fill_second();
    my ( $running, $stopped ) = map { started_node(%BOTH) } 1, 2;
    $_->stop for $stopped, $db1;
    $db2->sql($older);
    eventually_is sub { answers( $running, qw(late deleted) ) }, '404 deleted', 'a running node follows it back';
    eventually_is sub { state $node = $stopped->start; answers( $node, qw(late deleted) ) }, '404 deleted', 'and so does one that was stopped';
    $db1->start;
};

subtest 'a new store' => sub {
    wipe($_) for $db1, $db2;
    $db2->stop;
    my $node = Stack::Nginx->start(%BOTH);
    like await_log( $node, qr/the store is unavailable/ ), qr/is empty.*list only servers that answer/, 'is not made while a listed server is silent';
    is $db1->sql('SHOW TABLES'), q{}, 'since that one may have the tables';
    $db2->start;
    make_link( $node, 'first' );
    is_deeply [ map { $_->sql(q{SHOW TABLES LIKE 'shortlink_links'}) } $db1, $db2 ], [ 'shortlink_links', q{} ], 'but on the first, once all are empty';
};

finish;
