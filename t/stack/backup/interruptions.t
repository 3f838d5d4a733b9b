# Backups of a store that is being written to, and backups and restores that do not reach their end.
use v5.36;
use lib 't/lib';

use Backups    qw(blocks_of must_back_up must_restore send_block start_on);
use File::Glob qw(bsd_glob);
use IO::Socket::INET;
use Stack           qw(each_store eventually_is eventually_like finish is_problem read_file repeat_during scratch_folder wait_until write_file);
use Stack::Accounts qw(must);
use Stack::Clicks   qw(spool_folder);
use Stack::Ctl      qw(ctl);
use Test::More;

sub add_links ( $node, $count ) {
    return must $node->api( POST => 'batch', { links => [ map { { url => 'https://example.com/' . rand, tags => ['a'] } } 1 .. $count ] } );
}

# A row that does not compress, and is larger than nginx lets a request be.
sub add_large_row ($store) {
    my $path = write_file( scratch_folder() . '/large', pack 'N*', map { rand 2**32 } 1 .. 400_000 );
    my $blob = $store->name eq 'SQLite' ? "readfile('$path')" : "x'" . unpack( 'H*', read_file($path) ) . q{'};
    $store->sql("INSERT INTO shortlink_click_labels (id, labels) VALUES (7, $blob)");
    return uc unpack 'H*', read_file($path);
}

sub open_snapshots ($node) {
    my $folder = spool_folder($node);
    return scalar grep { ( readlink($_) // q{} ) =~ m{^\Q$folder\E/[.]shortlink} } map { glob "/proc/$_/fd/*" } $node->workers;
}

my $file;
each_store sub ($store) {
    my $node = start_on($store);
    $node->create( code => 'first' );
    add_links( $node, 1000 );
    my $large = add_large_row($store);
    repeat_during 2, sub ($) { add_links( $node, 1 ); return }, sub {
        wait_until( 'the writers', sub { $store->sql('SELECT COUNT(*) FROM shortlink_links') > 1005 } );
        $file = must_back_up($node);
    };
    my $copy = Stack::SQLite->start;
    must_restore( start_on( $copy, workers => 1 ), $file );
    my $links = $copy->sql('SELECT COUNT(*) FROM shortlink_links');
    cmp_ok $links, '>', 1005, 'a backup among writers has what was written before it';
    is $copy->sql('SELECT SUM(created) FROM shortlink_link_counts'), $links, 'and all its tables are of one moment';
    ok $copy->sql('SELECT hex(labels) FROM shortlink_click_labels WHERE id = 7') eq $large, 'a row that is larger than a block is whole';

    my $socket = IO::Socket::INET->new( $node->address ) or die "cannot connect: $!\n";
    print {$socket} "POST /api/v1/backup HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer $Stack::Client::ADMIN_KEY\r\n\r\n";
    like scalar <$socket>, qr/ 200 /, 'a backup begins';
    is_deeply [ bsd_glob spool_folder($node) . '/.shortlink*' ], [], 'and has no name in the state path';
    close $socket;
    eventually_is sub { open_snapshots($node) }, 0, 'nothing stays of it once the client has gone';

    my $earlier = write_file( scratch_folder() . '/earlier', 'an earlier backup' );
    $store->sql('ALTER TABLE shortlink_reuse RENAME TO shortlink_gone');
    my $run = ctl( $node, qw(backup -o), $earlier );
    is $run->{status}, 1, 'a backup that cannot read a table fails';
    like $run->{err},      qr/nothing was saved/,                      'and says so';
    like $node->error_log, qr/\[error\].*a backup failed: .*shortlink_reuse/, 'the log has the cause';
    is read_file($earlier), 'an earlier backup', 'and the earlier file stays';
};

each_store sub ($store) {
    my @blocks = blocks_of($file);
    my ( $one, $two ) = map { start_on($store) } 1, 2;
    is_problem send_block( $one, $blocks[1] ), 409, 'conflict', 'no restore is under way', 'a restore cannot start in the middle';
    is send_block( $_ % 2 ? $one : $two, $blocks[$_] )->{json}{stage}, 'loading', "either node takes block $_" for 0, 1, 1, 2;
    is_problem send_block( $one, $blocks[-1] ), 409, 'conflict', 'not the next one', 'no block can be left out';
    must send_block( $one, $_ ) for @blocks[ 3 .. $#blocks - 1 ];
    cmp_ok $store->sql('SELECT COUNT(*) FROM shortlink_links'), '>', 1000, 'all but the last block are stored';

    $one->crash;
    $two->stop;
    my $new = Stack::Nginx->start( store => $store );
    for my $node ( $one->start, $new ) {
        eventually_like sub { $node->error_log }, qr/a restore is under way, or was interrupted/, 'a node that starts says what is wrong';
        is $node->get("/$_")->{status}, 503, "and gives no answer for /$_" for qw(first unknown);
        is $node->api( GET  => 'links' )->{status},                                    503, 'no list';
        is $node->api( POST => 'links', { url => 'https://example.com/' } )->{status}, 503, 'takes no link';
        isnt $node->get('/health')->{json}{status}, 'ok', 'and is not healthy';
    }
    like ctl( $one, qw(backup -o -) )->{err}, qr/restore is under way|store is unavailable/, 'there is no backup of half a store';

    must_restore( $new, $file );
    is $new->get('/first')->{status}, 302, 'the restore can be run again, and counts at once on its node';
    eventually_is sub { $one->get('/first')->{status} }, 302, 'and soon on the others';
    is send_block( $one, $blocks[-1] )->{json}{stage}, 'done', 'the last block is safe to repeat';
    is $store->sql('SELECT SUM(created) FROM shortlink_link_counts'), $store->sql('SELECT COUNT(*) FROM shortlink_links'), 'nothing is there twice';
};

finish;
