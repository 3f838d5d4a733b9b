use v5.36;
use utf8;
use lib 't/lib';

use Stack           qw(each_store finish is_problem);
use Stack::QrReader qw(scan);
use Test::More;

each_store sub ($store) {
    my ( $one, $two ) = map { Stack::Nginx->start( store => $store, server => 'shortlink_base_url https://s.example/;' ) } 1, 2;
    my %paths = ( 'Ab1' => 'Ab1', '活动/2025' => '%E6%B4%BB%E5%8A%A8%2F2025', 'x' x 255 => 'x' x 255 );

    for my $code ( sort keys %paths ) {
        my $link = $one->create( code => $code );
        is scan( $two, $two->api( GET => "links/$paths{$code}/qr.$_" ) ), $link->{short_url}, "a reader finds the short URL in the $_" for qw(png svg);
    }
    for my $size ( 100, 333, 1024 ) {
        my $png = $one->api( GET => "links/Ab1/qr.png?size=$size" );
        is_deeply [ $png->{headers}{'content-type'}, unpack( 'x16 N N', $png->{content} ), scan( $one, $png ) ],
            [ 'image/png', $size, $size, 'https://s.example/Ab1' ], "a PNG of $size pixels has that size, and is readable";
    }
    like $one->api( GET => 'links/Ab1/qr.svg?size=200' )->{content}, qr/\A<svg [^>]*width="200" height="200"/, 'an SVG takes a size too';

    is_problem $one->api( GET => "links/Ab1/qr.svg?size=$_" ), 400, 'invalid_request', qr/"size"/, "size=$_ is refused" for qw(0 63 2049 big);
    is_problem $one->api( GET => 'links/' . 'x' x 255 . '/qr.png?size=100' ), 400, 'invalid_request', qr/"size" must be at least/,
        'so is a size at which the code could not be read';
    is_problem $one->api( GET => 'links/nothing/qr.png' ), 404, 'not_found', qr/no link/, 'an unknown link has no QR code';
    is $one->api( GET => 'links/Ab1/qr.png', undef, key => undef )->{status}, 401, 'a QR code needs a key';
};

finish;
