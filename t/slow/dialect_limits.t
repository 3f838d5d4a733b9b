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
        my @links = map { { code => "n$_", url => "https://example.com/$_", clicks => $_ % 1000, $_ < 3000 ? ( tags => ['first'] ) : () } }
            $thousand * 1000 .. $thousand * 1000 + 999;
        $nginx->api( POST => 'batch', { links => \@links } )->{success} or BAIL_OUT('cannot create links');
    }
    return;
}

add_thousands( 0 .. 3 );
is_deeply codes('short-urls?orderBy=visits-DESC&itemsPerPage=3&page=2'), [qw(n999 n3998 n2998)], 'an order holds over thousands of links, newest first among equals';
is yourls('action=db-stats')->{'db-stats'}{total_clicks}, 4 * 499_500, 'and so does a total';
is $nginx->request( PUT => '/rest/v3/tags', body => { oldName => 'first', newName => 'early' }, headers => { 'x-api-key' => $KEY } )->{status}, 204,
    'a tag of thousands of links can be renamed';
is_deeply [ map {"$_->{tag} $_->{shortUrlsCount} $_->{visitsSummary}{total}"} @{ shlink('tags/stats')->{tags}{data} } ], [ 'early 3000 ' . 3 * 499_500 ], 'on all of them';

add_thousands( 4 .. 50 );
is_deeply codes('short-urls?itemsPerPage=2&page=2'), [qw(n50997 n50996)], 'the newest links are listed in a store of any size';
is shlink('short-urls')->{shortUrls}{pagination}{totalItems},              51_000, 'with their number';
is shlink('short-urls?tags[]=early')->{shortUrls}{pagination}{totalItems}, 3000,   'and so are those of one tag';
is shlink('short-urls?searchTerm=n1')->{shortUrls}{pagination}{totalItems}, 11_111, 'a search counts all that it finds';
is_deeply codes('short-urls?orderBy=longUrl-DESC&itemsPerPage=2'), [qw(n9999 n9998)], 'any order holds';
is_deeply codes('short-urls?page=25500&itemsPerPage=2'), [qw(n1 n0)], 'the last page can be reached';
is_deeply shlink('tags')->{tags}{data}, ['early'], 'and the tags are listed';
my $newest = yourls('action=stats&filter=last&limit=1');
is_deeply [ $newest->{links}{link_1}{url}, $newest->{stats}{total_links} ], [ 'https://example.com/50999', 51_000 ], 'YOURLS gives the newest links and the totals';
is_deeply [ map { yourls("action=stats&filter=$_&limit=1&start=1")->{links}{link_1}{url} } qw(top bottom) ], [ map {"https://example.com/$_"} 49_999, 49_000 ],
    'and its rankings';

add_thousands( 51 .. 100 );
is $nginx->api( GET => 'export?q=example' )->{status}, 413, 'a search with too many links for one export is refused';
is scalar( () = $nginx->api( GET => 'export?q=n10099' )->{content} =~ /^n10099/mg ), 11, 'and one with few is exported whole';
like shlink('short-urls?itemsPerPage=-1')->{detail}, qr/more than 100000 links/, 'too many links for one reply are refused, and not cut short';

finish;
