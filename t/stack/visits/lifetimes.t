use v5.36;
use lib 't/lib';

use POSIX qw(strftime);
use Stack qw(each_store finish is_problem wait_until);
use Stack::Pair;
use Test::More;
use Time::HiRes qw(time);

# A node's clock trails the store's by the time that an answer takes to reach it.
my $LAG = 0.05;

sub at ($seconds) { return strftime( '%FT%TZ', gmtime $seconds ) }

each_store sub ($store) {
    my $pair = Stack::Pair->start( store => $store );
    my ( $one, $two ) = $pair->nodes;

    is $one->create( expires_at => '2031-01-01T12:00:00+03:00' )->{expires_at}, '2031-01-01T09:00:00Z', 'an offset becomes UTC';

    my $code = $one->create( starts_at => '2999-01-01' )->{code};
    $pair->every_tier_says( "/$code", 404, 'a link that has not started is unknown' );
    $pair->edit( $code, starts_at => undef );
    $pair->every_tier_says( "/$code", '302 https://example.com/', 'a PATCH starts it' );
    $pair->edit( $code, expires_at => '2020-01-01' );
    $pair->every_tier_says( "/$code", 410, 'a PATCH ends it' );
    $pair->edit( $code, expired_url => 'https://example.com/over', redirect_status => 301 );
    $pair->every_tier_says( "/$code", '302 https://example.com/over', 'an expired link leads to its expired_url, never for good' );
    is_deeply [ @{ $two->get("/$code")->{headers} }{qw(cache-control x-result)} ], [qw(no-store gone)], 'which is not cached, and no click';
    $pair->edit( $code, enabled => \0 );
    $pair->every_tier_says( "/$code", 410, 'a disabled link does not' );
    $pair->edit( $code, enabled => \1, expires_in => 3600 );
    $pair->every_tier_says( "/$code", '301 https://example.com/', 'expires_in revives it' );

    my $start = int(time) + 2;
    $code = $one->create( starts_at => at($start), expires_at => at( $start + 1 ) )->{code};
    my $wanted = sub ($time) { return $time < $start ? 404 : $time < $start + 1 ? 302 : 410 };
    my @wrong;
    my $visit = sub {
        my ( $sent, $status, $answered ) = ( time - $LAG, $two->get("/$code")->{status}, time );
        push @wrong, "$status between $sent and $answered" if !grep { $status == $wanted->($_) } $sent, $answered, $sent + 1 < $answered ? $start : ();
        return $status == 410;
    };
    wait_until( 'the link to expire', $visit );
    is_deeply \@wrong, [], 'a cached link starts and expires on the second';
    $pair->every_tier_says( "/$code", 410, 'and is then gone from every tier' );

    my $cache_control = sub (%fields) { $one->get( q{/} . $one->create( redirect_status => 308, %fields )->{code} )->{headers}{'cache-control'} };
    my ($seconds) = $cache_control->( expires_in => 600 ) =~ /\Aprivate, max-age=(\d+)\z/;
    ok $seconds > 400 && $seconds < 600, 'a browser does not keep a permanent redirect past its expiry';

    is_problem $one->api( PATCH => "links/$code", { expires_at => 'soon' } ), 400, 'invalid_request', qr/"expires_at"/, 'a PATCH checks dates too';
    is_problem $one->api( PATCH => "links/$code", { starts_at => '2999-01-01' } ), 400, 'invalid_request', qr/later than "starts_at"/,
        'a link cannot end before it starts';
};

finish;
