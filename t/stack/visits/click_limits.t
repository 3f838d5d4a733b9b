use v5.36;
use lib 't/lib';

use Stack         qw(each_store finish in_parallel tally wait_until);
use Stack::Clicks qw(%AGENT);
use Stack::Pair;
use Stack::Proxy;
use Test::More;

my $SECRET = 'https://example.com/secret';

sub whole ($reply) { return join "\n", $reply->{content} // q{}, values %{ $reply->{headers} } }

each_store sub ($store) {
    my $pair  = Stack::Pair->start( store => $store );
    my @nodes = $pair->nodes;
    my ( $one, $two ) = @nodes;
    my $limited = sub ( $clicks, %fields ) { $one->create( url => $SECRET, max_clicks => $clicks, reuse => \0, %fields )->{code} };

    my $code  = $limited->(1);
    my @looks = (
        $one->request( HEAD => "/$code", headers => { 'user-agent' => $AGENT{chrome} } ),
        $two->get( "/$code", 'user-agent' => 'WhatsApp/2.23.20.0 A' ),
        $one->get( "/$code", 'user-agent' => 'Slackbot-LinkExpanding 1.0 (+https://api.slack.com/robots)' ),
        $two->get( "/$code", 'user-agent' => $AGENT{chrome}, 'sec-purpose' => 'prefetch' ),
    );
    is_deeply [ map {"$_->{status} $_->{result}"} @looks ], [ ('200 preview') x 4 ], 'HEAD, previews and a prefetch get a page';
    unlike whole($_), qr/example[.]com/, 'which does not name the destination' for @looks;
    is $two->get( "/$code", 'user-agent' => $AGENT{chrome} )->{location}, $SECRET, 'the browser after them gets the one click';
    is $one->get("/$code")->{status}, 410, 'and the next visitor none';
    wait_until( 'the caches to hear of it', sub { $one->request( HEAD => "/$code" )->{status} == 410 } );
    $pair->every_tier_says( "/$code", 410, 'a used-up link is gone from every tier' );

    $pair->edit( $code, max_clicks => 10_000, expired_url => 'https://example.com/over' );
    my $spent = 1 + $pair->every_tier_says( "/$code", "302 $SECRET", 'a raised limit holds in every tier' );
    $pair->edit( $code, max_clicks => $spent + 1 );
    is $two->get("/$code")->{location}, $SECRET,                    'each of those visits has spent one click';
    is $one->get("/$code")->{location}, 'https://example.com/over', 'a used-up link leads to its expired_url';
    $pair->edit( $code, max_clicks => undef );
    $pair->every_tier_says( "/$code", "302 $SECRET", 'a PATCH lifts the limit' );

    $code = $limited->( 1, redirect_status => 308 );
    my $pressed = $one->request( POST => "/$code", body => q{}, headers => { 'user-agent' => 'Twitterbot/1.0' } );
    is "$pressed->{status} $pressed->{location}", "302 $SECRET", 'the button on the page opens the link for whoever was taken for a bot';
    is $two->get( q{/} . $limited->( 2, redirect_status => 301 ) )->{headers}{'cache-control'}, 'no-store', 'no browser may cache a limited link';

    for my $clicks ( 1, 37 ) {
        $code = $limited->($clicks);
        my @statuses = in_parallel( 12, sub ($client) { map { $nodes[ $client % 2 ]->get("/$code")->{status} } 1 .. 6 } );
        is_deeply tally(@statuses), { 302 => $clicks, 410 => 72 - $clicks }, "72 visits at once on two nodes get exactly $clicks";
    }
    wait_until( 'the clicks to be counted', sub { $one->api( GET => "links/$code" )->{json}{clicks} >= 37 } );
    is $one->api( GET => "links/$code" )->{json}{clicks}, 37, 'and only those count as clicks';

    return if $store->name eq 'SQLite';
    $code = $limited->(2);
    my $plain = $one->create->{code};
    $one->get("/$_") for $code, $plain;
    $store->stop;
    wait_until( 'the outage to be noticed', sub { $one->get("/$plain")->{result} eq 'stale' } );
    my $refused = $one->get("/$code");
    is "$refused->{status} $refused->{source}", '503 memory', 'without the store a cached limited link fails closed';
    $store->start;
    wait_until( 'the store to be back', sub { $one->request( HEAD => "/$code" )->{status} == 200 } );
    is_deeply [ map { $one->get("/$code")->{status} } 1, 2 ], [ 302, 410 ], 'and the outage has cost no click';
};

subtest 'a click whose commit is never confirmed' => sub {
    my $store = Stack::MariaDB->start( lean => 1 );
    my $proxy = Stack::Proxy->start( to => $store );
    my $node  = Stack::Nginx->start( store => $proxy->directive('timeout=6s'), http => 'shortlink_clicks off;', workers => 1 );
    my $code  = $node->create( max_clicks => 5 )->{code};
    is $node->get("/$code")->{status}, 302, 'follows one that was';
    $proxy->hold( 'UPDATE shortlink_links', 'COMMIT' );
    is $node->get("/$code")->{status}, 503, 'does not redirect';
    $proxy->release;
    is $store->sql('SELECT spent_clicks FROM shortlink_links'), 2, 'and is not spent a second time';
};

finish;
