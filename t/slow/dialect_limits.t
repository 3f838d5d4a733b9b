use v5.36;
use lib 't/lib';

use Stack qw(finish);
use Stack::Dialect;
use Test::More;

my $KEY   = $Stack::Client::ADMIN_KEY;
my $nginx = Stack::Dialect->start( store => Stack::SQLite->start, product => 'shlink', locations => 'location = /yourls-api.php { shortlink_api yourls; }' );

sub shlink ( $path, $method = 'GET' ) { return $nginx->request( $method, "/rest/v3/$path", headers => { 'x-api-key' => $KEY } )->{json} }
sub yourls ($query) { return $nginx->get("/yourls-api.php?signature=$KEY&format=json&$query")->{json} }

sub codes ($path) {
    return [ map { $_->{shortCode} } @{ shlink($path)->{shortUrls}{data} } ];
}

# Link N is `nN`, is newer than those before it, and has N % 1000 clicks. The first 3,000 have a tag.
sub add_thousands (@thousands) {
    for my $thousand (@thousands) {
        my @links = map { { code => "n$_", url => "https://example.com/$_", clicks => $_ % 1000, $_ < 3000 ? ( tags => ['early'] ) : () } }
            $thousand * 1000 .. $thousand * 1000 + 999;
        $nginx->api( POST => 'batch', { links => \@links } )->{success} or BAIL_OUT('cannot create links');
    }
    return;
}

add_thousands( 0 .. 3 );
is_deeply codes('short-urls?orderBy=visits-DESC&itemsPerPage=3&page=2'), [qw(n999 n3998 n2998)], 'an order holds over thousands of links, newest first among equals';
is yourls('action=db-stats')->{'db-stats'}{total_clicks}, 4 * 499_500, 'and so does a total';
like shlink( 'tags?tags[]=early', 'DELETE' )->{detail}, qr/more than 2000 links/, 'a change to the tags of too many links is refused';
is shlink('tags/stats')->{tags}{data}[0]{shortUrlsCount}, 3000, 'before any is changed';

add_thousands( 4 .. 50 );
is_deeply codes('short-urls?itemsPerPage=2&page=2'), [qw(n50997 n50996)], 'the newest links are listed in a store of any size';
is shlink('short-urls')->{shortUrls}{pagination}{totalItems},              51_000, 'with their number';
is shlink('short-urls?tags[]=early')->{shortUrls}{pagination}{totalItems}, 3000,   'and so are those of one tag';
like shlink($_)->{detail}, qr/more than 50000 links/, "$_ is refused, and not cut short"
    for qw(short-urls?searchTerm=n1 short-urls?orderBy=title-ASC short-urls?itemsPerPage=-1 short-urls?page=5001 tags);
my $newest = yourls('action=stats&filter=last&limit=1');
is_deeply [ $newest->{links}{link_1}{url}, $newest->{stats}{total_links} ], [ 'https://example.com/50999', 51_000 ], 'YOURLS gives the newest links and the totals';
like yourls('action=stats&filter=bottom&limit=1')->{message}, qr/more than 50000 links/, 'and refuses a ranking';

finish;
