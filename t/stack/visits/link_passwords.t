use v5.36;
use utf8;
use lib 't/lib';

use Stack           qw(each_store finish in_parallel is_problem tally);
use Stack::Accounts qw($CHEAP_HASH);
use Stack::Pair;
use Test::More;

my $SECRET = 'https://example.com/secret';

sub form ($password) {
    return (
        body    => HTTP::Tiny->new->www_form_urlencode( { password => $password } ),
        headers => { 'content-type' => 'application/x-www-form-urlencoded' }
    );
}

sub try_password ( $node, $path, $password, @options ) { return $node->request( POST => $path, form($password), @options ) }

each_store sub ($store) {
    my $pair = Stack::Pair->start( store => $store, server => 'error_page 401 /elsewhere; add_header X-Target $shortlink_target always;' );
    my ( $one, $two ) = $pair->nodes;
    my $password = 'open & 芝麻+1';
    my %fields   = ( url => $SECRET, password => $password, redirect_status => 307, forward_query => \1 );
    my $link     = $one->create(%fields);
    my $code     = $link->{code};

    ok $link->{has_password} && !exists $link->{password}, 'the API says only that there is a password';
    like $store->sql("SELECT password_hash FROM shortlink_links WHERE code = '$code'"), qr/\A\$argon2id\$/, 'the store has an Argon2id hash';
    is $two->create(%fields)->{code}, $code, 'the same link with the same password is reused';
    isnt $two->create( %fields, password => 'other' )->{code}, $code, 'with another password it is not';

    $pair->every_tier_says( "/$code", 401, 'a visit is asked for the password' );
    like $one->get("/$code")->{content}, qr/name="viewport".*<form method="post">.*name="password" type="password"/s,
        'by a form made for phones, which error_page leaves alone';
    for my $reply ( $one->get("/$code?password=x"), $one->request( HEAD => "/$code" ), map { try_password( $two, "/$code", $_ ) } 'wrong', q{} ) {
        unlike join( "\n", $reply->{status}, $reply->{content} // q{}, values %{ $reply->{headers} } ), qr/\A(?!401)|example[.]com/,
            'nothing but the right password shows the destination';
    }
    $pair->every_tier_says( "/$code?a=1", "302 $SECRET?a=1", 'the right one does, and never by a 307', method => 'POST', form($password) );
    is $one->get("/$code")->{status}, 401, 'it opens the link for that visit alone';
    is try_password( $one, "/$code", 'x' x 9000 )->{status}, 413, 'a huge form is refused';

    $pair->edit( $code, title => 'Kept' );
    is $two->get("/$code")->{status}, 401, 'a PATCH of another field keeps the password';
    $pair->edit( $code, password => 'second', max_clicks => 100 );
    is_deeply [ map { try_password( $two, "/$code", $_ )->{status} } $password, 'second' ], [ 401, 302 ], 'a PATCH changes it';
    is_problem $one->api( PATCH => "links/$code", { password => $_ } ), 400, 'invalid_request', qr/"password"/, 'a wrong value is refused'
        for q{}, 5, "a\nb", 'x' x 1025;
    $pair->edit( $code, password => undef, max_clicks => undef );
    $pair->every_tier_says( "/$code", "307 $SECRET", 'and null removes it' );

    $code = $one->create( url => $SECRET, password => 'once', max_clicks => 1 )->{code};
    is_deeply [ map { try_password( $one, "/$code", $_ )->{status} } qw(wrong once once) ], [ 401, 302, 410 ], 'only the right one spends a click';

    $code = $one->create( url => $SECRET, password => 'guarded' )->{code};
    is_deeply tally( map { try_password( $one, "/$code", 'guarded' )->{status} } 1 .. 11 ), { 302 => 11 }, 'right passwords use up no attempts';
    is_deeply tally( in_parallel( 14, sub ($number) { try_password( $one, "/$code", "typo $number" )->{status} } ) ), { 401 => 10, 429 => 4 },
        'an address gets ten attempts, also when they come at once';
    my $refused = try_password( $one, "/$code", 'guarded' );
    ok $refused->{status} == 429 && $refused->{headers}{'retry-after'} > 0, 'then even the right password has to wait';
    is try_password( $one, "/$code", 'guarded', from => '127.0.0.2' )->{status}, 302, 'but not from another address';

    if ( $store->name eq 'SQLite' ) {
        my $crowded = $one->create( url => $SECRET, password => 'crowded' )->{code};
        $store->sql("UPDATE shortlink_links SET password_hash = '$CHEAP_HASH' WHERE code = '$crowded'");
        my $typos = sub ($client) { map { try_password( $one, "/$crowded", 'typo', from => "127.0.1.$client" )->{status} } 1 .. 5 };
        is_deeply tally( in_parallel( 21, $typos ) ), { 401 => 100, 429 => 5 }, 'all addresses together get a hundred';
    }

    my $batch = $one->api( POST => 'batch', { links => [ { url => $SECRET, password => 'batched' }, { url => $SECRET, password => q{} }, 7 ] } );
    is try_password( $two, "/$batch->{json}{results}[0]{code}", 'batched' )->{location}, $SECRET, 'a batch sets passwords';
    is $batch->{json}{results}[1]{field}, 'password', 'and checks them';
    is_problem $one->api( POST => 'batch', { links => [ ( { url => $SECRET, password => 'many' } ) x 201 ] } ), 413, 'too_large', qr/200 links/,
        'but not more than it can hash in time';
    unlike $one->error_log . $two->error_log, qr/guarded|batched|typo/, 'no password is logged';
};

finish;
