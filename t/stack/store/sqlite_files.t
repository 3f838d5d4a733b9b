# The files of an SQLite store: who may read them, and what happens when they vanish.
use v5.36;
use lib 't/lib';

use File::Glob qw(bsd_glob);
use Fleet qw(destination make_link started_node);
use Stack qw(eventually eventually_is eventually_like finish in_parallel tally);
use Test::More;

sub create ($node) { return $node->api( POST => 'links', { url => 'https://example.com/', reuse => \0 } )->{status} }
sub rights ($store) { return join q{ }, map { sprintf '%o', ( stat $store->path . $_ )[2] & oct 777 } q{}, '-wal', '-shm' }

subtest 'rights' => sub {
    my $store = Stack::SQLite->start;
    my $node  = started_node( store => $store );
    is rights($store), '600 600 600', q{a new store is its owner's alone};
    $node->crash;
    chmod oct 644, map { $store->path . $_ } q{}, '-wal', '-shm';
    make_link( $node->start, 'link' );
    is rights($store), '640 640 640', 'one that all could read is closed to them';
};

my %LOSSES = (
    'the file is deleted'  => sub ($path) { unlink $path },
    'its -wal is deleted'  => sub ($path) { unlink "$path-wal" },
    'the file is replaced' => sub ($path) { system 'cp', $path, "$path.new"; rename "$path.new", $path },
);
for my $loss ( sort keys %LOSSES ) {
    subtest $loss => sub {
        my $store = Stack::SQLite->start;
        my $node  = started_node( store => $store );
        make_link( $node, 'cached' );
        is destination( $node, 'cached' ), 'cached', 'a link is in memory';
        $LOSSES{$loss}->( $store->path );
        is_deeply tally( map { create($node) } 1 .. 10 ), { 503 => 10 }, 'no create is acknowledged';
        eventually_is sub { $node->get('/health')->{json}{store}{status} }, 'down', 'the health check says so';
        eventually_like sub { $node->error_log }, qr/was deleted or replaced/, 'and the log says why';
        is destination( $node, 'cached' ) . q{ } . destination( $node, 'other' ), 'cached 503', 'cached links go on, and none gives 404';
    };
}

subtest 'a reload after the file is deleted' => sub {
    my $store = Stack::SQLite->start;
    my $node  = started_node( store => $store );
    unlink bsd_glob $store->path . q{*};
    $node->reload;
    is create($node) . q{ } . destination( $node, 'any' ), '503 503', 'makes no empty store';
    unlink bsd_glob $node->folder . '/shortlink_temp/*';
    $node->reload;
    eventually_is sub { create($node) }, 201, 'unless the state path was cleared too, as Test::Nginx does';
};

subtest 'many writers' => sub {
    my $store = Stack::SQLite->start;
    my $node  = started_node( store => $store, workers => 3 );
    my $batch = { links => [ ( { url => 'https://example.com/' . 'x' x 4000, reuse => \0 } ) x 50 ] };
    is_deeply tally( in_parallel 3, sub ($) { map { $node->api( POST => 'batch', $batch )->{status} } 1 .. 40 } ), { 200 => 120 }, 'are all served';
    eventually sub { ( -s $store->path ) > 12e6 }, 'checkpoints move their commits into the file';
    is $store->sql('PRAGMA integrity_check; SELECT COUNT(*) FROM shortlink_links'), "ok\n6000", 'which is whole';
};

finish;
