use v5.36;
use lib 't/lib';

use Stack         qw(each_store finish tally);
use Stack::Clicks qw(counts stats_at);
use Stack::Pair;
use Test::More;

my %IPHONE  = ( 'user-agent' => 'Mozilla/5.0 (iPhone; CPU iPhone OS 17_4 like Mac OS X) AppleWebKit/605.1.15 Mobile/15E148 Safari/604.1' );
my %ANDROID = ( 'user-agent' => 'Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 Chrome/124.0.0.0 Mobile Safari/537.36' );
my $INTENT  = 'intent://item/7#Intent;scheme=shop;package=com.example.shop;end';

each_store sub ($store) {
    my $pair = Stack::Pair->start( store => $store, http => 'shortlink_schemes http https shop intent; shortlink_country $http_x_country;' );
    my ( $one, $two ) = $pair->nodes;

    my $code = $one->create(
        url   => 'https://example.com/web',
        rules => [
            { if => { device   => 'ios' },                 url => 'shop://item/7' },
            { if => { device   => 'android' },             url => $INTENT },
            { if => { language => 'zh', country => 'CN' }, url => 'https://example.cn/' },
            { if => { language => 'zh' },                  url => 'https://example.com/zh' },
        ],
    )->{code};
    my %chinese = ( 'accept-language' => 'zh-CN,zh;q=0.9,en;q=0.8' );
    $pair->every_tier_says( "/$code", '302 shop://item/7', 'an iPhone opens the app, by the first rule that holds', headers => { %IPHONE, %chinese } );
    $pair->every_tier_says( "/$code", "302 $INTENT",                 'so does Android',                 headers => \%ANDROID );
    $pair->every_tier_says( "/$code", '302 https://example.cn/',     'language and country both hold',  headers => { %chinese, 'x-country' => 'cn' } );
    $pair->every_tier_says( "/$code", '302 https://example.com/zh',  'one of two conditions is too few', headers => { %chinese, 'x-country' => 'SG' } );
    $pair->every_tier_says( "/$code", '302 https://example.com/web', 'everyone else gets the web page' );

    $pair->edit( $code, rules => [ { if => { device => 'mobile' }, url => 'https://m.example.com/' } ], forward_query => \1 );
    $pair->every_tier_says( "/$code?a=%20", '302 https://m.example.com/?a=%20', 'a PATCH changes rules and forwarding', headers => \%IPHONE );
    $pair->edit( $code, rules => undef, forward_query => undef );
    $pair->every_tier_says( "/$code?a=%20", '302 https://example.com/web', 'and null removes them', headers => \%IPHONE );

    my %weights = ( 'https://example.com/a' => 3, 'https://example.com/b' => 1, 'https://example.com/never' => 0 );
    $one->create( code => 'split', rules => [ { split => [ map { { url => $_, weight => $weights{$_} } } sort keys %weights ] } ] );
    my $sides = sub ($node) { return [ map { $node->request( GET => '/split', from => "127.0.0.$_" )->{location} } 1 .. 120 ] };
    my @rounds = map { $sides->($_) } $one, $two;
    is_deeply $rounds[1], $rounds[0], 'a visitor stays on one side of a split, on every node';
    my $seen = tally( map { @{$_} } @rounds );
    is_deeply [ sort keys %{$seen} ], [ 'https://example.com/a', 'https://example.com/b' ], 'a weight of zero gets nobody';
    cmp_ok abs( $seen->{'https://example.com/a'} - 180 ), '<=', 30, 'the others share visitors by weight';

    is_deeply counts( stats_at( $one, 'links/split/stats', 240 )->{destinations} ), $seen, 'the stats have the clicks of each destination';
};

finish;
