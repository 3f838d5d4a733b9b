use v5.36;
use lib 't/lib';

use Fleet      qw(await_log);
use List::Util qw(uniq);
use Stack      qw(each_store eventually eventually_is finish wait_until);
use Stack::Accounts qw(add_key add_user log_in must);
use Stack::Clicks qw(metric);
use Stack::Clock;
use Stack::Proxy;
use Test::More;

my ( $HOUR, $DAY ) = ( 3600, 86_400 );
my $clock = Stack::Clock->new( wall_only => 1 );

sub start_shifted (%options) { return $clock->start_node( Stack::Nginx->new( %options, workers => 1 ) ) }

each_store sub ($store) {
    my ( %codes, @times );
    for my $restart ( 1, 2 ) {
        $clock->set_offset(0);
        my $node = start_shifted( store => $store );
        for my $offset ( 0, -$HOUR, 0, -400 * $DAY ) {
            $clock->set_offset($offset);
            for my $generator (qw(random sequence hash snowflake)) {
                my @links = map { $node->create( generator => $generator, reuse => \0 ) } 1 .. 3;
                push @{ $codes{$generator} }, map { $_->{code} } @links;
                push @times, $links[0]{created_at};
            }
        }
        $node->stop;
    }
    is $times[-1] lt $times[0], $store->name eq 'SQLite', 'the times of links step back only where the store has no clock of its own';
    is scalar( uniq @{ $codes{$_} } ), 24, "$_ stays unique" for sort keys %codes;
    my @flakes = map {tr/0-9a-zA-Z/0-9A-Za-z/r} @{ $codes{snowflake} }[ 0 .. 11 ];
    is_deeply \@flakes, [ sort @flakes ], 'and a worker\'s snowflakes keep rising';
};

my $store   = Stack::MariaDB->start( lean => 1 );
my $patient = $store->directive('timeout=20s');

sub is_now ( $query, $title ) { return cmp_ok abs( $store->sql($query) - time ), '<', 60, $title }

sub clock_of ($node) { return $node->get('/health')->{json}{clock} }

sub check_writes ( $node, $name ) {
    my @create = ( POST => 'links', { url => 'https://example.com/', code => $name, expires_in => $HOUR }, headers => { 'idempotency-key' => $name } );
    must $node->api(@create);
    is_now "SELECT $_ FROM shortlink_links WHERE code = '$name'", "$_ is the store's time"
        for 'updated_at', 'created_us DIV 1000000', "expires_at - $HOUR";
    is_now 'SELECT position DIV 1000000 FROM shortlink_change_head', 'so is the position in the log';
    is_now 'SELECT MAX(created_at) FROM shortlink_idempotency',      'and the time of an Idempotency-Key';

    is $node->get("/$name")->{status}, 302, 'a link that has an hour left redirects';
    is $node->get( q{/} . $node->create( expires_at => '2026-01-01' )->{code} )->{status}, 410, 'and one that has expired does not';
    wait_until( 'the click', sub { $store->sql("SELECT COUNT(*) FROM shortlink_click_log WHERE code = '$name'") } );
    is_now "SELECT clicked_us DIV 1000000 FROM shortlink_click_log WHERE code = '$name'", 'a click has the store\'s time';
    return;
}

sub check_accounts ( $node, $sound, $name ) {
    add_user( $sound, $name, password => 'a password' );
    is $_->[1]->api( GET => 'me', undef, key => must( log_in( $_->[0], $name, 'a password' ) )->{key} )->{status}, 200,
        'a login on one node holds on the other'
        for [ $node, $sound ], [ $sound, $node ];
    my $key = add_key( $sound, $name, quota => { creates => 1, period => 'month' } )->{key};
    is_deeply [ map { $_->api( POST => 'links', { url => 'https://example.com/', reuse => \0 }, key => $key )->{status} } $sound, $node ],
        [ 201, 429 ], 'a quota has one period for both';
    return;
}

for my $case ( [ ahead => 400 * $DAY ], [ behind => -400 * $DAY ] ) {
    my ( $name, $offset ) = @{$case};
    subtest "a node whose clock is 400 days $name" => sub {
        $clock->set_offset($offset);
        my $node = start_shifted( store => $patient, http => 'shortlink_clicks log; shortlink_purge expired=1s click_log=2s change_log=2s;' );
        my $sound = Stack::Nginx->new( store => $patient, workers => 1, http => 'shortlink_purge click_log=1d change_log=1d;' );
        must $node->api( GET => 'links' );
        $sound->start;
        wait_until( 'both choices', sub { $store->sql('SELECT COUNT(*) FROM shortlink_purge_choices WHERE seconds = 86400') >= 2 } );
        check_writes( $node, $name );
        check_accounts( $node, $sound, $name );

        my $dead = $node->create( expires_in => 2 )->{code};
        wait_until( 'a purge', sub { $node->api( GET => "links/$dead" )->{status} == 404 } );
        is $node->api( GET => "links/$name" )->{status},                                   200, 'it purges no live link';
        is $store->sql("SELECT COUNT(*) FROM shortlink_click_log WHERE code = '$name'"),   1,   'no young click';
        is $store->sql("SELECT COUNT(*) FROM shortlink_idempotency WHERE code = '$name'"), 1,   'and no young Idempotency-Key';

        is_deeply [ map { clock_of($_)->{status} } $node, $sound ], [qw(skewed ok)], 'its health reports the clock';
        eventually sub { abs( metric( $node, 'clock_skew_seconds' ) - $offset ) < 5 }, 'and so do its metrics';
        my ($logged) = $node->error_log =~ /clock is (\d+) seconds $name/;
        cmp_ok abs( $logged - abs $offset ), '<', 60, 'and its log';
        $clock->set_offset(0);
        await_log( $node, qr/clock agrees with the store's again/ );
        is clock_of($node)->{status}, 'ok', 'until the clock is put right';
    };
}

subtest 'a node with a wrong clock that restarts during an outage' => sub {
    $clock->set_offset( 400 * $DAY );
    my $network = Stack::Proxy->start( to => $store );
    my $redis   = Stack::Redis->start;
    my $node    = start_shifted( store => $network->directive('timeout=20s'), redis => $redis->directive('timeout=20s'), http => 'shortlink_clicks log;' );
    $node->create( code => 'outage', expires_in => $HOUR );
    wait_until( 'the link to be in Redis', sub { $node->request( HEAD => '/outage' ) && $redis->has_link('outage') } );
    $node->stop;
    $network->crash;
    delete $node->{conf};
    $clock->start_node($node);
    eventually_is sub { $node->get('/outage')->{status} }, 302, 'still knows that a link has not expired';
    is clock_of($node)->{status}, 'unknown', 'and says that it has not compared its clock';
    $network->start;
    wait_until( 'the click', sub { $store->sql(q{SELECT COUNT(*) FROM shortlink_click_log WHERE code = 'outage'}) } );
    is_now q{SELECT MIN(clicked_us) DIV 1000000 FROM shortlink_click_log WHERE code = 'outage'}, 'its click gets the store\'s time';
};

finish;
