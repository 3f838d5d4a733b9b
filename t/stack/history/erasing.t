# Nothing is left of an erased link, in any tier.
use v5.36;
use lib 't/lib';

use Fleet           qw(started_node);
use Stack           qw(each_store eventually eventually_is finish read_file);
use Stack::Accounts qw(add_user must);
use Stack::Clicks   qw(fold_uploads hold_uploads);
use Stack::Copy     qw(await_copy copy_file);
use Stack::Ctl      qw(ctl);
use Stack::History  qw(await_uploads caller_with spool);
use Stack::Receiver;
use Stack::Uploads qw(upload_clicks);
use Test::More;

# The names of the tables whose rows hold the text.
sub tables_with ( $store, $text ) {
    my $is_sqlite = $store->name eq 'SQLite';
    my @tables    = split /\n/, $store->sql( $is_sqlite ? q{SELECT name FROM sqlite_master WHERE type = 'table' ORDER BY name} : 'SHOW TABLES' );

    # SQLite's client ends a value at its first zero byte.
    my %blobs = ( shortlink_summaries => 'HEX(summary), HEX(inbox)', shortlink_click_labels => 'HEX(labels)' );
    my $rows  = sub ($table) {
        return join q{ }, $store->sql("SELECT * FROM $table"), map { pack 'H*', $_ } $blobs{$table} ? split q{ }, $store->sql("SELECT $blobs{$table} FROM $table") : ();
    };
    return [ map {s/^shortlink_//r} grep { $rows->($_) =~ /$text/ } @tables ];
}

each_store sub ($store) {
    my $redis = Stack::Redis->start;
    my $one   = started_node( store => $store, workers => 1, redis => $redis->directive('timeout=10s'), http => 'shortlink_clicks log;' );
    my $two   = Stack::Nginx->start( store => $store, workers => 1, http => 'shortlink_clicks log; shortlink_copy on;' );
    await_copy( $two, 'ok' );
    my ( $admin, $ann, $bob ) = map { caller_with( $one, $_ ) } 'admin-secret', map { add_user( $one, $_ ) } qw(ann bob);
    my $visit = sub ($code) { sub ($) { ( "/$code", 'Referer: https://private.example/' ) } };
    my $in_redis = sub { join q{}, map { $redis->cli( GET => $_ ) } split /\n/, $redis->cli( KEYS => q{*} ) };
    my $in_copy  = sub { read_file( copy_file($two) ) };

    my $made = must( $ann->( POST => 'links', { url => 'https://private.example/1', title => 'private' }, headers => { 'idempotency-key' => 'one' } ) )->{code};
    must $ann->( POST => 'links', { code => 'first', url => 'https://private.example/2', external_id => 'private', campaign => 'private', tags => ['private'], expires_in => 9000 },
        headers => { 'idempotency-key' => 'two' } );
    must $ann->( PATCH => 'links/first', { code => 'alias', url => 'https://private.example/3' } );
    must $ann->( POST => 'links', { code => 'other', url => 'https://example.com/' } );
    spool( $one, 2, $visit->($_) ) for $made, 'alias';
    spool( $one, 1, '/other' );
    await_uploads($one);
    eventually sub { $in_redis->() =~ /private/ && $in_copy->() =~ /private/ }, 'the links are in Redis and in the copy';
    my $held = hold_uploads($two);
    spool( $two, 2, $visit->($_) ) for $made, 'alias';
    must $ann->( DELETE => "links/$made" );

    is $bob->( DELETE => 'links/alias?erase=true' )->{status}, 404, 'a stranger erases nothing';
    is $ann->( DELETE => 'links/alias?erase=true&free=true' )->{status}, 403, 'only an admin frees a code';
    is $admin->( DELETE => "links/alias?$_" )->{status}, 400, "$_ is refused" for qw(free=true erase=maybe earse=true);
    is must( $ann->( GET => 'links/alias' ) )->{clicks}, 2, 'and changes nothing';
    is_deeply [ map { $_->{status} // 'erased' } @{ must( $ann->( POST => 'batch/delete', { codes => [ $made, qw(alias none alias) ], erase => \1 } ) )->{results} } ],
        [qw(erased erased 404 erased)], 'a live link and a deleted one are erased';
    undef $held;
    await_uploads($two);
    fold_uploads( $one, $one->create->{code} );

    is_deeply tables_with( $store, 'private' ), [], 'the store has nothing of their content, nor of late clicks';
    is_deeply [ grep { $_ ne 'changes' } @{ tables_with( $store, "$made|alias" ) } ], ['links'], 'and their codes only as taken';
    is $store->sql("SELECT COUNT(*) FROM shortlink_$_"), 0, "nor an entry in $_" for qw(labels), 'idempotency WHERE LENGTH(code) > 0';
    is_deeply [ @{ must $ann->( GET => 'stats' ) }{qw(clicks referrers links)} ], [ 1, [], 1 ], 'they have left the totals';
    eventually sub { ( $in_redis->() . $in_copy->() ) !~ /private/ }, 'Redis and the copy';
    is_deeply [ map { $ann->( @{$_} )->{status} } [ GET => 'links/alias/history' ], [ POST => 'links/alias/undelete' ] ], [ 404, 404 ], 'there is no history, and no way back';
    is_deeply must( $ann->( GET => 'links?deleted=true' ) )->{links}, [], 'they are not among the deleted links';
    is_deeply [ map { [ @{$_}{qw(actor code changes)} ] } grep { $_->{type} eq 'link.erased' } @{ must( $admin->( GET => 'events' ) )->{events} } ],
        [ ( [ 'ann', undef, {} ] ) x 2 ], 'only who erased something is on record';

    my $take = sub ($code) { $bob->( POST => 'links', { code => $code, url => 'https://example.com/bob' } )->{status} };
    is_deeply [ $two->get('/alias')->{status}, $take->('alias') ], [ 410, 409 ], 'the code stays its owner\'s';
    $held = hold_uploads($two);
    spool( $two, 2, '/other' );
    is_deeply [ map { ctl( $one, @{$_}, qw(--erase --free) )->{status} } [qw(delete alias)], [qw(batch delete other)] ], [ 0, 0 ], 'until an admin frees it';
    eventually_is sub { join q{ }, map { $two->get("/$_")->{status} } qw(alias other) }, '404 404', 'then it is unknown on every node';
    is_deeply [ map { $take->($_) } qw(alias other) ], [ 201, 201 ], 'and anyone may take it';
    undef $held;
    await_uploads($two);
    is_deeply [ must( $bob->( GET => 'links/other' ) )->{clicks}, scalar @{ must( $bob->( GET => 'links/other/history' ) )->{events} } ], [ 0, 1 ], 'its next link inherits nothing';
    is $two->get('/other')->{location}, 'https://example.com/bob', 'and redirects';
};

each_store sub ($store) {
    my $node  = Stack::Nginx->start( store => $store, workers => 1, http => 'shortlink_clicks log;' );
    my $stats = sub {
        my $report = must $node->api( GET => 'stats?campaign=spring&from=2020-01-01&interval=month' );
        return [ $report->{clicks}, map {"$_->{code} $_->{clicks}"} @{ $report->{top_links} } ];
    };
    my $left  = sub ($code) { [ grep { $_ ne 'changes' } @{ tables_with( $store, $code ) } ] };
    $node->create( code => $_ ) for qw(busy-one busy-two calm);

    # Too many rows, and too many logged clicks, for one transaction. The number of rows depends on the dates.
    my $last = 1_790_000_000;
    for my $code (qw(busy-one busy-two)) {
        upload_clicks( $store, map { { code => $code, time => $last - 5400 * $_, campaign => 'spring' } } 1 .. 1500 );
        upload_clicks( $store, map { { code => $code, time => $last - 100 * $_, campaign => 'spring', channel => $_ % 9 } } 1 .. 1500 );
        fold_uploads( $node, 'calm' );
    }
    cmp_ok $store->sql(q{SELECT COUNT(*) FROM shortlink_summaries WHERE subject = 'busy-one'}), '>', 100, 'a busy link has many summaries';
    spool( $node, 5200, '/busy-two' );
    await_uploads($node);
    must $node->api( DELETE => 'links/busy-two' );
    $node->create( code => 'busy-two' );
    is_deeply $stats->(), [ 6000, 'busy-one 3000' ], 'its clicks stay in the totals when its code is used again';
    is_deeply [ grep { $_ ne 'events' } @{ $left->('busy-two') } ], ['links'], 'but nothing is left under the code';
    must $node->api( DELETE => 'links/busy-one?erase=true' );
    is_deeply $stats->(),          [3000],       'erasing takes them all out';
    is_deeply $left->('busy-one'), ['links'],    'of every level of the summaries';

    my $receiver = Stack::Receiver->start;
    my $hook     = $receiver->subscribe( $node, '/clicks', 'link.clicked' )->{id};
    $receiver->answer( '/clicks', status => 410 );
    $node->create( code => 'hush' );
    spool( $node, 2, sub ($number) { $number % 2 ? '/hush' : '/calm' } );
    await_uploads($node);
    eventually_is sub { must( $node->api( GET => "webhooks/$hook" ) )->{state} }, 'paused', 'counts wait for a webhook';
    must $node->api( PATCH => 'links/hush', { code => 'hushed' } );
    spool( $node, 1, '/hushed' );
    await_uploads($node);
    must $node->api( DELETE => 'links/hushed?erase=true' );
    $receiver->answer('/clicks');
    must $node->api( POST => "webhooks/$hook/retry" );
    eventually_is sub { must( $node->api( GET => "webhooks/$hook" ) )->{backlog} }, 0, 'and are sent';
    is_deeply [ map { $_->{data}{links} } $receiver->messages('/clicks') ], [ [ { code => 'calm', clicks => 1 } ] ], 'without those of an erased link, under any code';
};

each_store sub ($store) {
    my $node   = Stack::Nginx->start( store => $store, workers => 1, server => 'shortlink_domain shop https://shop.example/;' );
    my $create = sub ($space) {
        $node->api( POST => "links?namespace=$space", { url => "https://example.com/$space", generator => 'sequence', code_length => 5, tags => [qw(b a)] } );
    };
    my $keys = sub { $store->sql(q{SELECT COUNT(*) FROM shortlink_reuse WHERE code = 'a0000'}) };
    $create->($_) for qw(default shop);
    is $keys->(), 2, 'two domains each offer a link with the same code for reuse';
    must $node->api( DELETE => 'links/a0000?erase=true' );
    is $keys->(), 1, 'erasing one leaves no digest of its URL';
    is $create->('shop')->{json}{code}, 'a0000', 'and the other is still reused';
};

finish;
