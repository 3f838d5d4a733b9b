# v1/nodes and v1/sync, and their commands.
use v5.36;
use lib 't/lib';

use Edges           qw(listed_node must_sync start_centre start_edge sync);
use Fleet           qw(destination edit_link make_link);
use Stack           qw(each_store eventually_is finish is_problem read_file tally);
use Stack::Accounts qw(add_user);
use Stack::Ctl      qw(ctl ctl_json);
use Sys::Hostname   qw(hostname);
use Test::More;

# The names of the nodes that a sync has waited for in vain. A short one may end before even its own node has reported.
sub awaited ( $centre, $seconds ) {
    my $reply = sync( $centre, $seconds );
    return $reply->{synced} ? 'none' : "@{ $reply->{waiting_for} }";
}

each_store sub ($store) {
    my $centre = start_centre( store => $store );
    my $second = start_centre( store => $store, http => 'shortlink_node_name second;' );
    my $edge   = start_edge( to => [$second], name => 'tokyo' );
    make_link( $centre, 'sale' );
    must_sync($centre);

    my @nodes = @{ $centre->api( GET => 'nodes' )->{json}{nodes} };
    is_deeply { map { $_->{name} => "$_->{kind} $_->{status}" } @nodes }, { hostname() => 'store ok', second => 'store ok', tokyo => 'edge ok' },
        'all nodes are listed, by default under the name of their host';
    my $listed = listed_node( $centre, 'tokyo' );
    is_deeply [ sort keys %{$listed} ], [qw(copy id kind last_seen name spool_bytes status version)], 'with their state';
    like read_file( $edge->folder . '/shortlink_temp/node_id' ), qr/\A$listed->{id}$/m, 'the id is kept in the state path';
    eventually_is sub { my $copy = listed_node( $centre, 'tokyo' )->{copy}; $copy->{complete} && $copy->{links} }, 1, 'an edge reports its copy';

    my @late;
    for my $round ( 1 .. 10 ) {
        edit_link( $centre, 'sale', $round );
        must_sync($centre);
        push @late, grep { $_ ne $round } map { destination( $_, 'sale' ) } ( $second, $edge ) x 2;
    }
    is_deeply \@late, [], 'after a sync, no node gives an old answer';

    $_->freeze for $second, $edge;
    edit_link( $centre, 'sale', 'unheard' );
    eventually_is sub { awaited( $centre, 0.3 ) }, 'second tokyo', 'at the timeout, those that are silent are named';
    $_->thaw for $second, $edge;
    ok sync( $centre, 50 )->{synced}, 'and once they are back, they confirm';

    $edge->crash;
    $edge->start;
    must_sync($centre);
    is_deeply [ map { $_->{id} } @{ $centre->api( GET => 'nodes' )->{json}{nodes} } ], [ map { $_->{id} } @nodes ], 'a restart makes no new node';

    $edge->stop;
    like awaited( $centre, 0 ), qr/\btokyo\b/, 'a node that was stopped may come back, so it is waited for';
    is $centre->api( DELETE => "nodes/$listed->{id}" )->{status}, 204, 'until it is deleted';
    ok sync( $centre, 50 )->{synced}, 'then the others suffice';
    is_deeply listed_node( $centre, 'tokyo' ), {}, 'and it is off the list';
    is_problem $centre->api( DELETE => "nodes/$listed->{id}" ), 404, 'not_found', qr/no node/, 'it cannot be deleted twice';
    $edge->start;
    eventually_is sub { listed_node( $centre, 'tokyo' )->{id} }, $listed->{id}, 'a deleted node that runs again is listed again';
    $_->stop for $edge, $second, $centre;
};

my $store  = Stack::SQLite->start;
my $centre = start_centre( store => $store, http => 'shortlink_node_name centre;', workers => 1 );
my $edge   = start_edge( to => [$centre], name => 'lima', workers => 1 );

subtest 'a new node' => sub {
    my $slow = start_centre( store => $store, workers => 1, http => 'shortlink_node_name slow; shortlink_poll_interval 1h;' );
    like awaited( $centre, 0 ), qr/\bslow\b/, 'is waited for from its first answer on';
    $slow->stop;
    $centre->api( DELETE => 'nodes/' . listed_node( $centre, 'slow' )->{id} );
};

subtest 'refusals' => sub {
    my $key = add_user( $centre, 'ann' );
    is_deeply tally( map { $centre->api( @{$_}, undef, key => $key )->{status} } [ GET => 'nodes' ], [ DELETE => 'nodes/1' ], [ POST => 'sync' ] ),
        { 403 => 3 }, 'the routes are for admins';
    is_problem $centre->api( POST => 'sync', { timeout => $_ } ), 400, 'invalid_request', qr/"timeout" must be a number of seconds from 0 to 600/,
        "the timeout $_ is refused" for -1, 601, 'soon';
    ok $centre->api( POST => 'sync' )->{json}{synced}, 'the body is optional';
};

subtest 'shortlinkctl' => sub {
    like ctl( $centre, 'nodes' )->{out}, qr/\bcentre +store .*\blima +edge /s, 'nodes prints a table';
    is ctl( $centre, 'sync' )->{status}, 0, 'sync succeeds';
    make_link( $centre, 'gone' );
    destination( $edge, 'gone' );
    is ctl( $centre, qw(delete gone --sync) )->{status}, 0, 'and so does a change with --sync';
    is ctl( $centre, @{$_}, '--sync' )->{status}, 0, "also $_->[0]" for [qw(undelete gone)], [qw(rename gone moved)];
    is destination( $edge, 'gone' ),                     410, 'after which the edge has it';

    $edge->stop;
    my $run = ctl( $centre, qw(block create --domain bad.example --sync --sync-timeout 1) );
    like "$run->{status} $run->{out} $run->{err}", qr/\A1 .*bad[.]example.*yet to apply the changes: (?:centre, )?lima/s,
        'a change that is stored and not confirmed fails, and names the node';
    eventually_is sub { "@{ ctl_json( $centre, qw(sync --timeout 1) )->{waiting_for} }" }, 'lima', 'sync prints JSON too';
    is ctl( $centre, qw(create https://example.com/ --code never --sync --sync-timeout soon) )->{status}, 2, 'a wrong timeout is wrong usage';
    is destination( $centre, 'never' ),                                                                   404, 'and nothing is changed then';
};

# The store's clock cannot be moved, so the edge's last report is.
subtest 'silence' => sub {
    my $set_back = sub ($seconds) { $store->sql("UPDATE shortlink_nodes SET seen_us = (strftime('%s') - $seconds) * 1000000 WHERE is_edge") };
    eventually_is sub { $set_back->(20); listed_node( $centre, 'lima' )->{status} }, 'lost', 'a node that has not reported for 15 seconds is lost';
    eventually_is sub { $set_back->(0);  listed_node( $centre, 'lima' )->{status} }, 'behind', 'one that reports, and lacks a change of 10 seconds ago, is behind';
    $set_back->( 24 * 3600 - 600 );
    like awaited( $centre, 0 ), qr/\blima\b/, 'a silent node is waited for while its shortlink_stale lasts';
    $set_back->( 24 * 3600 + 60 );
    ok sync( $centre, 50 )->{synced}, 'and no longer';
    is ctl( $centre, qw(nodes delete), listed_node( $centre, 'lima' )->{id} )->{status}, 0, 'nodes delete forgets it';
};

finish;
