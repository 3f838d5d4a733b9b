# Erased clicks stay erased, and those of a lost link go to nobody.
use v5.36;
use lib 't/lib';

use Stack           qw(each_store finish wait_until);
use Stack::Accounts qw(add_user);
use Stack::Clicks   qw(flood hold_uploads metric spool_files stats_at %AGENT);
use Stack::Ctl      qw(ctl);
use Test::More;

# More than an upload always looks up.
my $MANY = 150;

sub json_at ( $node, $path ) { return $node->api( GET => $path )->{json} }

sub spool ( $node, $clicks, $request ) {
    my $spooled = metric( $node, 'clicks_spooled_total' );
    flood( $node, $clicks, $request );
    wait_until( 'the spool', sub { metric( $node, 'clicks_spooled_total' ) == $spooled + $clicks } );
    return;
}

sub await_uploads (@nodes) { return wait_until( 'the uploads', sub { !grep { spool_files($_) } @nodes } ) }

each_store sub ($store) {
    my ( $one, $two ) = map { Stack::Nginx->start( store => $store, workers => 1, http => 'shortlink_clicks log;' ) } 1, 2;
    my %labels = ( campaign => 'spring', channel => 'sms', tags => ['sale'] );
    $one->create( code => 'tested', %labels, max_clicks => 1000 );
    $one->create( code => 'other',  %labels );
    $one->create( code => 'moved',  clicks => 40 );
    $one->api( POST => 'batch', { links => [ map { { url => 'https://example.com/', code => "n$_" } } 1 .. $MANY ] } );
    $one->get( '/tested', 'user-agent' => $AGENT{$_}, referer => 'https://office.example/' ) for qw(chrome iphone crawler);
    $one->get($_) for qw(/other /moved);
    stats_at( $one, 'stats', 5 );
    $one->api( PATCH => 'links/tested', { campaign => 'summer' } );

    is $one->api( DELETE => 'links/tested/stats', undef, key => add_user( $one, 'ann' ) )->{status}, 404, 'nobody erases another user\'s statistics';
    my $held = hold_uploads($two);
    spool( $two, $MANY + 5, sub ($number) { $number > $MANY ? '/tested' : "/n$number" } );
    is $one->api( DELETE => 'links/tested/stats' )->{status}, 204, 'statistics are erased';

    my ( $link, $stats ) = map { json_at( $one, "links/tested$_" ) } q{}, '/stats';
    is_deeply [ @{$link}{qw(clicks first_clicked_at last_clicked_at)}, @{$stats}{qw(clicks bot_clicks visitors referrers)} ], [ 0, undef, undef, 0, 0, 0, [] ],
        'the link has none left';
    is_deeply json_at( $one, 'links/tested/clicks' )->{clicks}, [], 'and no logged click';
    my $spring = json_at( $two, 'stats?campaign=spring' );
    is_deeply [ @{$spring}{qw(clicks bot_clicks referrers)}, map { $_->{code} } @{ $spring->{top_links} } ], [ 1, 0, [], 'other' ],
        'they have left the campaign that the link had at the time';
    is_deeply [ map { json_at( $one, "stats?$_" )->{clicks} } qw(tag=sale channel=sms owner=admin) ], [ 1, 1, 2 ], 'and its tag, channel and owner';

    spool( $two, 2, '/tested' );
    undef $held;
    await_uploads($two);
    is_deeply [ ( map { json_at( $one, $_ )->{clicks} } qw(links/tested stats?campaign=summer stats) ), scalar @{ json_at( $one, 'links/tested/clicks' )->{clicks} } ],
        [ 2, 2, $MANY + 4, 2 ], 'clicks that were on their way stay erased, and later ones count';
    is $store->sql(q{SELECT spent_clicks FROM shortlink_links WHERE code = 'tested'}), 9, 'what was spent of a limit stays spent';

    is ctl( $one, qw(stats moved --erase --from 2020-01-01) )->{status}, 2, 'shortlinkctl refuses to erase a period';
    is ctl( $one, qw(stats moved --erase) )->{status}, 0, 'but erases all';
    is json_at( $one, 'links/moved' )->{clicks}, 40, 'imported clicks stay';
};

subtest 'after a restore' => sub {
    my $store = Stack::MariaDB->start( lean => 1, patient => 1 );
    my $node  = Stack::Nginx->start( store => $store, workers => 1, http => 'shortlink_clicks log;' );
    $node->create( code => 'kept' );
    my $backup = $store->backup;
    $node->create( code => $_ ) for qw(early late);
    my $held = hold_uploads($node);
    spool( $node, 2, "/$_" ) for qw(kept early late);
    $store->sql($backup);
    wait_until( 'the node to notice', sub { $node->request( HEAD => '/early' )->{status} == 404 } );
    $node->create( code => 'early' );
    spool( $node, 1, '/early' );
    undef $held;
    await_uploads($node);
    $node->create( code => 'late' );
    is_deeply [ map { json_at( $node, "links/$_" )->{clicks} } qw(kept early late) ], [ 2, 1, 0 ], 'the clicks of a lost link never go to the next one with its code';
    is $store->sql('SELECT COUNT(*) FROM shortlink_click_log'), 3, 'nor do its rows of the click log';
};

finish;
