# The ages of shortlink_purge hold for the whole store, whichever node states them.
use v5.36;
use lib 't/lib';

use Fleet           qw(await_log);
use Stack           qw(each_store eventually_is finish wait_until);
use Stack::Accounts qw(must);
use Test::More;

sub start_stating ( $store, $ages ) { return Stack::Nginx->start( store => $store, workers => 1, http => "shortlink_purge $ages;" ) }

sub await_choices ( $store, $count ) {
    return wait_until( 'the choices', sub { $store->sql('SELECT COUNT(*) FROM shortlink_purge_choices') == $count } );
}

# Both pruning threads delete a receipt that has run out, after they have dealt with their log.
sub await_pruning ($store) {
    $store->sql(q{INSERT INTO shortlink_click_batches VALUES ('old', 1); INSERT INTO shortlink_idempotency VALUES (x'00', '', '', 0, 1, NULL, NULL)});
    my $count = q{SELECT (SELECT COUNT(*) FROM shortlink_click_batches WHERE name = 'old') + (SELECT COUNT(*) FROM shortlink_idempotency)};
    return wait_until( 'a round of pruning', sub { $store->sql($count) == 0 } );
}

each_store sub ($store) {
    my $keeper = start_stating( $store, 'expired=off click_log=off change_log=1000d' );
    $keeper->create( code => 'dead', expires_at => '2020-01-01' );
    await_choices( $store, 3 );
    $keeper->stop;
    $store->sql( q{INSERT INTO shortlink_click_log (namespace, code, clicked_us, id) VALUES ('default', 'dead', 1, 1);}
            . q{ INSERT INTO shortlink_changes VALUES (} . ( time - 100 * 86_400 ) . q{000000, 0, '')} );
    my $oldest = $store->sql('SELECT MIN(position) FROM shortlink_changes');
    my $kept   = sub {
        return join q{ }, map { $store->sql("SELECT COUNT(*) FROM $_") } 'shortlink_links WHERE state = 0', 'shortlink_click_log',
            "shortlink_changes WHERE position = $oldest";
    };

    my $eager = start_stating( $store, 'expired=1s click_log=1s change_log=1s' );
    await_log( $eager, qr/another node states shortlink_purge expired=off/ );
    await_pruning($store) for 1, 2;
    is $kept->(), '1 1 1', 'the longest age holds, also while the node that states it is down';

    $keeper->{http} = q{};
    $keeper->start;
    await_choices( $store, 3 );
    eventually_is $kept, '0 0 0', 'until that node starts without it; its defaults then override nothing';

    $eager->reload( http => 'shortlink_purge click_log=5d;' );
    eventually_is sub { $store->sql('SELECT name, seconds FROM shortlink_purge_choices') }, "click_log\t432000", 'a reload replaces a choice';
};

each_store sub ($store) {
    my $node = start_stating( $store, 'expired=40s' );
    my $file = "code,url,updated_at,expires_at\n" . join q{}, map {"$_,https://example.com/,2015-01-01,2015-01-01\n"} qw(early late);
    must $node->api( POST => 'import', $file, headers => { 'content-type' => 'text/csv' } );
    $store->sql(q{UPDATE shortlink_link_stats SET used_at = used_at - 38 WHERE code = 'early'});
    $store->sql(q{UPDATE shortlink_expiries SET expires_at = 1 WHERE code = 'early'});
    eventually_is sub { $node->api( GET => 'links/early' )->{status} }, 404, 'an imported link goes once the age has passed since its import';
    is $node->api( GET => 'links/late' )->{status}, 200, 'and no sooner, however long ago it expired';
};

each_store sub ($store) {
    my $node = start_stating( $store, 'change_log=1s' );
    $node->create;
    my $ahead = ( time + 400 * 86_400 ) . '000000';
    $node->stop;
    $store->sql("INSERT INTO shortlink_changes VALUES ($ahead, 0, ''); UPDATE shortlink_change_head SET position = $ahead");
    $node->start;
    $node->create( reuse => \0 ) for 1 .. 5;
    eventually_is sub { $store->sql('SELECT COUNT(*) FROM shortlink_changes') }, 1, 'a log that is ahead of the clock is pruned';
    cmp_ok $store->sql('SELECT position FROM shortlink_changes'), '>', $ahead, 'and its positions go on rising';
};

finish;
