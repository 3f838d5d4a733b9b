# A node that restarts while its store is down knows what it knew before.
use v5.36;
use lib 't/lib';

use File::Glob qw(bsd_glob);
use Fleet qw(await_destination await_log destination edit_link make_link started_node);
use Stack qw(eventually eventually_is finish wait_until write_file);
use Stack::Accounts qw(must);
use Test::More;

my $store = Stack::MariaDB->start( lean => 1, patient => 1 );
my $redis = Stack::Redis->start;
my %tiers = ( store => $store, redis => $redis->directive('timeout=10s') );

sub answers ( $node, @codes ) { return join q{ }, map { destination( $node, $_ ) } @codes }
sub state_files ($node) { return bsd_glob $node->folder . '/shortlink_temp/*.state*' }

sub cache ( $node, @codes ) {
    for my $code (@codes) {
        wait_until( "$code to be in Redis", sub { $node->get("/$code") && $redis->has_link($code) } );
    }
    return;
}

# Brings back what Redis held when it was last saved.
sub rewind_redis () {
    $redis->crash;
    $redis->start;
    return wait_until( 'the dump to load', sub { $redis->has_link('plain') } );
}

my ( $editor, $follower ) = map { started_node(%tiers) } 1, 2;
make_link( $editor, $_ ) for qw(plain edited deleted unblocked);
must $editor->api( POST => 'links', { code => 'blocked', url => 'https://bad.example/blocked' } );
cache( $editor, qw(plain edited deleted blocked unblocked) );
$redis->cli('SAVE');

subtest 'edits, deletions and blocks' => sub {
    my $lifted = must $editor->api( POST => 'blocks', { domain => 'example.com' } );
    await_destination( $follower, 'unblocked', 403 );
    must $editor->api( DELETE => "blocks/$lifted->{id}" );

    # With the link in its memory, the follower's 410 shows that it has read the log.
    await_destination( $follower, 'deleted', 'deleted' );
    edit_link( $editor, 'edited', 'new' );
    must $editor->api( DELETE => 'links/deleted' );
    await_destination( $follower, 'deleted', 410 );
    must $editor->api( POST => 'blocks', { domain => 'bad.example' } );
    await_destination( $_, 'blocked', 403 ) for $editor, $follower;
    $store->crash;

    $follower->reload;
    is answers( $follower, qw(blocked unblocked) ), '403 unblocked', 'blocks outlast a reload';
    $_->crash for $editor, $follower;
    rewind_redis();
    for my $node ( $editor, $follower ) {
        eventually_is sub { $node->start if !$node->is_running; destination( $node, 'plain' ) }, 'plain', 'after kill -9, an unchanged link comes from Redis';
        is answers( $node, qw(edited deleted blocked unblocked) ), '503 503 403 unblocked', 'and none that is outdated or blocked';
    }
    $store->start;
    await_destination( $_, 'edited', 'new' ) for $editor, $follower;
    unlike $editor->error_log, qr/was restored/, 'the return of the store is no restore';
};

subtest 'an edit that no poll has read' => sub {
    my $node = started_node( %tiers, http => 'shortlink_poll_interval 1h;' );
    must $node->api( DELETE => 'links/unblocked' );
    $_->crash for $node, $store;
    rewind_redis();
    await_destination( $node->start, 'plain', 'plain' );
    is destination( $node, 'unblocked' ), 503, 'is known to the node that made it';
    $store->start;
};

subtest 'another store on the same Redis' => sub {
    my $other = started_node( %tiers, store => Stack::SQLite->start );
    make_link( $other, 'foreign' );
    cache( $other, 'foreign' );
    $_->stop for $editor, $store;
    await_destination( $editor->start, 'plain', 'plain' );
    is destination( $editor, 'foreign' ), 503, 'is not believed';

    my $newcomer = Stack::Nginx->start(%tiers);
    is answers( $newcomer, qw(plain blocked foreign) ), '503 503 503', 'a node that has never read its store believes nothing';
    is $newcomer->get('/health')->{status}, 503, 'and says that it cannot serve';
    $store->start;
};

subtest 'shortlink_stale' => sub {
    my $node = started_node( %tiers, http => 'shortlink_stale 3s;' );
    await_destination( $node, 'plain', 'plain' );
    $store->stop;
    wait_until( 'the stale time to end', sub { $node->get('/health')->{status} == 503 } );
    await_destination( $node, 'plain', 503 );
    $node->stop;
    await_log( $node->start, qr/the store is unavailable/, 2 );
    is destination( $node, 'plain' ), 503, 'does not start afresh';
    $store->start;
};

subtest 'a state file that is lost' => sub {
    my $node = started_node(%tiers);
    $node->stop;
    write_file( $_, 'damaged' x 1000 ) for state_files($node);
    await_destination( $node->start, 'blocked', 403 );
    like $node->error_log, qr/cannot save what it knows/, 'is reported when it is damaged';

    unlink state_files($node);
    make_link( $node, 'later' );
    my $saved_blocks = sub { my ($file) = state_files($node); $file && $node->run_client( 'sqlite3', '-readonly', $file, 'SELECT target FROM blocks' ) };
    eventually sub { ( $saved_blocks->() // q{} ) =~ /bad[.]example/ }, 'and is made again when it is deleted';
    $_->stop for $node, $store;
    rewind_redis();
    is answers( $node->start, qw(edited deleted blocked) ), '503 503 503', 'with nothing trusted from the time that it lacks';
};

finish;
