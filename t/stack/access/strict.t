use v5.36;
use lib 't/lib';

use Stack           qw(each_store finish tally);
use Stack::Accounts qw(add_user burst must strict_node);
use Test::More;

sub answer ($reply) { return "$reply->{status} " . ( $reply->{json}{title} // q{} ) }
sub url_of ($length) { return substr 'https://example.com/' . 'a' x $length, 0, $length }

each_store sub ($store) {
    my $node = strict_node($store)->start;
    my ( $alice, $bob ) = map { add_user( $node, $_ ) } qw(alice bob);

    # Each request comes from an address of its own, which keeps the limits out of the other rows.
    my $client = 1;
    my $send   = sub ( $method, $path, $key = undef, $body = undef ) {
        my %headers = ( accept => 'application/json', $key ? ( authorization => "Bearer $key" ) : () );
        return $node->request( $method, $path, from => '127.0.1.' . ++$client, headers => \%headers, body => $body );
    };
    my $create = sub ( $key, %fields ) { $send->( POST => '/data/shorten', $key, \%fields ) };
    my $url    = 'https://example.com/page';

    is answer( $create->( undef,   url => $url ) ), '401 Authentication token missing', 'a create needs a key';
    is answer( $create->( 'wrong', url => $url ) ), '401 Wrong authentication token',   'and a right one';

    is answer( $create->( $alice, url => 'javascript:alert(1)' ) ),       '400 Invalid URL', 'a script URL is refused';
    is answer( $create->( $alice, url => '<script>alert(1)</script>' ) ), '400 Invalid URL', 'as is a script element';
    is answer( $create->($alice) ),                                       '400 Invalid URL', 'and no URL';
    is answer( $create->( $alice, url => url_of(2084) ) ),                '400 Invalid URL', 'and 2,084 characters';

    my $short = qr{\A200 \Q@{[ $node->url ]}\E[0-9A-Za-z]{1,8}\z};
    my ( $made, $long ) = map { $create->( $alice, url => $_ ) } $url, url_of(2083);
    like "$made->{status} $made->{json}{url}", $short, 'a good URL gets a short one';
    like "$long->{status} $long->{json}{url}", $short, 'as do 2,083 characters';

    my $code = $made->{json}{code};
    is must( $create->( $alice, url => $url ) )->{code}, $code, 'the same URL again gets the same code';
    isnt must( $create->( $bob, url => $url ) )->{code}, $code, 'and from another user, another';

    must $node->api( PATCH => 'users/bob', { blocked => \1 } );
    is answer( $create->( $bob, url => "$url/2" ) ),     '403 You are blacklisted.', 'a blocked user cannot create';
    is $create->( $alice, url => "$url/2" )->{status}, 200,                        'while another can';

    is_deeply [ map { @{ $send->( GET => "/$code" ) }{qw(status location source)} } 1, 2 ], [ 302, $url, 'store', 302, $url, 'memory' ],
        'a known code redirects, the second time from memory';
    is $send->( GET => '/unknown' )->{status},       404,                'an unknown code is not found';
    is answer( $send->( GET => '/ab-cd' ) ),     '400 Invalid Code', 'a code with other characters is refused';
    is answer( $send->( GET => '/abcdefghi' ) ), '400 Invalid Code', 'as is one longer than 8';

    my @replies = burst( $node, '127.0.2.1', "/$code", 12 );
    is_deeply [ map { $_->{status} } @replies ], [ (302) x 10, 403, 403 ], 'the eleventh request in a second is refused';
    like $replies[10]{content}, qr/"title":"You are blacklisted[.]"/, 'with a ban';
    is $node->request( POST => '/data/shorten', from => '127.0.2.1' )->{status}, 403, 'which holds for creates too';
    is $send->( GET => "/$code" )->{status},                                     302, 'and for that address alone';
    $node->stop;

    # t/slow/strict_day.t checks this row with the first limit as it is.
    $node    = strict_node( $store, 'rate=10r/s' => 'rate=1000r/s' )->start;
    @replies = map { burst( $node, '127.0.2.2', "/$code", $_ ) } (100) x 5, 1;
    is_deeply tally( map { $_->{status} } @replies ), { 302 => 500, 429 => 1 }, 'an address gets 500 requests a day';
    like $replies[-1]{content}, qr/Retry-After: 86\d{3}.*"title":"Too Many Requests"/s, 'and is told when to come back';
};

finish;
