# A campaign's report for a year, and the first page by clicks. The release has neither.
# SHORTLINK_BENCH_SCALE=10 gives ten million links.
use v5.36;
use lib 't/lib';

use Bench         qw(median report scaled start_node);
use POSIX         qw(strftime);
use Stack         qw(build_folder scratch_folder wait_until);
use Stack::Clicks qw(await_folds spool_files spool_folder);
use Time::HiRes   qw(time);

my $LINKS = scaled(1_000_000);

# The first tenth of the links are clicked twice.
my $CLICKS = $LINKS + int $LINKS / 10;

# Codes rise with time, so that rows go into every table in the order of its key, which is several times quicker.
my $FIRST_CODE = 10_000_000;
my $LAST_CODE  = $FIRST_CODE + $LINKS - 1;

# Only the links go straight into the tables. Their clicks take the real way, through uploads and folds.
sub fill ($store) {
    my $numbers = $store->name eq 'SQLite' ? "(SELECT value AS seq FROM generate_series($FIRST_CODE, $LAST_CODE))" : "seq_${FIRST_CODE}_to_$LAST_CODE";
    return $store->sql(<<"END");
INSERT INTO shortlink_links (namespace, code, state, url, owner, created_us, updated_at, campaign)
SELECT 'default', CAST(seq AS CHAR), 0, 'https://example.com/', 'admin', seq, 1, 'spring' FROM $numbers n;
INSERT INTO shortlink_link_counts (namespace, owner, hour, created, deleted) VALUES ('default', 'admin', 0, $LINKS, 0)
END
}

sub milliseconds ( $node, $path, $is_right ) {
    my @times;
    for ( 1 .. 11 ) {
        my $started = time;
        my $reply   = $node->api( GET => $path, undef, raw => 1 );
        push @times, time - $started;
        $reply->{content} =~ $is_right or die "the reply to $path is wrong\n";
    }
    return 1000 * median(@times);
}

my $codes = scratch_folder() . '/codes';
system( 'sh', '-c', 'seq "$1" "$2" >"$0"', $codes, $FIRST_CODE, $LAST_CODE ) == 0 or die "seq failed\n";

for my $kind ( split q{ }, $ENV{SHORTLINK_STORES} // 'SQLite MariaDB' ) {
    my $store = "Stack::$kind"->start( arguments => [qw(--innodb-buffer-pool-size=1G --innodb-log-file-size=512M)] );
    my $node  = start_node( store => $store );
    $node->api( GET => 'links' )->{success} or die "the store has no tables\n";
    my $started = time;
    system( build_folder() . '/make_spool', spool_folder($node), $codes, $CLICKS, 365, 'spring' ) == 0 or die "make_spool failed\n";
    wait_until( 'the upload', sub { sleep 1; !spool_files($node) }, 3600 );
    await_folds( $store, 1200 );

    # The links come last, since an upload of old clicks would load each one that it finds.
    fill($store);
    report "Storing $LINKS links and their clicks, $kind", '%.0f s', time - $started;

    my $year = 'timezone=Asia/Kolkata&from=' . strftime( '%F', gmtime time - 366 * 86_400 );
    report "A campaign's report for a year, $LINKS links, $kind", '%.1f ms', milliseconds( $node, "stats?campaign=spring&$year", qr/"clicks":$CLICKS,"countries"/ );
    report "The first page of sort=clicks, $LINKS links, $kind",  '%.1f ms', milliseconds( $node, 'links?sort=clicks',           qr/"clicks":2,/ );
}
