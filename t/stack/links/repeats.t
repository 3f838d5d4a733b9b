use v5.36;
use lib 't/lib';

use List::Util         qw(uniq);
use Stack              qw(each_store finish is_problem);
use Stack::Accounts    qw(add_key add_user must);
use Stack::Environment qw(wait_until);
use Test::More;

my $LOCATIONS = <<'END';
location /                 { shortlink; }
location /data/shorten     { shortlink_create; }
location /api/             { shortlink_api; }
location /rest/            { shortlink_api shlink; }
location = /yourls-api.php { shortlink_api yourls; }
END
my %ADMIN = ( 'x-api-key' => $Stack::Client::ADMIN_KEY );

sub shlink ( $node, %fields ) {
    my $json = $node->request( POST => '/rest/v3/short-urls', body => { findIfExists => \1, %fields }, headers => \%ADMIN )->{json};
    return $json->{shortCode} // $json->{status};
}

sub yourls ( $node, $url ) {
    return $node->get("/yourls-api.php?action=shorturl&format=json&signature=$Stack::Client::ADMIN_KEY&url=$url")->{json}{url}{keyword};
}

sub click_limits ($node) {
    my %ticket = ( url => 'https://example.com/ticket', max_clicks => 1 );
    isnt $node->create(%ticket)->{code}, $node->create(%ticket)->{code}, 'each create with a click limit gets a link of its own';
    my $results = must( $node->api( POST => 'batch', { links => [ ( \%ticket ) x 100 ] } ) )->{results};
    is scalar( uniq map { $_->{code} } @{$results} ), 100, 'also in a batch';
    for my $query (qw(dry_run=true dry_run=false)) {
        my $report = must $node->api( POST => "import?$query", "url,max_clicks\n" . "$ticket{url},1\n" x 3, headers => { 'content-type' => 'text/csv' } );
        is $report->{created}, 3, "and in an import with $query";
    }
    my %visit = ( longUrl => $ticket{url}, maxVisits => 1 );
    isnt shlink( $node, %visit ), shlink( $node, %visit ), 'and with findIfExists';
    is_deeply [ map { shlink( $node, %visit, customSlug => 'limited' ) } 1, 2 ], [ 'limited', 400 ], 'which leaves a limited slug taken';
    return;
}

sub other_apis ($node) {
    my %open = ( longUrl => 'https://example.com/open', customSlug => 'open' );
    is_deeply [ map { shlink( $node, %open ) } 1, 2 ], [qw(open open)], 'findIfExists finds the link of a slug';
    is shlink( $node, %open, %{$_} ), 400, 'but not for a request with ' . join q{}, keys %{$_}
        for { maxVisits => 1 }, { validUntil => '2090-01-01T00:00:00Z' };

    my $url  = 'https://example.com/yourls';
    my $code = yourls( $node, $url );
    must $node->api( PATCH => "links/$code", { title => 'Named' } );
    is yourls( $node, $url ), $code, 'YOURLS finds a known URL whatever its title';
    for my $change ( { max_clicks => 5 }, { expires_in => 60 }, { starts_at => '2090-01-01' }, { password => 'blue heron' }, { viewers => ['admin'] } ) {
        my $before = $code;
        must $node->api( PATCH => "links/$code", $change );
        isnt $code = yourls( $node, $url ), $before, 'but not once its link has ' . join q{}, keys %{$change};
    }
    return;
}

sub changed_and_imported_links ( $node, $store ) {
    my $code_of = sub ( $path, %fields ) { $node->create( url => "https://example.com/$path", %fields )->{code} };
    my $tagged  = $code_of->( 'tagged', tags => [qw(b a)] );
    is $code_of->( 'tagged', tags => [qw(a b)] ), $tagged, 'a link is reused whatever the order of its tags';
    is shlink( $node, longUrl => 'https://example.com/tagged', tags => [qw(a b)] ), $tagged, 'also by findIfExists';
    isnt shlink( $node, longUrl => 'https://example.com/tagged', tags => ['a'] ), $tagged, 'but not with other tags';

    my $edited = $code_of->('before');
    must $node->api( PATCH => "links/$edited", $_ ) for { enabled => \0 }, { url => 'https://example.com/after' }, { enabled => \1 };
    is_deeply [ $code_of->('after'), shlink( $node, longUrl => 'https://example.com/after' ) ], [ $edited, $edited ], 'an edited link is reused as it is now';
    isnt $code_of->('before'), $edited, 'and not as it was';
    my ( $own, $shared ) = ( $code_of->( 'own', reuse => \0 ), $code_of->('shared') );
    must $node->api( PATCH => "links/$own", { title => 'Mine' } );
    isnt $code_of->( 'own', title => 'Mine' ), $own, 'an edit does not offer a link that was made for one recipient';
    must $node->api( PATCH => "links/$edited", { url => 'https://example.com/shared' } );
    is $code_of->('shared'), $shared, 'nor take the place of one that is still the same';

    must $node->api( POST => 'import', "code,url,title\nbrought,https://example.com/brought,Old\n", headers => { 'content-type' => 'text/csv' } );
    is $code_of->( 'brought', title => 'Old' ), 'brought', 'an imported link is reused';
    $store->sql(q{DELETE FROM shortlink_reuse WHERE code = 'brought'});
    is shlink( $node, longUrl => 'https://example.com/brought' ), 'brought', 'and findIfExists finds it by its URL alone, even if 1.0.0 imported it';
    return;
}

sub lifetimes_and_quotas ($node) {
    my %timed   = ( url => 'https://example.com/timed', expires_in => 3600 );
    my $first   = $node->create(%timed);
    my $made_at = time;

    add_user( $node, 'ann' );
    my ( $metered, $roomy ) = map { add_key( $node, 'ann', %{$_} )->{key} } { quota => { redirects => 1 } }, {};
    my $code_by = sub ($key) { must( $node->api( POST => 'links', { url => 'https://example.com/metered' }, key => $key ) )->{code} };
    my $code    = $code_by->($metered);
    is $code_by->($roomy), $code, 'a link is reused while its key has redirects left';
    $node->get("/$code");
    is $node->get( q{/} . $code_by->($roomy) )->{status}, 302, 'and after that another key gets a link that redirects';

    # The node's clock and the test's do not turn at the same instant.
    wait_until( 'a later second', sub { time > $made_at + 2 } );
    cmp_ok $node->create(%timed)->{expires_at}, 'gt', $first->{expires_at}, 'expires_in is never answered with a link that ends sooner';
    return;
}

sub idempotency_keys ( $node, $store ) {
    my $send = sub ( $key, $path, $body ) { $node->request( POST => $path, body => $body, headers => { %ADMIN, 'idempotency-key' => $key } ) };
    my ( $links, $batch ) = qw(/api/v1/links /api/v1/batch);
    my ( $one, $two, $three ) = map { { url => "https://example.com/$_", reuse => \0 } } 1 .. 3;
    my ( $locked, $relocked ) = map { +{ %{$one}, password => $_ } } 'blue heron', 'grey heron';
    my %first = (
        single => [ $links, $one ],
        locked => [ $links, $locked ],
        pair   => [ $batch, { links => [ $one, $two ] } ],
        mixed  => [ $batch, { links => [ { url => 'nonsense' }, $locked ] } ],
    );
    my %answer = map { $_ => must $send->( $_, @{ $first{$_} } ) } keys %first;
    my $count  = $store->sql('SELECT COUNT(*) FROM shortlink_links');

    for (
        [ 'another password',           locked => $links,          $relocked ],
        [ 'another route',              single => '/data/shorten', $one ],
        [ 'a batch after a create',     single => $batch, { links => [$one] } ],
        [ 'a create after a batch',     mixed  => $links, $one ],
        [ 'a longer batch',             pair   => $batch, { links => [ $one, $two, $three ] } ],
        [ 'a shorter batch',            pair   => $batch, { links => [$one] } ],
        [ 'an empty batch',             pair   => $batch, { links => [] } ],
        [ 'a batch in another order',   pair   => $batch, { links => [ $two, $one ] } ],
        [ 'a mended batch',             mixed  => $batch, { links => [ $two, $locked ] } ],
        [ 'another password in a batch', mixed => $batch, { links => [ { url => 'nonsense' }, $relocked ] } ],
        )
    {
        my ( $what, @request ) = @{$_};
        is_problem $send->(@request), 400, 'invalid_request', qr/Idempotency-Key/, "a used key is refused with $what";
    }
    is_deeply must( $send->( $_, @{ $first{$_} } ) ), $answer{$_}, "the $_ request still gets its first answer" for qw(single locked pair);
    must $node->api( PATCH => "links/$answer{locked}{code}", { password => 'grey heron' } );
    is must( $send->( locked => $links, $locked ) )->{code}, $answer{locked}{code}, 'also after the link has got a new password';
    is $store->sql('SELECT COUNT(*) FROM shortlink_links'), $count, 'and none of these creates a link';
    return;
}

each_store sub ($store) {
    my $node = Stack::Nginx->start( store => $store, locations => $LOCATIONS );
    $_->($node) for \&click_limits, \&other_apis, \&lifetimes_and_quotas;
    $_->( $node, $store ) for \&changed_and_imported_links, \&idempotency_keys;
};

finish;
