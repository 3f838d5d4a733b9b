# A renamed link takes all that it has along, and its old code counts as deleted.
use v5.36;
use lib 't/lib';

use Stack           qw(each_store eventually_is finish);
use Stack::Accounts qw(add_user must);
use Stack::Clicks   qw(fold_uploads hold_uploads);
use Stack::Ctl      qw(ctl);
use Stack::History  qw(await_uploads caller_with spool);
use Stack::Uploads  qw(upload_clicks);
use Test::More;

my $URL = 'https://example.com/';

# More than an upload always looks up, and more than a rename moves of the click log in its own commit.
my ( $MANY_LINKS, $MANY_CLICKS ) = ( 150, 5200 );

each_store sub ($store) {
    my $one = Stack::Nginx->start( store => $store, workers => 1, http => 'shortlink_clicks log;',
        server => 'location /rest/ { shortlink_api shlink; } location /any/ { shortlink_api; shortlink_ignore_case on; }' );
    my $two = Stack::Nginx->start( store => $store, workers => 1, http => 'shortlink_clicks log; shortlink_bloom links=1000;' );
    my ( $admin, $bob ) = map { caller_with( $one, $_ ) } 'admin-secret', add_user( $one, 'bob' );
    my $get    = sub ($path) { must $admin->( GET => $path ) };
    my $rename = sub ( $from, $to ) { $admin->( PATCH => "links/$from", { code => $to } ) };
    my $top    = sub ($query) { [ map {"$_->{code} $_->{clicks}"} ( $get->("stats?$query")->{top_links}[0] ) ] };

    my @create = ( POST => 'links', { code => 'sael', url => $URL, campaign => 'spring', tags => ['x'], external_id => 'r1', clicks => 7 }, headers => { 'idempotency-key' => 'one' } );
    must $admin->(@create);
    must $admin->( PATCH => 'links/sael', { title => 'Sale' } );
    must $admin->( POST => 'batch', { links => [ map { { url => $URL, code => "n$_" } } 0 .. $MANY_LINKS ] } );
    must $bob->( POST => 'links', { code => $_, url => $URL } ) for qw(bobs gone);
    must $bob->( DELETE => 'links/gone' );
    upload_clicks( $store, map { { code => 'sael', time => time - 1800 * $_, campaign => 'spring' } } 1 .. 600 );
    fold_uploads( $one, 'n0' );
    spool( $two, $MANY_CLICKS, '/sael' );
    await_uploads($two);

    my $before = $get->('links/sael');
    my $stats  = $get->('links/sael/stats');
    is_deeply $rename->( sael => 'sael' )->{json}, $before, 'the same code changes nothing';
    is_deeply [ map { $rename->( sael => $_ )->{status} } qw(bobs gone), 'a b', q{}, undef ], [ 409, 409, 400, 400, 400 ], 'a code that is taken or wrong is refused';
    is $admin->( PATCH => 'links/sael', { code => 'sale', url => 'nonsense' } )->{status}, 400, 'as is a rename with a wrong edit';
    is $admin->( PATCH => 'links/sael', { code => 'sale', url => $one->url('/sale') } )->{status}, 400, 'or into a cycle';
    is $admin->( POST => 'batch/edit', { codes => [qw(n1 n2)], set => { code => 'both' } } )->{status}, 400, 'or of a whole batch';

    my $held = hold_uploads($two);
    spool( $two, $MANY_LINKS + 5, sub ($number) { $number > $MANY_LINKS ? '/sael' : "/n$number" } );
    my $after = must $rename->( sael => 'slae' );
    is_deeply [ @{$after}{qw(code clicks created_at external_id)} ], [ 'slae', @{$before}{qw(clicks created_at external_id)} ], 'a link is renamed';
    is_deeply +{ %{ $get->("links/slae/stats?from=$stats->{from}&to=$stats->{to}") }, code => 0 }, +{ %{$stats}, code => 0 }, 'with its statistics';
    is ctl( $one, qw(rename slae sale) )->{status}, 0, 'and again, by shortlinkctl';
    eventually_is sub { join q{ }, map { $two->request( HEAD => "/$_" )->{status} } qw(sael slae sale) }, '410 410 302', 'only the new code redirects, on every node';
    $one->create( code => 'sael' );
    undef $held;
    await_uploads($two);

    my $clicks = 600 + $MANY_CLICKS + 5;
    is_deeply [ map { $get->("links/$_")->{clicks} } qw(sale sael) ], [ $clicks + 7, 0 ], 'clicks on their way follow it, past the next link with its old code';
    is $store->sql(q{SELECT code, COUNT(*) FROM shortlink_click_log WHERE code LIKE 's%' GROUP BY code}), "sale\t" . ( $MANY_CLICKS + 5 ), 'so does the whole click log';
    is_deeply [ map { $top->($_) } q{}, 'campaign=spring' ], [ ( ["sale $clicks"] ) x 2 ], 'and its place among the top links';
    is_deeply [ @{ $get->('stats') }{qw(clicks links)} ], [ $clicks + $MANY_LINKS, $MANY_LINKS + 4 ], 'no click and no link counts twice';
    is $store->sql('SELECT code FROM shortlink_ranks'), 'sale', 'it keeps its rank';
    is_deeply [ map { $_->{code} } map { @{ $get->("links?$_")->{links} } } qw(tag=x external_id=r1 q=Sale) ], [ ('sale') x 3 ], 'and is found by its labels';
    is $admin->(@create)->{json}{code}, 'sale', 'and by the request that made it';
    is_deeply [ map { $_->{changes}{code} } @{ $get->('links/sale/history')->{events} } ],
        [ { from => 'slae', to => 'sale' }, { from => 'sael', to => 'slae' }, undef, { from => undef, to => 'sael' } ], 'its history goes back to its first code';
    is $admin->( POST => 'links/slae/undelete' )->{status}, 404, 'the old code has nothing to undelete';

    my $shlink = sub ( $method, $path, $body = undef ) { $one->request( $method => "/rest/v3/short-urls/$path", body => $body, headers => { 'x-api-key' => 'admin-secret' } ) };
    is must( $shlink->( PATCH => 'sale', { customSlug => 'slae' } ) )->{shortCode}, 'slae', 'Shlink\'s customSlug renames, also back to an old code';
    like $shlink->( PATCH => 'slae', { customSlug => 'bobs' } )->{json}{type}, qr/non-unique-slug/, 'and is refused in its words';
    is_deeply must( $shlink->( DELETE => 'slae/visits' ) ), { deletedVisits => $clicks }, 'its visits are deleted';
    is_deeply [ $get->('links/slae')->{clicks}, $get->('stats')->{clicks} ], [ 7, $MANY_LINKS ], 'from the totals too';

    must $admin->( POST => 'teams', { name => 'crew' } );
    must $admin->( PUT => 'teams/crew/members/bob', { role => 'editor' } );
    must $bob->( POST => 'links', { code => 'crews', url => $URL, owner => 'crew' } );
    must $bob->( DELETE => 'links/crews' );
    is $bob->( PATCH => 'links/bobs', { code => 'crews', owner => 'crew' } )->{status}, 409, 'a hand-over is no way to another\'s deleted code';
    upload_clicks( $store, { code => 'linkless', time => time } );
    is must( $rename->( n1 => 'linkless' ) )->{code} . $get->('links/linkless')->{clicks}, 'linkless1', 'clicks that a code had without a link are not inherited';

    my $any_case = sub ($code) { $one->request( PATCH => '/any/v1/links/SLAE', body => { code => $code }, headers => { authorization => 'Bearer admin-secret' } ) };
    is_deeply [ $any_case->('Slae')->{json}{code}, $any_case->('BOBS')->{status} ], [ 'slae', 409 ], 'where case is ignored, all spellings are one code';

    $store->sql(q{UPDATE shortlink_renames SET renamed_us = 1 WHERE code = 'n1'});
    $one->reload( http => 'shortlink_purge history=1s;' );
    eventually_is sub { $store->sql(q{SELECT COUNT(*) FROM shortlink_renames WHERE code = 'n1'}) }, 0, 'shortlink_purge history= forgets an old rename';
    is $store->sql(q{SELECT new_code FROM shortlink_renames WHERE code = 'sael'}), 'slae', 'but not one that late clicks may need';
};

finish;
