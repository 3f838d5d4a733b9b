use v5.36;
use utf8;
use lib 't/lib';

use Stack           qw(each_store finish);
use Stack::Accounts qw(add_user link_of must);
use Stack::Search   qw(escaped search);
use Test::More;

my $LOCATIONS = <<'END';
shortlink_base_url https://s.example/;
location /      { shortlink; }
location /api/  { shortlink_api; }
location /rest/ { shortlink_api shlink; }
END

sub shlink_search ( $node, $text ) {
    my $reply = $node->get( '/rest/v3/short-urls?searchTerm=' . escaped($text), 'x-api-key' => $Stack::Client::ADMIN_KEY );
    return join q{ }, map { $_->{shortCode} } @{ must($reply)->{shortUrls}{data} };
}

sub words ($node) {
    $node->create( code => 'Sale',  url => 'https://example.com/Shoes', title => '50% off!', tags => [ 'red', 'say "hi"' ] );
    $node->create( code => 'Été',   url => 'https://example.com/活动',  title => 'ÜBER a_b', tags => ['Red'] );
    $node->create( code => 'plain', url => 'https://bücher.example/caf%C3%A9', title => 'axb 500 春节促销', channel => 'sms' );
    $node->api( DELETE => 'links/' . $node->create( code => 'sale2' )->{code} );

    is scalar search( $node, 'sALE' ),  'Sale',     'a code is found in any case, and a deleted one is not';
    is scalar search( $node, 'hoe' ),   'Sale',     'part of a word in a URL is found';
    is scalar search( $node, $_ ),      'Été Sale', "tags are found as $_, and the newest link comes first" for 'RED', '#red';
    is scalar search( $node, $_ ),      'Été',      'letters beyond ASCII are found: ' . escaped($_) for 'über', 'uber', 'éT', '活动', '动';
    is scalar search( $node, $_ ),      'Sale',     "no character is special: $_" for '50%', 'f!', '"hi"';
    is scalar search( $node, 'a_b' ),   'Été',      'an underscore is no wildcard';
    is scalar search( $node, $_ ),      q{},        'the way tags are stored does not show' for '[', q{,}, q{\\};
    for my $text ( 'bücher', 'xn--bcher', 'café', 'caf%c3%a9', '促销', '节' ) {
        is_deeply [ scalar search( $node, $text ), shlink_search( $node, $text ) ], [qw(plain plain)], 'both APIs find ' . escaped($text);
    }
    is scalar search( $node, 'example', 'tag=red' ),             'Sale',           'text and a tag filter together';
    is scalar search( $node, 'example', 'limit=1&sort=oldest' ), 'Sale Été plain', 'a search can start with the oldest link';
    is scalar search( $node, 'red', 'sort=clicks' ),             'Été Sale',       'or go by clicks';
    is_deeply [ map { scalar search( $node, q{}, "channel=$_" ) } qw(sms sm) ], [ 'plain', q{} ], 'a channel filters in full';
    is $node->api( GET => "links?q=$_" )->{status}, 400, "bytes that no link can hold are refused: $_" for '%FF', 'a%00';
    return;
}

sub pasted_urls ($node) {
    $node->create( code => $_, title => 'See https://s.example/Sale/?from=mail' ) for qw(note1 note2);
    for my $text ( 'https://s.example/Sale', 's.example/Sale/', 'https://s.example/Sale/?from=mail' ) {
        is_deeply [ ( map { scalar search( $node, $text, "limit=$_" ) } 1, 2, 50 ), shlink_search( $node, $text ) ], [ ('Sale note2 note1') x 4 ],
            "the link of $text comes first, and once";
    }
    is scalar search( $node, $_ ), 'Été', 'a pasted short URL finds its link: ' . escaped($_)
        for 'HTTP://S.example/%C3%89t%C3%A9#top', ' https://s.example/Été。';
    is scalar search( $node, $_ ), q{}, "but $_ finds none" for 'https://other.example/Sale', 'https://s.example/sale2';
    is scalar search( $node, 'https://s.example/plain', 'tag=red' ), q{}, 'and other filters still hold';
    is scalar search( $node, 'https://s.example/plain', 'limit=5', key => add_user( $node, 'bob' ) ), q{}, 'as does what the caller may reach';
    return;
}

sub changes ( $node, $other ) {
    my $ann = add_user( $node, 'ann' );
    for my $round ( 1 .. 3 ) {
        link_of( $node, $ann, code => "fresh$round", title => "Pelican $round" );
        is scalar search( $other, "pelican $round" ), "fresh$round", 'a link is found on another node as soon as it is made';
    }
    $node->create( code => 'foreign', title => 'Pelican' );
    must $node->api( PATCH  => 'links/fresh1', { title => 'Heron' } );
    must $node->api( DELETE => 'links/fresh2' );
    is_deeply [ map { scalar search( $other, $_, 'limit=1', key => $ann ) } qw(pelican heron) ], [qw(fresh3 fresh1)],
        'so are edits and deletions, and a user finds only their own links';
    must $node->api( PATCH => 'links/foreign', { owner => 'ann' } );
    is scalar search( $other, 'pelican', 'limit=1', key => $ann ), 'foreign fresh3', 'and those that were handed to them';
    return;
}

each_store sub ($store) {
    my ( $node, $other ) = map { Stack::Nginx->start( store => $store, locations => $LOCATIONS ) } 1, 2;
    words($node);
    pasted_urls($node);
    changes( $node, $other );
};

finish;
