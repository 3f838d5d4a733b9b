# Runs the manual's examples as they stand, with only their addresses and paths changed.
use v5.36;
use lib 't/lib';

use Packaging          qw(attempt);
use JSON::PP;
use Stack              qw(build_folder finish project_root read_file scratch_folder write_file);
use Test::More;

my $root = project_root();

sub examples ( $page, $language ) {
    my @examples = read_file("$root/docs/$page") =~ /^```$language\n(.*?)^```/msg;
    return @examples ? @examples : die "$page has no $language example\n";
}

sub new_node () { return Stack::Nginx->start( store => Stack::SQLite->start, http => 'shortlink_schemes http https shop intent;' ) }

sub aimed_at ( $node, $text ) { return $text =~ s{http://127.0.0.1:8080|https://(?:s[.]example|sho[.]rt|new[.]example)}{$node->url(q{})}ger }

# Returns the output of a script that must succeed. $folder is where it runs.
sub run_on ( $node, $script, $folder = scratch_folder() ) {
    local @ENV{qw(KEY ADMIN_KEY SHORTLINK_KEY)} = ($Stack::Client::ADMIN_KEY) x 3;
    local @ENV{qw(PATH CURL_HOME no_proxy)}     = ( build_folder() . ":$ENV{PATH}", $folder, q{*} );
    write_file( "$folder/.curlrc", "silent\nshow-error\nfail-with-body\n" );
    $script = aimed_at( $node, $script ) =~ s{(?:var|/etc/shortlink)/admin.key}{$node->folder . '/admin.key'}ger;
    my ( $status, $output ) = attempt( 'bash', '-ec', qq{cd "\$0"\n$script}, $folder );
    return $status == 0 ? $output : die "an example failed:\n$script\n$output\n";
}

# Where the reader sleeps until clicks are counted, the test waits until the check succeeds.
sub awaiting ( $check, @commands ) {
    return map {s/^sleep \d+/for try in \$(seq 600); do { $check; } &>\/dev\/null && break; sleep 0.1; done/r} @commands;
}

my $node  = new_node();
my @lines = split /\n/, run_on( $node, join q{}, examples( 'api.md', 'sh' ) );
is decode_json( $lines[2] )->{links}[0]{title}, 'Spring sale', 'api.md creates, edits and lists a link';
is $node->get( $lines[3] =~ s{^http://[^/]+}{}r )->{location}, 'https://example.com/?a=1&b=2', 'and shortens a URL';

$node = new_node();
my ($functions) = examples( 'links.md', 'sh' );

# Some visits are meant to be refused, and print their status.
$functions =~ s/^visit[(][)] [{] curl\K/ --no-fail-with-body/m or die "links.md defines no visit()\n";
for my $transcript ( examples( 'links.md', 'console' ) ) {
    my @commands = awaiting( q{api GET links/try/stats | jq -e '.clicks == 2'}, $transcript =~ /^\$ (.*\n)/mg );

    # A link that has two seconds to live may be over before a busy machine has visited it.
    s/(?:"expires_in":|; sleep )\K2\b/15/ for @commands;
    is run_on( $node, join q{}, $functions, @commands ) =~ s/ +$//mgr, aimed_at( $node, $transcript =~ s/^\$ .*\n//mgr ),
        'links.md prints what it says after ' . substr $commands[0], 0, 70;
}

$node = new_node();
my ($settings) = examples( 'tutorial.md', 'sh' );
my $tutorial = join q{}, examples( 'tutorial.md', 'console' ) or die "tutorial.md has no commands\n";
my @lessons  = awaiting( q{shortlinkctl stats sale | grep '^clicks  *2$'}, $tutorial =~ /^\$ (.*\n)/mg );
is run_on( $node, join q{}, $settings, @lessons ), aimed_at( $node, $tutorial =~ s/^\$ .*\n//mgr ),
    'tutorial.md prints what it says';

# Codes and times differ from run to run.
sub in_general ($text) { return $text =~ s{(?<=\d)/\w{7},}{/CODE,}gr =~ s/[-\d]{10}T[:\d]{8}Z/TIME/gr }

$node = new_node();
my $campaign_folder = scratch_folder();
my $campaign        = join q{}, examples( 'campaigns.md', 'console' );

# shorten refuses a row on purpose.
my @steps = awaiting( q{shortlinkctl clicks sent.csv 2>&1 | grep '1 clicked'}, $campaign =~ /^\$ (.*\n)/mg );
is in_general( run_on( $node, join( q{}, $settings, examples( 'campaigns.md', 'sh' ), "set +e\n", @steps ), $campaign_folder ) ),
    in_general( aimed_at( $node, $campaign =~ s/^\$ .*\n//mgr ) ), 'campaigns.md prints what it says';
like run_on( $node, examples( 'sheets.md', 'sh' ), $campaign_folder ), qr/^007,.*,,1,/m, 'sheets.md does the same with curl';

$node = new_node();
run_on( $node, examples( 'accounts.md', 'sh' ) );
is $node->api( GET => 'users/alice/keys' )->{json}{keys}[0]{quota}{creates}, 1000, 'accounts.md makes a user with a key';
is $node->api( POST => 'links', { url => 'https://bad.example/' } )->{status}, 400, 'and blocks a domain';

run_on( $node, ( examples( 'compatibility.md', 'sh' ) )[0] =~ s/OLD_TOKEN/0123456789/r );
is $node->api( GET => 'me', undef, key => '0123456789' )->{json}{name}, 'admin', 'compatibility.md takes over a token';

like run_on( $node, examples( 'shortlinkctl.md', 'sh' ) ), qr{/spring\n.*example.com/sale.*clicks}si, 'shortlinkctl.md creates, lists and reports';
is decode_json( run_on( $node, examples( 'analytics.md', 'sh' ) ) )->{to}, '2031-04-01T00:00:00Z', 'analytics.md gets the stats of a month';

my ( $move, $upload ) = examples( 'migrating.md', 'sh' );
my ( $new,  $folder ) = ( new_node(), scratch_folder() );
run_on( $new, $move =~ s{https://old.example}{$node->url(q{})}er );
is $new->get('/spring')->{location}, 'https://example.com/sale', 'migrating.md moves links to another store';
write_file( "$folder/links.csv", "code,url\nsent,https://example.com/sent\n" );
like run_on( $new, $upload, $folder ), qr/"created":1.*"code":"sent"/s, 'and imports and exports with curl';

sub passes ( $title, $test ) {
    my ( $status, $output ) = attempt( $^X, '-I', "$root/t/lib", write_file( "$folder/example.t", $test ) );
    return like "$status\n$output", qr/\A0\n.*^ok 1\b.*^1[.][.][1-9]/ms, $title;
}

passes 'the stack test of testing.md passes', examples( 'testing.md', 'perl' );

finish;
