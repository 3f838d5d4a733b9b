use v5.36;
use lib 't/lib';

use Fleet qw(await_destination await_log destination edit_link make_link started_node);
use Stack qw(eventually_is eventually_like finish wait_until);
use Test::More;

my $RESTORED = qr/the database was restored/;
my $store    = Stack::MariaDB->start( lean => 1, patient => 1 );
my $redis    = Stack::Redis->start;
my %tiers    = ( store => $store, redis => $redis->directive('timeout=10s'), http => 'shortlink_bloom links=1000;' );

sub cache_in_redis ( $node, $code, $word ) {
    return wait_until( 'Redis to be filled',
        sub { destination( $node, $code ) eq $word && $redis->cli( GET => "shortlink:default/$code" ) =~ m{/$word} } );
}

# Makes a backup in which $code leads to "kept", then caches an edit and a link that it lacks.
sub outrun_backup ( $node, $code ) {
    make_link( $node, $code, 'kept' );
    my $backup = $store->backup;
    edit_link( $node, $code, 'undone' );
    make_link( $node, "$code-late", 'undone' );
    cache_in_redis( $node, $_, 'undone' ) for $code, "$code-late";
    return $backup;
}

sub is_restored ( $node, $code, $title ) {
    return is_deeply [ map { destination( $node, $_ ) } $code, "$code-late" ], [ 'kept', 404 ], $title;
}

subtest 'a database that is restored under running nodes' => sub {
    my ( $one, $two ) = map { started_node(%tiers) } 1, 2;
    my $backup = outrun_backup( $one, 'running' );
    await_destination( $two, 'running', 'undone' );
    $store->sql($backup);
    await_destination( $_, 'running', 'kept' ) for $one, $two;
    is_restored $_,                   'running', 'a node drops what the backup lacks' for $one, $two;
    is_restored started_node(%tiers), 'running', 'a new node does not take it from Redis';
    like $one->error_log . $two->error_log, $RESTORED, 'the log tells of the restore';

    make_link( $one, 'running-late', 'again' );
    edit_link( $one, 'running', 'later' );
    is destination( $two, 'running-late' ), 'again', 'new links are found';
    eventually_is sub { destination( $two, 'running' ) }, 'later', 'and edits travel again';
};

subtest 'a restore that undoes only commits which the node has not polled yet' => sub {
    my $maker = started_node(%tiers);
    make_link( $maker, 'unpolled', 'kept' );
    $maker->stop;
    my $node = started_node( store => $store, http => 'shortlink_bloom links=1000; shortlink_poll_interval 1h;' );
    await_log( $node, qr/Bloom filter is built/ );
    my $backup = $store->backup;
    edit_link( $node, 'unpolled', 'undone' );
    is destination( $node, 'unpolled' ), 'undone', 'the edit is cached';
    $store->sql($backup);
    $node->get('/brings-about-a-poll');
    is destination( $node, 'unpolled' ), 'kept', 'and dropped at the next poll';
};

subtest 'a database that is restored while no node runs' => sub {
    my $node   = started_node(%tiers);
    my $backup = outrun_backup( $node, 'stopped' );
    $node->stop;
    $store->sql($backup);
    my $early = started_node( store => $store );
    make_link( $early, 'moves-the-head' );
    is_restored $node->start, 'stopped', 'a node notices from the position that it saved';

    $backup = outrun_backup( $node, 'replaced' );
    $_->stop for $node, $early;
    $store->sql($backup);
    my $new = started_node(%tiers);
    is_restored $new, 'replaced', 'a node without a saved position doubts what the log lacks';
    eventually_like sub { $new->error_log }, $RESTORED, 'and tells the others';

    $backup = outrun_backup( $new, 'hidden' );
    $new->stop;
    $store->sql($backup);
    make_link( started_node( store => $store ), 'moves-the-head-again' );
    my $latecomer = started_node(%tiers);
    eventually_is sub { destination( $latecomer, 'hidden' ) }, 'kept', 'even if it joins after the log has moved on, by a spot check';
};

subtest 'a Redis that is restored from an old dump' => sub {
    my ( $one, $two ) = map { started_node(%tiers) } 1, 2;
    for my $code (qw(edited deleted)) {
        make_link( $one, $code, 'old' );
        cache_in_redis( $one, $code, 'old' );
    }
    $redis->cli('SAVE');

    # With the link in its memory, the second node's 410 shows that it has read the log.
    destination( $two, 'deleted' );
    edit_link( $one, 'edited', 'new' );
    $one->api( DELETE => 'links/deleted' );
    await_destination( $two, 'deleted', 410 );

    for my $node ( $one, $two, undef ) {
        $redis->crash;
        $redis->start;
        wait_until( 'the dump to load', sub { $redis->cli( GET => 'shortlink:default/edited' ) =~ m{/old} } );
        my $asked = $node // started_node(%tiers);
        is_deeply [ map { destination( $asked, $_ ) } qw(edited deleted) ], [ 'new', 410 ],
            $node ? 'a running node serves nothing outdated' : 'nor does one that starts afterwards';
    }
};

subtest 'a restart without a restore' => sub {
    my $node = started_node(%tiers);
    make_link( $node, 'plain' );
    $node->stop;
    await_destination( $node->start, 'plain', 'plain' );
    unlike $node->error_log, qr/drop/, 'drops no cache';
};

finish;
