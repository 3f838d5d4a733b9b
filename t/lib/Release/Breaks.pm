package Release::Breaks;

# What worked in a release, and deliberately no longer does. Each break has:
#
#   after      the last release in which the old way worked
#   changelog  the sentence of CHANGELOG.md that announces it
#   old_way    a function that takes a Release and returns whether the old way works with that build
#   new_way    the same for what the changelog says to do in its place
#   fails      optional: for each released test file that the break fails, a pattern for the titles of those checks

use v5.36;

use Encode   qw(encode);
use Exporter qw(import);
use Release;
use Release::Nginx;
use Stack::Accounts qw(add_key add_user link_of);
use Stack::Ctl      qw(file_of);
use Stack::SQLite;

our @EXPORT_OK = qw(@BREAKS);

sub imports_unmarked_utf16 ( $build, @flags ) {
    my $node = Release::Nginx->start( build => $build, store => Stack::SQLite->start );
    my $run  = $build->ctl( $node, import => file_of( encode( 'UTF-16LE', "code,url\nabc,https://example.com/\n" ) ), @flags );
    return $node->get('/abc')->{status} == 302 if $run->{status} == 0;
    return $run->{err} =~ /--encoding/ ? 0 : die "the import failed without naming --encoding: $run->{err}\n";
}

# The status of a create on a node of the release, once a node of the build has started on the same store.
sub create_beside ( $release, $build, $on ) {
    my $store = Stack::SQLite->start;
    my %node  = ( release => Release::Nginx->start( build => $release, store => $store ) );
    $node{release}->create;
    $node{build} = Release::Nginx->start( build => $build, store => $store );
    $node{build}->api( GET => 'links' );
    return $node{$on}->api( POST => 'links', { url => 'https://example.com/beside' } )->{status};
}

sub repeats_limited_link ( $build, %headers ) {
    my $node  = Release::Nginx->start( build => $build, store => Stack::SQLite->start );
    my @codes = map { $node->api( POST => 'links', { url => 'https://example.com/', max_clicks => 1 }, headers => \%headers )->{json}{code} } 1, 2;
    return $codes[0] eq $codes[1];
}

sub post_status ( $build, $path, $body ) {
    return Release::Nginx->start( build => $build, store => Stack::SQLite->start )->api( POST => $path, $body )->{status};
}

# Each rule has 128,000 bytes.
sub creates_long_rules ( $build, $count ) {
    my $rule = { split => [ ( { url => 'https://example.com/' . 'x' x 7980 } ) x 16 ] };
    return post_status( $build, links => { url => 'https://example.com/', rules => [ ($rule) x $count ] } ) == 201;
}

sub csv_has_only_links ( $build, @flags ) {
    my $node = Release::Nginx->start( build => $build, store => Stack::SQLite->start );
    $node->create( code => $_ ) for qw(kept gone);
    $node->api( DELETE => 'links/gone' );
    my $csv = $build->ctl( $node, export => @flags )->{out};
    return $csv =~ /^kept,/m && $csv !~ /^gone,/m;
}

sub imports_filtered_export ( $build, @flags ) {
    my $node = Release::Nginx->start( build => $build, store => Stack::SQLite->start );
    $node->create( code => $_ ) for qw(one two);
    my ($row) = split /^/, $build->ctl( $node, qw(export --json) )->{out};
    return $build->ctl( $node, import => file_of($row), @flags )->{status} == 0;
}

sub refuses_link_to ( $build, $path ) {
    my $node = Release::Nginx->start( build => $build, store => Stack::SQLite->start );
    return $node->api( POST => 'links', { code => 'abc', url => $node->url($path) } )->{status} == 400;
}

sub compatible_node ($build) {
    my $apis = 'location /rest/ { shortlink_api shlink; } location /yourls/ { shortlink_api yourls; }';
    return Release::Nginx->start( build => $build, store => Stack::SQLite->start, server => $apis );
}

sub adds_to_shlinks_query ( $build, %edit ) {
    my $node = compatible_node($build);
    my $link = { longUrl => 'https://example.com/?a=1', customSlug => 'abc' };
    $node->request( POST => '/rest/v3/short-urls', body => $link, headers => { 'x-api-key' => $Stack::Client::ADMIN_KEY } );
    $node->api( PATCH => 'links/abc', \%edit ) if %edit;
    return $node->get('/abc?a=2')->{location} eq 'https://example.com/?a=1&a=2';
}

sub stats_status ( $build, $filter ) {
    return compatible_node($build)->get("/yourls/?action=stats&filter=$filter&signature=$Stack::Client::ADMIN_KEY")->{status};
}

sub deletes_user_with_link ( $build, $query ) {
    my $node = Release::Nginx->start( build => $build, store => Stack::SQLite->start );
    my $path = link_of( $node, add_user( $node, 'ann' ) );
    return $node->api( DELETE => "users/ann$query" )->{status} == 204 && $node->get($path)->{status} == 302;
}

sub makes_lasting_key ( $build, %own ) {
    my $node = Release::Nginx->start( build => $build, store => Stack::SQLite->start );
    return $node->api( POST => 'users/admin/keys', {}, key => add_key( $node, 'admin', %own )->{key} )->{status} == 201;
}

# The status of the last of these calls, after ann has made the link "abc". Each is a caller, a method, a path and a body.
sub status_after ( $build, @calls ) {
    my $node = Release::Nginx->start( build => $build, store => Stack::SQLite->start );
    $node->api( POST => 'users', { name => 'ann' } );
    my %key = ( admin => $Stack::Client::ADMIN_KEY, ann => $node->api( POST => 'users/ann/keys', {} )->{json}{key} );
    return ( map { $node->api( @{$_}[ 1 .. 3 ], key => $key{ $_->[0] } )->{status} } [ ann => POST => 'links', { code => 'abc', url => 'https://example.com/' } ], @calls )[-1];
}

sub status_of_used_alias ( $build, $caller ) {
    return status_after( $build, [ ann => DELETE => 'links/abc' ], [ $caller => POST => 'links', { code => 'abc', url => 'https://example.com/' } ] );
}

sub enables_after_admin ( $build, $caller ) {
    return status_after( $build, [ admin => PATCH => 'links/abc', { enabled => \0 } ], [ $caller => PATCH => 'links/abc', { enabled => \1 } ] ) == 200;
}

# Whether the build's import of a file from Dub goes through, after the release has imported it.
sub imports_dubs_file_again ( $build, @flags ) {
    my ($release) = Release->build('1.0.0');
    my $file      = file_of("Short link,Destination URL,Clicks,Created at\nhttps://dub.example/abc,https://example.com/,0,2024-03-05T10:00:00Z\n");
    my $node      = Release::Nginx->start( build => $build, store => Stack::SQLite->start );
    $release->ctl( $node, import => $file );
    return $build->ctl( $node, import => $file, @flags )->{status} == 0;
}

our @BREAKS = (
    {   after     => '1.0.0',
        changelog => q{Links that are imported from Shlink or Dub forward the visitor's query.},
        old_way   => sub ($build) { imports_dubs_file_again($build) },
        new_way   => sub ($build) { imports_dubs_file_again( $build, '--overwrite' ) },
        fails     => { 't/stack/import.t' => qr{^(?:dub|shlink)[.]csv: v1/import then finds|^on } },
    },
    {   after     => '1.0.0',
        changelog => 'A create with an alias that its owner has deleted now succeeds, where it was 409.',
        old_way   => sub ($build) { status_of_used_alias( $build, 'ann' ) == 409 },
        new_way   => sub ($build) { status_of_used_alias( $build, 'admin' ) == 409 },
        fails     => {
            't/stack/export.t' => qr/not issued again|second run changes nothing|^on /,
            't/stack/links.t'  => qr/its code stays taken|^on /,
            't/stack/purge.t'  => qr/not given to an alias|^on /,
        },
    },
    {   after     => '1.0.0',
        changelog => 'A link that an admin has disabled can no longer be enabled by its owner.',
        old_way   => sub ($build) { enables_after_admin( $build, 'ann' ) },
        new_way   => sub ($build) { enables_after_admin( $build, 'admin' ) },
    },
    {   after     => '1.0.0',
        changelog => 'A `PATCH` with another `code` renames the link, where it was 400.',
        old_way   => sub ($build) { status_after( $build, [ ann => PATCH => 'links/abc', { code => 'other' } ] ) == 400 },
        new_way   => sub ($build) { status_after( $build, [ ann => PATCH => 'links/abc', { code => 'other' } ], [ ann => GET => 'links/other' ] ) == 200 },
        fails     => {
            't/stack/links.t'  => qr/the code stays|a refused edit changes nothing|until it is enabled again|a link is deleted/,
            't/stack/shlink.t' => qr{DELETE short-urls/2025/x/visits|^refusals$},
        },
    },
    {   after     => '1.0.0',
        changelog => 'Deleting a user who has links gets 409 until the request says where they go.',
        old_way   => sub ($build) { deletes_user_with_link( $build, q{} ) },
        new_way   => sub ($build) { deletes_user_with_link( $build, '?links=keep' ) },
        fails     => {
            't/stack/accounts.t'     => qr/a user is deleted|with their keys|and their password|no newcomer gets the name|or a key to it/,
            't/stack/shortlinkctl.t' => qr/^and deleted|^users, keys and blocks$/,
        },
    },
    {   after     => '1.0.0',
        changelog => q{An admin's key with an expiry or a quota can no longer make a key that outlasts it, a password or an admin.},
        old_way   => sub ($build) { makes_lasting_key( $build, expires_at => '2999-01-01' ) },
        new_way   => sub ($build) { makes_lasting_key($build) },
    },
    {   after     => '1.0.0',
        changelog => q{A link that Shlink's API creates lets a visitor's parameter replace the stored one.},
        old_way   => sub ($build) { adds_to_shlinks_query($build) },
        new_way   => sub ($build) { adds_to_shlinks_query( $build, merge_query => \0 ) },
    },
    {   after     => '1.0.0',
        changelog => q{YOURLS's `stats` takes an unknown `filter` for `top`},
        old_way   => sub ($build) { stats_status( $build, 'best' ) == 400 },
        new_way   => sub ($build) { stats_status( $build, 'top' ) == 200 },
        fails     => { 't/stack/yourls.t' => qr/^refusals$/ },
    },
    {   after     => '1.0.0',
        changelog => 'A URL of this service is no longer refused as a destination.',
        old_way   => sub ($build) { refuses_link_to( $build, '/other' ) },
        new_way   => sub ($build) { refuses_link_to( $build, '/abc' ) },
        fails     => {
            't/create.t'       => qr/no link may point to a short URL/,
            't/stack/import.t' => qr/^refused rows$|the rest go in|each has its line and cause/,
        },
    },
    {   after     => '1.0.0',
        changelog => 'A new password for an account has at least 8 characters.',
        old_way   => sub ($build) { post_status( $build, users => { name => 'ann', password => 'a' } ) == 201 },
        new_way   => sub ($build) { post_status( $build, users => { name => 'ann', password => 'eight ok' } ) == 201 },
    },
    {   after     => '1.0.0',
        changelog => 'An unescaped URL that may go on after an `&` gets 400, in a form and in the APIs of YOURLS and Shlink.',
        old_way   => sub ($build) { post_status( $build, links => 'url=https://example.com/?a=1&title=Sale' ) == 201 },
        new_way   => sub ($build) { post_status( $build, links => 'url=https://example.com/%3Fa%3D1&title=Sale' ) == 201 },
    },
    {   after     => '1.0.0',
        changelog => q{A CSV export holds deleted codes, and an admin's holds password hashes.},
        old_way   => sub ($build) { csv_has_only_links($build) },
        new_way   => sub ($build) { csv_has_only_links( $build, '--no-deleted' ) },
        fails     => { 't/stack/export.t' => qr/no hash is in it|^CSV$|loss of passwords is told|lays no link open/ },
    },
    {   after     => '1.0.0',
        changelog => 'An export that lacks rows is refused by the import.',
        old_way   => sub ($build) { imports_filtered_export($build) },
        new_way   => sub ($build) { imports_filtered_export( $build, '--partial' ) },
    },
    {   after     => '1.0.0',
        changelog => 'The first new node migrates the store, and that stops all 1.0.0 nodes from using it.',
        old_way   => sub ($build) { create_beside( ( Release->build('1.0.0') )[0], $build, 'release' ) == 201 },
        new_way   => sub ($build) { create_beside( ( Release->build('1.0.0') )[0], $build, 'build' ) == 201 },
    },
    {   after     => '1.0.0',
        changelog => 'The importer no longer guesses that a file without a byte-order mark is UTF-16.',
        old_way   => sub ($build) { imports_unmarked_utf16($build) },
        new_way   => sub ($build) { imports_unmarked_utf16( $build, qw(--encoding utf-16le) ) },
    },
    {   after     => '1.0.0',
        changelog => 'A link with `max_clicks` is never reused.',
        old_way   => sub ($build) { repeats_limited_link($build) },
        new_way   => sub ($build) { repeats_limited_link( $build, 'Idempotency-Key' => 'ticket' ) },
    },
    {   after     => '1.0.0',
        changelog => 'A new link has at most 256 KiB, with all its rules.',
        old_way   => sub ($build) { creates_long_rules( $build, 3 ) },
        new_way   => sub ($build) { creates_long_rules( $build, 2 ) },
    },
);

1;
