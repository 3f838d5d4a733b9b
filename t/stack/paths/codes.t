# Codes under the charset `path`: what a visitor reaches, in every tier, and the same codes in the API and in exports.
use v5.36;
use utf8;
use lib 't/lib';

use Encode             qw(encode);
use Stack              qw(each_store eventually_is finish);
use Stack::Ctl         qw(ctl ctl_json);
use Stack::Environment qw(scratch_folder write_file);
use Stack::Pair;
use Stack::SQLite;
use Test::More;

my $PATHS = 'shortlink_code_charset path;';
my $LONG  = join q{/}, ( 'x' x 101 ) x 10, q{};
my @CODES = ( q{/}, '?p=1', 'a', 'a/', 'a.', 'a/stats', 'a?b=%2F&c=https://d/', '100%', '100%25', ' q&a+ #', '@', '@/admin', '活动/页', $LONG, 'p/*' );

sub escaped ($code) { return encode( 'UTF-8', $code ) =~ s/([^\w.-])/sprintf '%%%02X', ord $1/gear }
sub answer ( $node, $path ) { return join q{ }, grep {defined} @{ $node->get($path) }{qw(status location)} }
sub path_of ($link) { return $link->{short_url} =~ s{^http://[^/]+}{}r }

sub check_order ($pair) {
    my ( $one, $two ) = $pair->nodes;
    $one->create( code => '/blog/*', url => 'https://blog.example/*?from=old' );
    $one->create( code => 'page',    url => '/bare' );
    $pair->every_tier_says( '/blog/2020/a%2Fb%20c', '302 https://blog.example/2020/a%2Fb%20c?from=old', 'a prefix passes the rest on, still escaped' );
    $pair->every_tier_says( '/page?id=7',           '302 /bare',                                        'a bare path takes any query' );
    is answer( $two, $_ ), '404', "$_ is another path" for qw(/page/ /page. /Page /blog /page%3Fid=7 /page%FF), '/' . 'a/' x 2000;

    $one->create( code => 'blog/2020/*', url => '/year/*' );
    $one->create( code => 'page?id=7',   url => '/seven' );
    is answer( $one, '/blog/2020/x' ), '302 /year/x', 'a longer prefix wins at once on the node that made it';
    eventually_is sub { answer( $two, '/blog/2020/x' ) }, '302 /year/x', 'and soon where the shorter one is cached';
    eventually_is sub { answer( $two, '/page?id=7' ) },   '302 /seven',  'and so does a query over the cached bare path';

    $one->create( code => 'blog/2020/x', url => '/later', starts_at => '2099-01-01' );
    is answer( $one, '/blog/2020/x' ), '302 /year/x', 'a link that has yet to start gives way';
    $one->api( DELETE => 'links/' . escaped($_) ) for 'blog/2020/*', 'page';
    is answer( $one, '/blog/2020/x' ), '302 https://blog.example/2020/x?from=old', 'and so does a deleted one';
    is answer( $one, '/page' ),        '410',                                      'unless nothing takes its place';

    $one->create( code => "new/$_/*", url => '/here' ) && is answer( $two, "/new/$_/x?y" ), '302 /here', 'a new prefix never gives 404' for 1 .. 3;
    return;
}

sub check_rest ($node) {
    $node->create( code => 'root/*', url => '/*' );
    $node->create( code => 'host/*', url => 'https://a.example/*' );
    my %wanted = (
        '/root//evil.example'       => '/evil.example',
        '/root/%2Fevil.example'     => '/evil.example',
        '/root/%5Cevil.example'     => '/%5Cevil.example',
        '/root/\\evil.example'      => '/%5Cevil.example',
        '/root/%09/evil.example'    => '/%09/evil.example',
        '/host/@evil.example'       => 'https://a.example/@evil.example',
        '/host/%0D%0ASet-Cookie:a=' => 'https://a.example/%0D%0ASet-Cookie:a=',
        '/host/a%3Fb%23c%FF'        => 'https://a.example/a%3Fb%23c%FF',
    );
    is_deeply { map { $_ => $node->get($_)->{location} } keys %wanted }, \%wanted, 'the rest of a path changes no host and adds no header';
    return;
}

sub check_api ($node) {
    for my $place ( keys @CODES ) {
        my ( $code, $route ) = ( $CODES[$place], 'links/' . escaped( $CODES[$place] ) );
        my $link = $node->create( code => $code );
        $node->api( PATCH => $route, { url => "https://example.com/$place" } );
        my @got = ( $link->{code}, $node->api( GET => $route )->{json}{code}, $node->get( path_of($link) )->{location} );
        is_deeply \@got, [ $code, $code, "https://example.com/$place" ], "code $place is kept, found, edited and reached by its short URL";
    }
    $node->get('/a/');
    my $clicks = sub { join q{ }, map { $node->api( GET => 'links/' . escaped($_) . '/stats' )->{json}{clicks} } @CODES };
    eventually_is $clicks, join( q{ }, map { $_ eq 'a/' ? 2 : 1 } @CODES ), 'each has statistics of its own';
    is $node->api( POST => 'links', { code => "${LONG}x", url => '/' } )->{json}{detail}, 'a code has at most 1020 bytes', 'a longer one is refused';
    return;
}

sub check_tools ($node) {
    is ctl_json( $node, get => encode( 'UTF-8', $CODES[$_] ) )->{code}, $CODES[$_], "shortlinkctl finds code $_" for keys @CODES;
    my $image = write_file( scratch_folder() . '/qr.png', $node->api( GET => 'links/' . escaped( $CODES[6] ) . '/qr.png' )->{content} );
    is $node->run_client( qw(zbarimg --quiet --raw --nodbus), $image ), $node->url("/$CODES[6]\n"), 'a QR code holds the query';

    is ctl( $node, delete => 'a.' )->{status}, 0, 'shortlinkctl deletes one';
    $node->create( code => 'Any/Case', ignore_case => \1 );
    for my $format (qw(csv jsonl)) {
        my $other = Stack::Nginx->start( store => Stack::SQLite->start, server => $PATHS );
        ctl( $other, { input => ctl( $node, export => '--format', $format )->{out} }, import => q{-} );
        my @links = map { [ map { [ @{$_}{qw(code url ignore_case)} ] } @{ $_->api( GET => 'links' )->{json}{links} } ] } $other, $node;
        is_deeply $links[0], $links[1], "an export in $format restores them";
    }
    return;
}

each_store sub ($store) {
    my $pair = Stack::Pair->start( store => $store, server => $PATHS );
    check_order($pair);
    check_rest( ( $pair->nodes )[0] );

    my $node = Stack::Nginx->start( store => $store, server => "$PATHS shortlink_namespace api;" );
    check_api($node);
    check_tools($node);
};

finish;
