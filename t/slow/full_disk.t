# The state path and SQLite's file on small file systems of their own, which fill up and turn read-only.
use v5.36;
use lib 't/lib';

# In a mount namespace, so that no mount outlives the test.
BEGIN {
    if ( !@ARGV ) { exec qw(unshare --map-root-user --mount), $^X, $0, 'inside' or die "cannot run unshare: $!\n" }
}

use Fleet         qw(make_link started_node);
use Stack         qw(eventually eventually_like finish scratch_folder);
use Stack::Clicks qw(flood stats_at);
use Stack::Health qw(condition_ends condition_starts);
use Test::More;

# In a user namespace, a worker may not set its groups.
my %NODE = ( allowed_alerts => qr/initgroups/ );

sub run (@command) { return system(@command) == 0 || die "@command failed\n" }

sub small_disk () {
    my $folder = scratch_folder();
    run( qw(mount -t tmpfs -o size=8m -o mode=700 tmpfs), $folder );
    return $folder;
}

sub fill ($folder) { return system "cat /dev/zero >'$folder/filler' 2>/dev/null" }

subtest q{SQLite's disk} => sub {
    my $disk = small_disk();
    my $node = started_node( %NODE, store => "shortlink_sqlite $disk/links.db;" );
    make_link( $node, 'before' );
    fill($disk);
    my $create = sub { $node->api( POST => 'links', { url => 'https://example.com/' . rand } )->{status} };
    eventually sub { $create->() == 503 }, 'creates fail once it is full';
    condition_starts( $node, writes_failing => store => 'unwritable', 'the node says so' );
    my $started = time;
    eventually sub { time - $started > 3 || $node->get('/health')->{json}{status} eq 'ok' }, 'it tries again';
    is $node->get('/health')->{json}{store}{status}, 'unwritable', 'and finds no room by itself';
    unlink "$disk/filler";
    condition_ends( $node, writes_failing => 'store', 'it is well once there is room' );
    is $create->(), 201, 'and creates again';
    $node->stop;
    run( 'umount', $disk );
};

subtest q{the state path's disk} => sub {
    my $disk = small_disk();
    my $node = started_node( %NODE, store => Stack::SQLite->start, http => "shortlink_state_path $disk;" );
    make_link( $node, 'counted' );
    my $counts_again = sub ($title) {
        condition_ends( $node, state_path_unwritable => 'spool', $title );
        my $clicks = $node->api( GET => 'links/counted' )->{json}{clicks} + 2;
        flood( $node, 2, '/counted' );
        return is stats_at( $node, 'links/counted/stats', $clicks )->{clicks}, $clicks, 'and clicks count';
    };

    fill($disk);
    condition_starts( $node, state_path_unwritable => spool => 'unwritable', 'a full one is reported before any click' );
    unlink "$disk/filler";
    $counts_again->('until there is room');

    run( qw(mount --bind --read-only), $disk, $disk );
    condition_starts( $node, state_path_unwritable => spool => 'unwritable', 'so is one that is read-only' );
    eventually_like sub { $node->error_log }, qr/the state path cannot be written: .*Read-only file system/, 'with the cause';
    run( qw(umount --lazy), $disk );
    $counts_again->('until it can be written');
    $node->stop;
    run( 'umount', $disk );
};

finish;
