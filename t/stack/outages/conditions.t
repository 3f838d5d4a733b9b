# What the health check, the metrics and the log say while a part of the node's world is broken, and afterwards.
use v5.36;
use lib 't/lib';

use File::Path    qw(remove_tree);
use Fleet         qw(await_log make_link started_node);
use Stack         qw(eventually_is eventually_like finish wait_until);
use Stack::Clicks qw(flood metric spool_folder stats_at);
use Stack::Health qw(condition_ends condition_starts);
use Stack::Proxy;
use Test::More;

my $store = Stack::MariaDB->start( lean => 1, patient => 1 );

sub errors ($node) { return grep {/\[error\]/} split /\n/, $node->error_log }

subtest 'a read-only server' => sub {
    my $node = started_node( store => $store );
    make_link( $node, 'waiting' );
    $store->sql('SET GLOBAL read_only = ON');
    is $node->api( POST => 'links', { url => 'https://example.com/' } )->{status}, 503, 'a create fails';
    condition_starts( $node, writes_failing => store => 'unwritable', 'and the node says so' );
    eventually_like sub { $node->error_log }, qr/\[error\].*the store takes no writes: .*read-only/, 'with the cause';
    flood( $node, 1, '/waiting' );
    condition_starts( $node, uploads_failing => spool => 'stuck', 'clicks that cannot be stored are reported too' );
    $store->sql('SET GLOBAL read_only = OFF');
    condition_ends( $node, writes_failing => 'store', 'it is well again before anyone writes' );
    eventually_like sub { $node->error_log }, qr/\[error\].*the store takes writes again/, 'the end is logged at the level of the start';
};

subtest 'an SQLite file that takes no writes' => sub {
    local $SIG{XFSZ} = 'IGNORE';
    my $node  = started_node( store => my $file = Stack::SQLite->start, workers => 1 );
    my $limit = sub ($bytes) { $node->run_client( 'prlimit', '--pid=' . ( $node->workers )[0], "--fsize=$bytes:" ) // die "prlimit failed\n" };
    $limit->( -s $file->path . '-wal' );
    is $node->api( POST => 'links', { url => 'https://example.com/' } )->{status}, 503, 'a create fails when the file may not grow';
    condition_starts( $node, writes_failing => store => 'unwritable', 'the node says so' );
    $limit->('unlimited');
    condition_ends( $node, writes_failing => 'store', 'until it may' );

    $file->while_locked( sub { condition_starts( $node, writes_failing => store => 'unwritable', q{another program's lock is found without a user's write} ) } );
    condition_ends( $node, writes_failing => 'store', 'and so is its end' );
};

subtest 'dead servers beside one that works' => sub {
    my ( $first, $standby, $replica ) = map { Stack::Proxy->start( to => $store ) } 1 .. 3;
    my $addresses = join q{ }, map { $_->address } $first, $store, $standby;
    my $node      = started_node( store => $store->directive( 'replica=' . $replica->address ) =~ s/ \S+/ $addresses/r );
    my $active    = sub { join q{}, map { metric( $node, 'store_address_active', address => $_->address ) } $first, $store, $standby };
    is $active->() . metric( $node, 'store_failovers_total' ), '1000', 'the node starts on the first address';

    $standby->crash;
    condition_starts( $node, server_down => store => 'degraded', 'a dead standby is reported' );
    $standby->start;
    condition_ends( $node, server_down => 'store', 'until it is back' );
    $replica->crash;
    condition_starts( $node, replica_down => store => 'degraded', 'so is a dead replica that no visitor needs' );
    $replica->start;
    condition_ends( $node, replica_down => 'store', 'until it is back' );

    $first->crash;
    condition_starts( $node, server_down => store => 'degraded', 'and so is a dead first server' );
    eventually_is $active, '010', 'the metrics name the address in use';
    is $node->api( GET => 'node' )->{json}{store}{address}, $store->address, 'as does the API';
    $first->start;
    eventually_is $active, '100', 'the node returns to the first server';
    eventually_is sub { metric( $node, 'store_failovers_total' ) }, 2, 'and has counted both changes';
};

subtest 'a wrong password' => sub {
    my $redis = Stack::Redis->start;
    my $wrong = $store->directive =~ s/secret/wrong/r;
    is Stack::Nginx->start( store => $wrong, redis => $redis )->get('/health')->{status}, 503, 'a new node is not ready, from its first answer on';

    my $node = started_node( store => $store, redis => $redis );
    $node->stop;
    $node->{store} = $wrong;
    my $health = $node->start->get('/health');
    is_deeply [ $health->{status}, $health->{json}{conditions}[0] ], [ 503, 'store_refuses' ], 'nor is one that remembers the store and has Redis';
    $store->sql(q{ALTER USER shortlink IDENTIFIED BY 'wrong'});
    condition_ends( $node, store_refuses => 'store', 'it is ready once the store admits it' );
    $store->sql(q{ALTER USER shortlink IDENTIFIED BY 'secret'});
};

subtest 'Redis' => sub {
    my ( $master, $other ) = map { Stack::Redis->start } 1, 2;
    my $sentinel = Stack::Redis->start( sentinel => [ 'sentinel monitor links 127.0.0.1 ' . $other->port . ' 1' ] );
    my $plain    = started_node( store => $store, redis => $master->directive('timeout=10s') );
    my $watched  = started_node( store => $store, redis => $sentinel->directive('mode=sentinel master=links timeout=10s') );
    condition_ends( $watched, sentinels_down => 'redis', 'a node finds its master' );
    $master->cli( REPLICAOF => '127.0.0.1', $other->port );
    $sentinel->crash;
    condition_starts( $plain,   redis_unwritable => redis => 'unwritable', 'a Redis that was demoted is reported' );
    condition_starts( $watched, sentinels_down   => redis => 'degraded',   'and so is the death of all Sentinels' );
    $master->cli(qw(REPLICAOF NO ONE));
    $sentinel->start;
    condition_ends( $plain,   redis_unwritable => 'redis', 'the first ends with a promotion' );
    condition_ends( $watched, sentinels_down   => 'redis', 'and the second with a Sentinel' );
};

subtest 'a state path that is removed' => sub {
    my $node = started_node( store => $store );
    make_link( $node, 'counted' );
    my $folder = spool_folder($node);
    wait_until( 'a dangling link in its place', sub { remove_tree( $folder, { error => \my $ignored } ); symlink "$folder-gone/state", $folder } );
    condition_starts( $node, state_path_unwritable => spool => 'unwritable', 'a folder that cannot be made again is reported' );
    unlink $folder;
    condition_ends( $node, state_path_unwritable => 'spool', 'one that can is made again' );
    flood( $node, 2, '/counted' );
    is stats_at( $node, 'links/counted/stats', 2 )->{clicks}, 2, 'and clicks count';
};

subtest 'the log of an outage' => sub {
    my $node = started_node( store => $store );

    # One that is still loading the blocks would rightly complain of that.
    my %has_served;
    wait_until( 'both workers', sub { $has_served{ $node->get('/unknown')->{headers}{'x-worker'} } = 1; keys %has_served == 2 } );
    $store->crash;
    await_log( $node, qr/the store is unavailable/ );
    flood( $node, 300, sub ($number) {"/unknown$number"} );
    $node->api( POST => 'links', { url => 'https://example.com/' } ) for 1 .. 20;
    $store->start;
    eventually_like sub { join "\n", errors($node) }, qr/all requests are served again .*\b320 requests got 503/, 'the requests that failed are summed up';
    my @lines = grep { !/still [(]/ } errors($node);
    is_deeply [ map {/shortlink: ([a-z ]*[a-z])/} @lines[ 0, 1 ] ], [ 'the store is unavailable', 'requests are not served' ], 'each start is logged';
    is scalar( grep {/the store answers again/} @lines ), 1, 'so is the end, at the same level';
    is scalar(@lines), 4, 'and there is no line for each request or worker' or diag join "\n", @lines;
};

finish;
