package Release::OnSpider;

# "On Spider" in docs/upgrading.md, with the manual's own statements, on a store that the release has sharded and filled.

use v5.36;

use Exporter         qw(import);
use Release::Compare qw(is_kept);
use Release::Nginx;
use Release::Sample;
use Stack         qw(eventually_is project_root read_file wait_until);
use Stack::Clicks qw(await_folds spool_files);
use Stack::Spider;
use Test::More;

our @EXPORT_OK = qw(upgrades_on_spider);

my ( $NEW_COLUMNS, $NEW_TABLES ) =
    read_file( project_root() . '/docs/upgrading.md' ) =~ /^### On Spider.*?```sql\n(.*?);\n```.*?--skip-add-drop-table shortlink (.*?) [|]/ms
    or die "the manual has no upgrade on Spider\n";

sub sharded_by ($release) {
    local $ENV{SHORTLINK_MODULE} = $release->module;
    return Stack::Spider->start( lean => 1, source => $release->source );
}

sub shard_new_tables ($spider) {
    my $schema = $spider->run_client( $spider->client('mariadb-dump'), qw(--no-data --skip-add-drop-table shortlink), split q{ }, $NEW_TABLES );
    $_->sql($schema) for $spider->shards;
    return $spider->shard_tables;
}

sub upgrades_on_spider ( $release, $new ) {
    my $spider = sharded_by($release);
    my $node   = Release::Nginx->start( build => $release, store => $spider->directive('timeout=20s'), workers => 1, http => $Release::Sample::SETTINGS );
    my $sample = Release::Sample->fill($node);
    my $visits = $sample->visits;
    $sample->click_apart(7);
    $node->reload;
    wait_until( 'the upload', sub { !spool_files($node) } );
    my $answers = $sample->answers;

    $_->sql($NEW_COLUMNS) for $spider->shards;
    $node->stop;
    $node->install($new);
    $node->start;
    wait_until( 'a report', sub { $node->api( GET => 'stats' )->{success} } );
    is_kept( $answers, $sample->answers, 'the API answers as before' );

    $node->stop;
    shard_new_tables($spider);
    $node->start;
    is_kept( $answers, $sample->answers, 'also once the new tables are on the data servers' );
    $sample->await_spent_quota;
    is_kept( $visits, $sample->visits, 'and visitors get the same' );
    is $node->create( code => 'later', external_id => 'x1' )->{external_id}, 'x1', 'a new link has the new columns';
    $sample->click_apart(5);
    eventually_is sub { $sample->clicks_apart->{stats} }, 12, 'new clicks add to the old ones';
    await_folds($spider);
    ok $_->sql('SELECT COUNT(*) FROM shortlink_link_stats'), 'a data server has statistics' for $spider->shards;
    return $node->stop;
}

1;
