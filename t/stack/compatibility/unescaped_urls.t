use v5.36;
use lib 't/lib';

use Stack qw(finish);
use Test::More;

my $KEY  = $Stack::Client::ADMIN_KEY;
my $node = Stack::Nginx->start(
    store  => Stack::SQLite->start,
    server => 'location = /yourls { shortlink_api yourls; } location /rest/ { shortlink_api shlink; }'
);

sub post ( $path, $form ) { return $node->request( POST => $path, body => $form, headers => { authorization => "Bearer $KEY" } ) }

# Each sends a URL, and whatever follows it, as it is.
my %ways = (
    'a YOURLS query' => sub ($url) { $node->get("/yourls?action=shorturl&signature=$KEY&url=$url") },
    'a YOURLS form'  => sub ($url) { post( "/yourls?action=shorturl&signature=$KEY", "url=$url" ) },
    'Shlink'         => sub ($url) { $node->get("/rest/v3/short-urls/shorten?apiKey=$KEY&longUrl=$url") },
    'the REST form'  => sub ($url) { post( '/api/v1/links', "url=$url" ) },
    'the companion'  => sub ($url) { post( '/data/shorten', "url=$url" ) },
    'expired_url'    => sub ($url) { post( '/api/v1/links', "url=https://example.com/&expired_url=$url" ) },
);
my @cut = map {"https://example.com/$_"} '?a=1&b=2', '?a&b', 'wiki/Q&A', '?q=a%26b&page=2', '?q=1&title=Main', '?q=1&title=',
    '?a=1&format=pdf', '?a=1&format=json&b=2', '?a=1&url=https://example.org/', '?a=1&hash=abc', '?a=1&action=shorturl',
    'p;a=1&keyword=shoes';

for my $way ( sort keys %ways ) {
    my @passed = grep { my $reply = $ways{$way}->($_); $reply->{status} != 400 || $reply->{content} !~ /%26|given twice/ } @cut;
    is_deeply \@passed, [], "$way refuses a URL that may have been cut, and says why";
}
is_deeply $node->api( GET => 'links' )->{json}{links}, [], 'and no link is made';

for my $way ( sort keys %ways ) {
    my $escaped = 'https%3A%2F%2Fexample.com%2F%3Fa%3D1%26way%3D' . ( $way =~ tr/ /-/r );
    ok $ways{$way}->($escaped)->{success}, "$way takes an escaped URL";
    ok $ways{$way}->( 'https://example.com/?way=' . ( $way =~ tr/ /-/r ) )->{success}, 'and an unescaped one that nothing follows';
}

my %whole = (
    'https://example.com/1?a=1' => "url=https://example.com/1?a=1&format=json&action=shorturl&keyword=one&signature=$KEY",
    'https://example.com/2'     => "format=json&action=shorturl&signature=$KEY&url=https://example.com/2&title=Two&expiry=clock",
    'https://example.com/3?a=1' => "format=json&action=shorturl&signature=$KEY&expiry=clock&url=https://example.com/3?a=1",
    'https://example.com/4?a&b' => "format=json&action=shorturl&signature=$KEY&url=https%3A%2F%2Fexample.com%2F4%3Fa%26b&expiry=clock",
    'https://example.com/5?a=1' => "format=json&action=shorturl&signature=$KEY&url=https://example.com/5?a%3D1&expiry=clock",
);
is $node->get("/yourls?$whole{$_}")->{json}{url}{url}, $_, "YOURLS takes $_ among other parameters" for sort keys %whole;
is $node->get("/rest/v3/short-urls/shorten?longUrl=https://example.com/6?a=1&format=json&apiKey=$KEY")->{json}{longUrl},
    'https://example.com/6?a=1', 'and so does Shlink';

finish;
