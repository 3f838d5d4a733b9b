# A backlog goes into the store in several uploads, which bounds a worker's memory. The caps are in docs/analytics.md.
use v5.36;
use lib 't/lib';

use List::Util    qw(max sum0);
use Packaging     qw(output_of);
use Stack         qw(build_folder finish scratch_folder wait_until write_file);
use Stack::Clicks qw(flood hold_uploads metric spool_files spool_folder);
use Test::More;

my $MAKE_SPOOL = build_folder() . '/make_spool';
output_of( 'cmake', '--build', build_folder(), '--target', 'make_spool' ) if !-x $MAKE_SPOOL;

# The files of one upload are recorded together, so they all find the same total of uploaded bytes.
my $NOTE_UPLOADS = <<'END';
CREATE TABLE uploaded (total INTEGER, file TEXT);
CREATE TRIGGER note_file AFTER INSERT ON shortlink_click_batches
BEGIN INSERT INTO uploaded SELECT bytes, NEW.name FROM shortlink_upload_head; END;
END

sub clicks_in (@files) { return sum0 map {/-(\d+)[.]clicks\z/} @files }

# What an upload of these files held when it took its last one.
sub before_last (@files) { return clicks_in( ( sort @files )[ 0 .. $#files - 1 ] ) }

# $fill puts clicks into a node's spool, of which $cap fill an upload.
sub is_split ( $cap, $fill ) {
    my $store = Stack::SQLite->start;
    my $node  = Stack::Nginx->start( store => $store, workers => 1 );
    $node->create( code => 'a' );
    $store->sql($NOTE_UPLOADS);
    my $lock = hold_uploads($node);
    $fill->($node);
    my @backlog = spool_files($node);
    cmp_ok before_last(@backlog), '>=', $cap, 'the backlog is more than one upload may take';

    undef $lock;
    wait_until( 'an empty spool', sub { !spool_files($node) }, 600 );
    my @uploads = map { [ split q{ } ] } split /\n/, $store->sql(q{SELECT GROUP_CONCAT(file, ' ') FROM uploaded GROUP BY total});
    cmp_ok scalar @uploads, '>', 1, 'it is stored in several';
    cmp_ok max( map { before_last( @{$_} ) } @uploads ), '<', $cap, 'none of which takes a file once it is full';
    is $node->api( GET => 'stats' )->{json}{clicks}, clicks_in(@backlog), 'and together they store every click';
    return;
}

subtest 'a million clicks' => sub {
    is_split( 1_000_000, sub ($node) { output_of( $MAKE_SPOOL, spool_folder($node), 'a', 1_200_000, 1 ) } );
};

subtest '100,000 links' => sub {
    my $codes = write_file( scratch_folder() . '/codes', join "\n", 1 .. 170_000 );
    is_split( 100_000, sub ($node) { output_of( $MAKE_SPOOL, spool_folder($node), $codes, 170_000, 1, 'spring' ) } );
};

# Each click brings 500 bytes of new values. Each round is spooled before the next, so that no click is dropped.
subtest '16 MB of distinct values' => sub {
    my $count = 0;
    my $visit = sub ($) { my $value = sprintf '%0250d', ++$count; ( "/a?utm_source=$value", "Referer: https://$value/" ) };
    my $fill  = sub ($node) {
        for my $round ( 1 .. 4 ) {
            flood( $node, 10_000, $visit );
            wait_until( 'the spool', sub { metric( $node, 'clicks_spooled_total' ) == $count } );
        }
    };
    is_split( 2**24 / 500, $fill );
};

finish;
