# shortlink_purge idle= deletes no link that is in use, even where its visits count as no clicks.
use v5.36;
use lib 't/lib';

use Stack qw(each_store eventually_is finish wait_until);
use Stack::Clicks qw(fold_uploads);
use Test::More;

each_store sub ($store) {
    my $live     = sub { join q{ }, split /\n/, $store->sql('SELECT code FROM shortlink_links WHERE state = 0 ORDER BY code') };
    my $edge     = Stack::Nginx->start( store => $store, workers => 1, http => 'shortlink_clicks off;' );
    my $last_use = sub ($code) { fold_uploads( $edge, 'ended' ); $store->sql("SELECT used_at FROM shortlink_link_stats WHERE code = '$code'") };

    # Keeps them recent, however slow the machine is.
    my $hold_uses = sub (@codes) { $store->sql( 'UPDATE shortlink_link_stats SET used_at = used_at + 300 WHERE code IN (' . join( q{,}, map {"'$_'"} @codes ) . ')' ) };

    $edge->create( code => $_ ) for qw(crawled headed idle probe uncounted);
    $edge->create( code => 'locked', password => 'a password' );
    $edge->create( code => 'ended', expires_at => '2020-01-01', expired_url => 'https://example.com/over' );
    $store->sql('UPDATE shortlink_links SET updated_at = updated_at - 86400, created_us = created_us - 86400000000');
    wait_until( 'a note that some link was visited', sub { $edge->get('/probe'); $last_use->(q{}) } );
    $hold_uses->(q{});

    my $centre = Stack::Nginx->start( store => $store, workers => 1, http => 'shortlink_purge idle=20s;' );
    wait_until( 'the edge to note each link', sub { $edge->get('/uncounted'); $last_use->('uncounted') } );
    $centre->get( '/crawled', 'user-agent' => 'Googlebot/2.1 (+http://www.google.com/bot.html)' );
    $centre->request( HEAD => '/headed' );
    $centre->get('/locked');
    wait_until( "the visit of $_", sub { $last_use->($_) } ) for qw(crawled headed locked);
    $hold_uses->(qw(crawled headed locked uncounted));
    is $store->sql('SELECT SUM(clicks) FROM shortlink_link_stats'), 0, 'none of these visits is a click';

    $centre->create( code => 'brief', expires_in => 5 );
    $store->sql(q{UPDATE shortlink_links SET updated_at = updated_at + 300 WHERE code = 'brief'});
    wait_until( 'the purge to be due', sub { $centre->get('/brief')->{status} == 410 } );
    like $live->(), qr/\bidle\b/, 'no link goes while it may have had a visit from before the visits were noted';

    $store->sql(q{UPDATE shortlink_link_stats SET used_at = used_at - 86400 WHERE code IN ('', 'probe')});
    eventually_is $live, 'brief crawled ended headed locked uncounted', 'then only the idle links go';
};

finish;
