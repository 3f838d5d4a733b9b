# A node with a copy is killed, and starts again with no origin, or with a copy that is damaged.
use v5.36;
use lib 't/lib';

use File::Basename qw(dirname);
use File::Glob     qw(bsd_glob);
use File::Path     qw(make_path remove_tree);
use Edges          qw(sync);
use Fleet qw(await_destination await_log destination edit_link insert_links make_link);
use Stack qw(eventually_is eventually_like finish read_file tally write_file);
use Stack::Accounts qw(must);
use Stack::Copy     qw(await_copy copy_file each_origin);
use Test::More;

my $LINKS = 300;
my @SOME  = map { 'c' . $_ * 10 } 1 .. $LINKS / 10;

sub answers ( $node, @codes ) { return join q{ }, map { destination( $node, $_ ) } @codes }

sub verdicts ($node) { return tally( map { my $got = destination( $node, $_ ); $got eq $_ ? 'right' : $got } @SOME ) }

# Writes in place, as a failing disk would.
sub overwrite ( $path, $offset, $bytes ) {
    open my $file, '+<:raw', $path or die "cannot open $path: $!\n";
    seek $file, $offset, 0;
    print {$file} $bytes;
    return close $file;
}

sub outlasts_an_outage ( $scene, $node ) {
    my $centre = $scene->centre;
    edit_link( $centre, 'edited', 'new' );
    must $centre->api( DELETE => 'links/deleted' );
    must $centre->api( POST => 'blocks', { domain => 'bad.example' } );
    await_destination( $node, 'blocked', 403 );
    await_copy( $node, 'ok', $LINKS + 2 );
    $_->crash for $node, $scene->network;
    make_link( $centre, 'missed' );
    edit_link( $centre, 'edited', 'newer' );

    $node->start;
    is_deeply verdicts($node), { right => scalar @SOME }, 'after kill -9 and with no origin, links that were never visited redirect';
    is answers( $node, qw(edited deleted blocked missed unknown) ), 'new 410 403 503 503', 'takedowns hold, and what is not known is 503';
    is $node->get('/c1')->{result},     'stale', 'the answers are marked stale';
    is $node->get('/health')->{status}, 200,     'and a balancer keeps the node';

    $scene->network->start;
    await_copy( $node, 'ok', $LINKS + 3 );
    eventually_is sub { answers( $node, qw(edited missed unknown) ) }, 'newer missed 404', 'it catches up by itself';
    unlike $node->error_log, qr/fetched again/, 'from where it stood';
    return;
}

sub outlasts_silence ( $scene, $node ) {
    $node->crash;
    $scene->network->freeze;
    my $logged = length $node->error_log;
    is destination( $scene->restart( $node, origin => 'timeout=8s' ), 'c10' ), 'c10', 'the first visitor is served too when the origin is silent';
    unlike substr( $node->error_log, $logged ), qr/the store is unavailable/, 'on an edge, before the poll has failed' if $scene->is_edge;

    my $file = copy_file($node);
    $node->run_client( 'sh', '-c', 'sync "$0" && dd if="$0" iflag=nocache count=0', $file ) // die "cannot drop $file from memory\n";
    is_deeply verdicts($node), { right => scalar @SOME }, 'and so are links that have to be read from the disk';
    $scene->network->thaw;
    return await_destination( $node, 'unknown', 404 );
}

sub survives_damage ( $scene, $node, $what, $damage ) {
    my $complaints = () = $node->error_log =~ /the copy .* is damaged/g;
    $_->crash for $node, $scene->network;
    $damage->( copy_file($node) );
    $node->start;
    my $verdicts = verdicts($node);
    is_deeply [ grep { !/\A(?:right|503)\z/ } keys %{$verdicts} ], [], "$what gives the right link or 503";
    like answers( $node, qw(edited deleted) ), qr/\A(?:newer|503) (?:410|503)\z/, 'and brings back no old one';
    is scalar( () = $node->error_log =~ /the copy .* is damaged/g ), $complaints + 1, 'the log tells of it once';
    $scene->network->start;
    await_copy( $node, 'ok', $LINKS + 3 );
    eventually_is sub { answers( $node, qw(c10 edited deleted) ) }, 'c10 newer 410', 'and the copy mends itself';
    return;
}

sub stays_old_until_level ( $scene, $node ) {
    my $network = $scene->network;
    $node->crash;
    edit_link( $scene->centre, 'c10', 'new' );
    $network->start;
    $network->hold('THEN changes END');
    $node->start;
    $network->await_held;
    $_->crash for $node, $network;
    return is destination( $node->start, 'c10' ), 503, 'and reaching the origin without catching up does not renew it';
}

# A folder in the state file's place can be neither written nor deleted, like a file on a disk that is read-only.
sub holds_up_sync ( $scene, $node ) {
    my $centre = $scene->centre;
    $node->crash;
    my ($state) = bsd_glob $node->folder . '/shortlink_temp/*.state';
    unlink $state;
    make_path("$state/stuck");
    $scene->network->start;
    $scene->restart($node);
    edit_link( $centre, 'c10', 'new' );
    await_destination( $node, 'c10', 'new' );
    ok !sync( $centre, 1 )->{synced}, 'a node that could forget a change in a restart is not in step';
    rmdir "$state/stuck";
    return ok sync( $centre, 50 )->{synced}, 'until its disk works again';
}

each_origin sub ($scene) {
    insert_links( $scene->store, $LINKS );
    make_link( $scene->centre, $_ ) for qw(edited deleted);
    $scene->centre->create( code => 'blocked', url => 'https://bad.example/' );
    my $node = $scene->start_node;
    await_copy( $node, 'ok', $LINKS + 3 );
    outlasts_an_outage( $scene, $node );
    outlasts_silence( $scene, $node );

    survives_damage( $scene, $node, 'a changed destination', sub ($file) { overwrite( $file, index( read_file($file), 'com/c200' ), 'org' ) } );
    survives_damage( $scene, $node, 'a file that is cut short', sub ($file) { truncate $file, index read_file($file), 'com/c200' } );
    survives_damage( $scene, $node, 'a file of rubbish', sub ($file) { write_file( $_, 'rubbish' x 5000 ) for $file, copy_file( $node, 'index' ) } );

    $_->crash for $node, $scene->network;
    overwrite( copy_file( $node, 'index' ), 512, "\0" x 4000 );
    is_deeply verdicts( $node->start ), { right => scalar @SOME }, 'an index that a power cut has left half written costs nothing';
    $scene->network->start;
    await_destination( $node, 'unknown', 404 );

    my $complaints = () = $node->error_log =~ /is damaged/g;
    overwrite( copy_file($node), index( read_file( copy_file($node) ), 'com/c200' ), 'org' );
    is $node->get('/c200')->{location}, 'https://example.com/c200', 'damage under a running node gives no wrong answer';
    await_log( $node, qr/is damaged/, $complaints + 1 );
    eventually_is sub { $node->get('/c200')->{source} }, 'copy', 'and is mended';

    remove_tree( dirname copy_file($node) );
    eventually_like sub { copy_file($node) && read_file( copy_file($node) ) }, qr{com/c200}, 'a copy that is deleted is made again';

    await_copy( $node, 'ok', $LINKS + 3 );
    $_->crash for $node, $scene->network;
    $scene->restart( $node, http => 'shortlink_stale 3s;' );
    eventually_is sub { destination( $node, 'c10' ) }, 503, 'shortlink_stale ends its use';
    $scene->is_edge ? holds_up_sync( $scene, $node ) : stays_old_until_level( $scene, $node );
};

finish;
