use v5.36;
use lib 't/lib';

use Stack           qw(each_store eventually_is finish);
use Stack::Accounts qw(add_user link_of);
use Test::More;

# More than a survey of links reads, and than one statement sums up.
my $MANY = 51_000;

each_store sub ($store) {
    my $node = Stack::Nginx->start(
        store  => $store,
        server => 'location = /yourls { shortlink_api yourls; } location /rest/ { shortlink_api shlink; }'
    );
    my ( $admin, $ann, $bob ) = ( $Stack::Client::ADMIN_KEY, map { add_user( $node, $_ ) } qw(ann bob) );
    my $totals = sub ($key) {
        return join q{ },
            $node->get("/yourls?format=json&action=db-stats&signature=$key")->{json}{'db-stats'}{total_clicks},
            $node->get("/yourls?format=json&action=stats&signature=$key")->{json}{stats}{total_clicks},
            $node->get( '/rest/v3/visits', 'x-api-key' => $key )->{json}{visits}{nonOrphanVisits}{nonBots};
    };
    is $totals->($admin), '0 0 0', 'an empty store has no clicks';

    $node->create( code => 'moved', clicks => 100 );
    $node->create( code => 'doomed', clicks => 1000 );
    $node->get( $_, 'user-agent' => 'Mozilla/5.0 (X11; Linux x86_64; rv:128.0) Gecko/20100101 Firefox/128.0' )
        for '/moved', '/doomed', link_of( $node, $bob );
    eventually_is sub { $totals->($admin) }, '1103 1103 1103', 'the totals hold imported and counted clicks';
    $node->api( DELETE => 'links/doomed' );
    is $totals->($admin), '102 102 102', 'but not those of a deleted link';

    # Links of one moment, each with two imported clicks and a counted one.
    my $digits  = join ' UNION ALL ', map {"SELECT $_ AS n"} 0 .. 9;
    my $numbers = 'SELECT a.n + 10 * b.n + 100 * c.n + 1000 * d.n + 10000 * e.n AS n FROM ' . join ', ', map {"($digits) $_"} 'a' .. 'e';
    my $from    = "FROM ($numbers) numbers WHERE n < $MANY";
    $store->sql( 'INSERT INTO shortlink_links (namespace, code, state, url, owner, created_us, updated_at, imported_clicks)'
            . " SELECT 'default', CAST(n AS CHAR), 0, 'https://example.com/', 'ann', 1, 1, 2 $from" );
    $store->sql("INSERT INTO shortlink_link_stats (namespace, code, clicks, used_at, inbox) SELECT 'default', CAST(n AS CHAR), 1, 1, x'' $from");
    $store->sql("INSERT INTO shortlink_link_counts (namespace, owner, hour, created, deleted) VALUES ('default', 'ann', 0, $MANY, 0)");

    is $totals->($admin), join( q{ }, ( 3 * $MANY + 102 ) x 3 ), "an admin's totals are right beyond 50,000 links";
    is $totals->($ann),   join( q{ }, ( 3 * $MANY ) x 3 ),       q{and so are their owner's};
    is $totals->($bob),   '1 1 1',                               'another user has only their own';
};

finish;
