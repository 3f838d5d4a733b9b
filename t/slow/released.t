# What worked with a release works with this build, except for the breaks in t/lib/Release/Breaks.pm.
#
# SHORTLINK_RELEASED_TESTS is a pattern for more of each release's test files to run on this build, such as ^t/stack/.
use v5.36;
use lib 't/lib';

use File::Basename qw(basename);
use JSON::PP;
use List::Util qw(any);
use Release;
use Release::Breaks  qw(@BREAKS);
use Release::Compare qw(differences is_kept);
use Release::Nginx;
use Release::OnSpider qw(upgrades_on_spider);
use Release::Sample;
use Release::Statistics qw(busy_statistics_are_kept);
use Release::Upgrade qw(upgrades_under_load);
use Release::WayBack qw(goes_back);
use Stack            qw(each_store finish project_root read_file scratch_folder tally wait_until write_file);
use Stack::Clicks    qw(hold_uploads metric spool_files spool_folder);
use Test::More;

my $NEW    = Release->under_test;
my %BYPASS = ( 'x-bypass' => 1 );

sub ctl_output ( $build, $node, @arguments ) {
    my $run = $build->ctl( $node, @arguments );
    return $run->{status} == 0 ? $run->{out} : die "shortlinkctl @arguments failed: $run->{err}\n";
}

sub exported_links ( $build, $node ) {
    return { map { $_->{code} => $_ } map { decode_json($_) } split /\n/, ctl_output( $build, $node, qw(export --format jsonl) ) };
}

# The links that an empty store has once the build has imported the file.
sub imported_links ( $build, $file ) {
    my $node = Release::Nginx->start( build => $build, store => Stack::SQLite->start, http => $Release::Sample::SETTINGS );
    ctl_output( $build, $node, import => $file );
    return exported_links( $build, $node );
}

sub exports_open ( $release, $node ) {
    for my $format (qw(jsonl csv)) {
        my $file = write_file( scratch_folder() . "/links.$format", ctl_output( $release, $node, export => '--format', $format ) );
        my ( $old, $new ) = map { imported_links( $_, $file ) } $release, $NEW;
        is $new->{full}{title}, 'Every field', "an export in $format is imported";
        is_kept( $old, $new, 'and gives the links that the release made of it' );
    }
    return;
}

sub tiers_of ( $node, @codes ) { return tally( map { $node->request( HEAD => "/$_", headers => \%BYPASS )->{source} } @codes ) }

sub spool_of ($node) { return { map { basename($_) => read_file($_) } spool_files($node) } }

# Makes clicks while nothing is uploaded, and returns the spool's files once they hold them all.
sub spool_clicks ( $node, $sample, $count ) {
    my $spooled = metric( $node, 'clicks_spooled_total' );
    $sample->click_apart($count);
    wait_until( 'the spool', sub { metric( $node, 'clicks_spooled_total' ) >= $spooled + $count } );
    return spool_of($node);
}

sub await_upload ($node) { return wait_until( 'the upload', sub { !spool_files($node) } ) }

sub put_back ( $node, $files ) {
    write_file( spool_folder($node) . "/$_", $files->{$_} ) for keys %{$files};
    return;
}

# Stops the node with 7 clicks in the store and 5 more in the spool. The spool also has files that are stored already,
# as after a kill between a commit and their deletion. Returns all its files.
sub stop_with_spool ( $node, $sample ) {
    my $hold   = hold_uploads($node);
    my $stored = spool_clicks( $node, $sample, 7 );
    undef $hold;
    await_upload($node);
    $hold = hold_uploads($node);
    spool_clicks( $node, $sample, 5 );
    is $sample->clicks_apart->{link}, 7, 'the release leaves clicks that it has not stored';
    $node->stop;
    put_back( $node, $stored );
    return spool_of($node);
}

sub counts_once ( $node, $sample, $title ) {
    await_upload($node);
    my $counts = $sample->clicks_apart;
    return is_deeply $counts, { map { $_ => 12 } keys %{$counts} }, $title;
}

# A reload ends the workers, which write out their clicks as they go.
sub store_all_clicks ($node) {
    $node->reload;
    return await_upload($node);
}

sub stored_data_opens ( $release, $store ) {
    my $redis  = Stack::Redis->start;
    my %tiers  = ( store => $store, redis => $redis->directive('timeout=10s') );
    my $node   = Release::Nginx->start( build => $release, %tiers, workers => 1, http => $Release::Sample::SETTINGS );
    my $sample = Release::Sample->fill($node);
    my @cached = $sample->cacheable_codes;
    my $visits = $sample->visits;
    wait_until( 'Redis to hold the links', sub { ( tiers_of( $node, @cached )->{redis} // 0 ) == @cached } );
    store_all_clicks($node);
    my ( $codes, $answers, $links ) = ( $sample->repeated_creates, $sample->answers, exported_links( $release, $node ) );
    exports_open( $release, $node );
    my $spool = stop_with_spool( $node, $sample );

    $node->install($NEW);
    $node->start;
    my $now = $sample->answers;
    is_kept( $answers->{$_}, $now->{$_}, "the API answers as before: $_" ) for sort keys %{$answers};
    is_kept( $links, exported_links( $release, $node ), 'the released shortlinkctl exports the same links' );
    is_deeply $sample->repeated_creates, $codes, 'reuse and Idempotency-Keys find the links that the release made';
    is_deeply $sample->misused_keys, [ 400, 400, 400 ], 'and its Idempotency-Keys are refused with other requests';
    ok $sample->logs_in, 'a user\'s password still fits';

    $sample->await_spent_quota;
    is_deeply tiers_of( $node, @cached ), { redis => scalar @cached }, 'the release\'s values in Redis are used';
    is_kept( $visits, $sample->visits(%BYPASS), 'and visitors get the same from them' );
    $redis->cli('FLUSHALL');
    is_kept( $visits, $sample->visits(%BYPASS), 'and from the store' );
    is_deeply [ map { $node->get('/twice')->{status} } 1, 2 ], [ 302, 410 ], 'a click that was spent stays spent';

    counts_once( $node, $sample, 'each spooled click is counted once' );
    $node->stop;
    put_back( $node, $spool );
    $node->start;
    counts_once( $node, $sample, 'also when the files come a second time' );
    $node->stop;
    return;
}

sub breaks_since ($release) {
    my @versions = Release->versions;
    my %place    = map { $versions[$_] => $_ } keys @versions;
    return grep { $place{ $_->{after} } >= $place{ $release->version } } @BREAKS;
}

sub released_test_passes ( $release, $file, %build_of ) {
    my @excuses = map { $_->{fails}{$file} // () } breaks_since($release);
    my ( $failed, $output ) = $release->run_test( $file, %build_of );
    my @unexcused = @{$failed};
    for my $excuse (@excuses) {
        ok( ( any {/$excuse/} @{$failed} ), "a listed break still fails $file: $excuse" );
        @unexcused = grep { !/$excuse/ } @unexcused;
    }
    return is_deeply( \@unexcused, [], "$file passes" ) || diag $output =~ s/^\s*ok .*\n//mgr;
}

sub released_tests_pass ($release) {

    # t/unit.t runs the release's own code, and never loads the module.
    released_test_passes( $release, $_, module => $NEW, ctl => $NEW ) for $release->test_files(qr{^t/(?!unit[.]t)[^/]+$});
    if ( my $more = $ENV{SHORTLINK_RELEASED_TESTS} ) {
        released_test_passes( $release, $_, module => $NEW, ctl => $NEW ) for $release->test_files(qr/$more/);
    }
    return;
}

sub released_ctl_works ($release) {
    local $ENV{SHORTLINK_STORES} = 'SQLite';
    released_test_passes( $release, $_, module => $NEW, ctl => $release ) for $release->test_files(qr{/(?:shortlinkctl|import|export)[.]t$});
    return;
}

sub breaks_are_real ($release) {
    for my $break ( grep { $_->{after} eq $release->version } @BREAKS ) {
        subtest $break->{changelog} => sub {
            ok $break->{old_way}->($release), 'the old way works with the release';
            ok !$break->{old_way}->($NEW),    'and no longer does';
            ok $break->{new_way}->($NEW),     'the changelog\'s way works';
        };
    }
    return;
}

is_deeply [ differences( { kept => [ { a => 1 } ], lost => undef, typed => 1, list => [] }, { kept => [ { a => 1, added => 2 } ], typed => '1', list => [1] } ) ],
    [ '/list was [] and is [1]', '/lost is lost', '/typed was 1 and is "1"' ], 'the comparison allows added fields, and nothing else';

my $changelog = read_file( project_root() . '/CHANGELOG.md' ) =~ s/\n +/ /gr;
for my $break (@BREAKS) {
    ok( ( any { $_ eq $break->{after} } Release->versions ), "a break follows the release $break->{after}" );
    like $changelog, qr/\Q$break->{changelog}\E.*^## \Q$break->{after}\E\s/ms, "and the changelog announces it: $break->{changelog}";
}

for my $version ( Release->versions ) {
    my ( $release, $why_not ) = Release->build($version);
    subtest "the release $version" => sub {
        if ( !$release ) {
            diag "SKIP: $why_not";
            plan skip_all => $why_not;
        }
        subtest 'what it stored opens whole' => sub { each_store sub ($store) { stored_data_opens( $release, $store ) } };
        subtest 'its busy statistics are kept' => sub { each_store sub ($store) { busy_statistics_are_kept( $release, $NEW, $store ) } };
        subtest 'USR2 upgrades it and loses nothing' => sub { each_store sub ($store) { upgrades_under_load( $release, $NEW, $store ) } };
        subtest 'a store on Spider is upgraded' => sub { upgrades_on_spider( $release, $NEW ) };
        subtest 'the way back leads to it' => sub { each_store sub ($store) { goes_back( $release, $NEW, $store ) } };
        subtest 'its tests pass on the new module' => sub { released_tests_pass($release) };
        subtest 'its shortlinkctl works with the new module' => sub { released_ctl_works($release) };
        breaks_are_real($release);
    };
}

finish;
