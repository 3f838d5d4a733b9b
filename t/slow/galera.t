use v5.36;
use lib 't/lib';

# A member may have to copy all the data before it starts.
BEGIN { $ENV{SHORTLINK_PATIENCE} //= 180 }

use Fleet       qw(await_log destination edit_link make_link started_node url_for);
use Stack       qw(eventually_is finish in_parallel repeat_during tally wait_until);
use Stack::Galera;
use Test::More;
use Time::HiRes qw(sleep);

my @members = Stack::Galera->cluster(3);
sub node_on (@order) {
    return started_node( store => 'shortlink_mysql ' . join( q{ }, map { $_->address } @order ) . ' database=shortlink user=shortlink password=secret timeout=8s;' );
}
sub link_count ($member) { return $member->sql('SET wsrep_sync_wait = 1; SELECT COUNT(*) FROM shortlink_links') }

my @nodes = map { node_on(@members) } 1, 2;

subtest 'nodes on different members' => sub {
    my $apart = node_on( reverse @members );
    is_deeply tally( map { make_link( $nodes[0], "apart$_", 'found' ) && destination( $apart, "apart$_" ) } 1 .. 30 ), { found => 30 },
        'find a new link at once';
    for my $round ( 1 .. 3 ) {
        my @statuses = in_parallel 6, sub ($n) { ( $apart, $nodes[0] )[ $n % 2 ]->api( POST => 'links', { code => "race$round", url => url_for($n) } )->{status} };
        is_deeply tally(@statuses), { 201 => 1, 409 => 5 }, 'and give an alias out once';
    }
};

sub await_writes () {
    my $count = link_count( $members[2] );
    return wait_until( 'writes', sub { link_count( $members[2] ) > $count + 20 } );
}

# Each node creates links and visits them on the other, until $event has passed. Returns what was acknowledged.
sub writes_through ( $name, $event ) {
    my $count = 0;
    my $write = sub ($number) {
        my ( $maker, $visited ) = $number == 1 ? @nodes : reverse @nodes;
        my $code = "$name-$number-" . ++$count;
        sleep 0.02;
        return if !$maker->api( POST => 'links', { code => $code, url => url_for($code) } )->{success};
        return [ $code, destination( $visited, $code ) ];
    };
    my $trouble = sub {
        await_writes();
        $event->();
        make_link( $nodes[$_], "$name-$_" ) for 0, 1;
        await_writes();
    };

    my @made   = repeat_during( 2, $write, $trouble );
    my $stored = tally( split /\n/, $members[2]->sql('SET wsrep_sync_wait = 1; SELECT code FROM shortlink_links') );
    cmp_ok scalar @made, '>', 30, 'writes go on';
    is_deeply [ grep { !$stored->{ $_->[0] } } @made ],               [], 'no acknowledged link is lost';
    is_deeply [ grep { $_->[1] ne $_->[0] && $_->[1] ne '503' } @made ], [], 'and none gives a 404';
    return;
}

sub members_in_use (@candidates) {
    my $sql = q{SELECT COUNT(*) FROM information_schema.processlist WHERE user = 'shortlink' AND time < 1};
    return join q{ }, map { $_->sql($sql) ? 'used' : 'idle' } @candidates;
}

# LOCK TABLES also holds up what the others commit, and by default a member stops the cluster once some 30 commits wait.
$members[0]->sql(q{SET GLOBAL wsrep_provider_options = 'gcs.fc_limit=100000'});

my $turns = 0;
for my $lock ( 'FLUSH TABLES WITH READ LOCK', 'LOCK TABLES shortlink_change_head READ' ) {
    subtest "a backup holds the first member with $lock" => sub {
        ++$turns;
        my $name = lc substr $lock, 0, 4;
        open my $backup, '|-', $members[0]->client, 'shortlink' or die "cannot start a client: $!\n";
        writes_through( $name => sub { $backup->printflush("$lock;\n"); await_log( $_, qr/turning to MySQL \Q${\ $members[1]->address}\E/, $turns ) for @nodes } );
        close $backup or die "the backup's client failed\n";
        eventually_is sub { members_in_use(@members) }, 'used idle idle', 'all nodes return to it afterwards';
    };
}

subtest 'the first member is killed under writes' => sub {
    writes_through( killed => sub { $members[0]->crash } );
    eventually_is sub { members_in_use( @members[ 1, 2 ] ) }, 'used idle', 'all nodes turn to the second';
    edit_link( $nodes[0], 'apart1', 'edited' );
    eventually_is sub { destination( $nodes[1], 'apart1' ) }, 'edited', 'edits still travel';
};

subtest 'it comes back under writes' => sub {
    my $returned = qr/returning to MySQL \Q${\ $members[0]->address}\E/;
    writes_through( back => sub { $members[0]->recover; await_log( $_, $returned, $turns + 1 ) for @nodes } );
    eventually_is sub { members_in_use(@members) }, 'used idle idle', 'all nodes return to it';
    is link_count( $members[0] ), link_count( $members[2] ), 'and it has all links';
};

subtest 'it is cut off from the other members under writes' => sub {
    writes_through( alone => sub { $members[0]->sql(q{SET GLOBAL wsrep_provider_options = 'gmcast.isolate=1'}) } );
};

subtest 'it is made a cluster of its own' => sub {
    $members[0]->sql(q{SET GLOBAL wsrep_provider_options = 'pc.bootstrap=YES'});
    await_log( $_, qr/not using MySQL \Q${\ $members[0]->address}\E: it lacks commits/ ) for @nodes;
    is destination( $_, 'alone-0' ), 'alone-0', 'no node returns to it' for @nodes;
    is destination( node_on(@members), 'alone-1' ), 'alone-1', 'and a new node takes the others, which are ahead';
};

unlike join( q{}, map { $_->error_log } @nodes ), qr/was restored/, 'no failover is taken for a restore';

finish;
