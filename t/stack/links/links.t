# Creating, reading, changing and deleting links through the REST API.
use v5.36;
use utf8;
use lib 't/lib';

use Encode qw(encode_utf8);
use JSON::PP;
use Stack  qw(each_store finish is_problem project_root read_file);
use Stack::Accounts qw(add_user);
use Test::More;

sub escaped ($code) { return encode_utf8($code) =~ s/([^\w.~-])/sprintf '%%%02X', ord $1/gear }

sub destinations ($node) {
    for my $case ( @{ decode_json( read_file( project_root() . '/t/data/urls.json' ) ) } ) {
        my $reply = $node->api( POST => 'links', { url => $case->{url} } );
        if ( $case->{error} ) {
            is_problem $reply, 400, $case->{error}, qr/"url"/, $case->{why};
            next;
        }
        is_deeply [ map { $node->get("/$reply->{json}{code}")->{location} } 1, 2 ], [ ( $case->{location} ) x 2 ], $case->{why};
    }
    my $witness = IO::Socket::INET->new( LocalAddr => '127.0.0.1', Listen => 1, Blocking => 0 );
    $node->get( q{/} . $node->create( url => 'http://127.0.0.1:' . $witness->sockport . q{/} )->{code} );
    ok !$witness->accept, 'the destination is never fetched';
    return;
}

sub aliases ($node) {
    for my $code ( 'aB1', 'Ab1', 'café', '活动', 'sale/2025', 'sale/stats', 'v1.2', '🎉' ) {
        my $url  = 'https://example.com/' . escaped($code);
        my $link = $node->create( code => $code, url => $url );
        is $node->get( $link->{short_url} =~ s{^http://[^/]+}{}r )->{location}, $url, "the short URL of $code redirects";
        is $node->api( GET => 'links/' . escaped($code) )->{json}{code}, $code, "$code is one segment of an API path";
    }
    is $node->get( q{/} . escaped("cafe\x{301}") )->{location}, 'https://example.com/caf%C3%A9', 'composed and decomposed are one code';
    is_problem $node->api( POST => 'links', { code => $_, url => 'https://example.com/' } ), 409, 'code_taken', qr/is taken/, 'a taken alias is refused'
        for "cafe\x{301}", 'aB1';
    is_problem $node->api( POST => 'links', { code => $_, url => 'https://example.com/' } ), 400, 'invalid_code', qr/reserved/, "$_ would be shadowed"
        for qw(api api/x robots.txt);
    return;
}

sub reuse ($node) {
    my $post = sub (%fields) {
        my $reply = $node->api( POST => 'links', { url => 'https://example.com/r', %fields } );
        return ( $reply->{status}, $reply->{json}{code} );
    };
    my ( $status, $code ) = $post->();
    like "$status $code", qr/^201 [0-9a-zA-Z]{7}$/, 'a generated code is 7 characters of base62';
    is_deeply [ $post->() ], [ 200, $code ], 'the same URL gives the same link';
    is( ( $post->( %{$_} ) )[0], 201, 'another link for ' . encode_json($_) )
        for { url => 'https://example.com/R' }, { title => 'x' }, { tags => ['x'] }, { reuse => \0 }, { code_length => 9 };
    is_deeply [ $post->() ], [ 200, $code ], 'none of which displaces the first';
    is $node->create( url => 'https://example.com/r', clicks => 12 )->{clicks}, 12, 'imported clicks are not lost to reuse';
    for my $change ( { enabled => \0 }, { url => 'https://example.com/b' }, undef ) {
        $node->api( $change ? 'PATCH' : 'DELETE', "links/$code", $change );
        ( $status, $code ) = $post->();
        is $status, 201, 'a link that was disabled, changed or deleted is not reused';
    }
    return;
}

sub idempotency ($node) {
    my %keyed = ( headers => { 'Idempotency-Key' => 'order-1' } );
    my $body  = { url => 'https://example.com/i', reuse => \0, expires_in => 1000 };
    my @twice = map { $node->api( POST => 'links', $body, %keyed ) } 1, 2;
    is_deeply [ @{ $twice[1] }{qw(status json)} ], [ 201, $twice[0]{json} ], 'a retry gets the first answer';
    is_problem $node->api( POST => 'links', { url => 'https://example.com/j' }, %keyed ), 400, 'invalid_request', qr/Idempotency-Key/,
        'the key cannot be used for another request';
    %keyed = ( headers => { 'Idempotency-Key' => 'order-2' } );
    @twice = map { $node->api( POST => 'batch', { links => [ $body, $body, { %{$body}, code => 'once' } ] }, %keyed )->{json}{results} } 1, 2;
    is_deeply $twice[1], $twice[0], 'a batch can be retried too';
    isnt $twice[0][0]{code}, $twice[0][1]{code}, 'and its links stay apart';
    return;
}

sub batch ($node) {
    my $url     = 'https://example.com/batch';
    my $results = $node->api( POST => 'batch', { links => [ { url => $url }, { url => 'nonsense' }, 7, { url => $url }, ( { url => $url, code => 'b' } ) x 2 ] } )->{json}{results};
    is_deeply [ map { $_->{error} // $_->{code} } @{$results} ],
        [ $results->[0]{code}, 'invalid_url', 'invalid_request', $results->[0]{code}, 'b', 'code_taken' ], 'a batch is answered in order';
    my @links = map { { url => "$url/$_", tags => ['many'], campaign => $_ % 100 ? 'rest' : 'round' } } 1 .. 1000;
    is scalar( grep { $_->{code} } @{ $node->api( POST => 'batch', { links => \@links } )->{json}{results} } ), 1000, 'a batch takes 1,000 links';
    is_problem $node->api( POST => 'batch', { links => [ @links, $links[0] ] } ), 413, 'too_large', qr/limit is 1000/, 'and no more';
    return;
}

sub listing ($node) {
    my $urls = sub ($query) { [ map { $_->{url} =~ s{.*/}{}r } map { @{ $_->{links} } } $node->pages("links?$query") ] };
    is_deeply $urls->('tag=many&limit=333'), [ reverse 1 .. 1000 ], 'pages give every link once, newest first';
    is_deeply $urls->($_), [ map { $_ * 100 } reverse 1 .. 10 ], "the filter $_" for 'campaign=round&limit=3', 'campaign=round&tag=many&owner=admin';
    is_deeply $urls->('q=BATCH/99'), [ ( reverse 990 .. 999 ), 99 ], 'a search looks at URLs in any case';
    $node->create( url => 'https://example.com/found', title => 'Été 100%' );
    is_deeply $urls->($_), ['found'], "the search $_ looks at titles" for 'q=%C3%A9T%C3%89', 'q=100%25';
    is_deeply $urls->($_), [], "nothing matches $_" for 'owner=nobody', 'tag=man', 'q=b_tch';
    is_problem $node->api( GET => "links?$_=x" ), 400, 'invalid_request', qr/"$_"/, "a wrong $_ is named" for qw(limit cursor sort);
    return;
}

sub editing ($node) {
    my $link  = $node->create( code => 'edit', title => 'Old', tags => ['old'], channel => 'sms', created_at => '2024-03-05T12:00:00+02:00', clicks => 12 );
    my $patch = sub (%fields) { $node->api( PATCH => 'links/edit', \%fields ) };
    is_deeply [ @{$link}{qw(created_at clicks owner)} ], [ '2024-03-05T10:00:00Z', 12, 'admin' ], 'an admin may set the time and the clicks';
    $link = $patch->( title => undef, tags => ['new'] )->{json};
    is_deeply [ @{$link}{qw(title tags channel clicks)} ], [ undef, ['new'], 'sms', 12 ], 'null clears a field, and the others stay';
    is_deeply [ map { scalar @{ $node->api( GET => "links?tag=$_" )->{json}{links} } } qw(old new) ], [ 0, 1 ], 'the tag filter follows';

    is_problem $patch->( title => 'x', url => $_ ), 400, 'invalid_url', qr/"url"/, 'a bad destination is refused' for undef, 'javascript:1', $link->{short_url};
    is_problem $patch->( clicks => 1 ), 400, 'invalid_request', qr/"clicks" cannot be changed/, 'the clicks stay';
    is_deeply $node->api( GET => 'links/edit' )->{json}, $link, 'and a refused edit changes nothing';

    $patch->( enabled => \0 );
    is $node->get('/edit')->{status}, 410, 'a disabled link is gone';
    $patch->( enabled => \1 );
    is $node->get('/edit')->{status}, 302, 'until it is enabled again';
    is $node->api( DELETE => 'links/edit' )->{status}, 204, 'a link is deleted';
    is_problem $node->api( $_ => 'links/edit', {} ), 404, 'not_found', qr/"edit"/, "$_ finds it no more" for qw(GET PATCH DELETE);
    is_deeply $node->api( GET => 'links?q=edit' )->{json}{links}, [], 'nor does a list';
    is_problem $node->api( POST => 'links', { code => 'edit', url => 'https://example.com/' }, key => add_user( $node, 'next' ) ), 409, 'code_taken', qr/deleted link/,
        'its code stays taken for others';
    return;
}

each_store sub ($store) {
    my $node = Stack::Nginx->start( store => $store );
    $_->($node) for \&destinations, \&aliases, \&reuse, \&idempotency;

    # A search for a few letters could match a random code.
    $node->reload( http => 'shortlink_namespace counted; shortlink_generator sequence;' );
    $_->($node) for \&batch, \&listing, \&editing;
};

finish;
