# Every change is on record: who, when, from what to what, and never a secret.
use v5.36;
use lib 't/lib';

use JSON::PP;
use List::Util      qw(uniq);
use Stack           qw(each_store eventually_is finish);
use Stack::Accounts qw(add_user must);
use Stack::Ctl      qw(ctl ctl_json);
use Stack::History  qw(all_pages caller_with);
use Test::More;

my ( $OLD, $NEW ) = map {"https://example.com/$_"} qw(old new);

sub summary ($events) { return [ map { "$_->{type} " . ( $_->{actor} // q{-} ) } @{$events} ] }

each_store sub ($store) {
    my $node = Stack::Nginx->start( store => $store, workers => 1, server => 'location /rest/ { shortlink_api shlink; }' );
    my ( $admin, $ann, $bob ) = map { caller_with( $node, $_ ) } 'admin-secret', map { add_user( $node, $_ ) } qw(ann bob);
    my $history = sub ($code) { all_pages( $admin, "links/$code/history?limit=2", 'events' ) };

    my $made = must $ann->( POST => 'links', { code => 'sale', url => $OLD, tags => ['a'] } );
    is $store->sql(q{SELECT COUNT(*) FROM shortlink_events WHERE type LIKE 'link%'}), 0, 'a create writes no event';
    must $ann->( PATCH => 'links/sale', { url => $NEW, tags => undef, expires_at => '2040-01-01T00:00:00Z', rules => [ { if => { device => 'ios' }, url => $OLD } ] } );
    must $admin->( PATCH => 'links/sale', { password => $_ } ) for 'hush one', 'hush two';
    must $ann->( PATCH => 'links/sale', { url => $NEW } );
    is $ann->( PATCH => 'links/sale', { title => 'Lost', url => 'nonsense' } )->{status}, 400, 'an edit is refused';

    my $events = $history->('sale');
    is_deeply summary($events), [ 'link.updated admin', 'link.updated admin', 'link.updated ann', 'link.created ann' ], 'the history has what changed something, newest first';
    is_deeply [ map { $_->{changes}{url} } @{$events}[ 2, 3 ] ], [ { from => $OLD, to => $NEW }, { from => undef, to => $OLD } ], 'from what to what, back to the create';
    is $events->[3]{time}, $made->{created_at}, 'with its time';
    is_deeply $events->[0]{changes}, { has_password => { from => JSON::PP::true, to => JSON::PP::true } }, 'a new password shows as just that';
    unlike $store->sql('SELECT changes FROM shortlink_events'), qr/hush|argon/, 'neither it nor its hash is stored there';
    is $bob->( GET => 'links/sale/history' )->{status}, 404, 'a stranger sees no history';

    my $changes = $events->[2]{changes};
    my $undone  = must $ann->( PATCH => 'links/sale', { password => undef, map { $_ => $changes->{$_}{from} } keys %{$changes} } );
    is_deeply [ @{$undone}{ keys %{$changes} } ], [ @{$made}{ keys %{$changes} } ], 'the old values undo an edit';

    my $csv = sub ($title) { must $admin->( POST => 'import?overwrite=true', "code,url,owner,title\nway,$OLD,ann,$title\n", headers => { 'content-type' => 'text/csv' } ) };
    $csv->($_) for qw(First Second);
    must $node->request( PATCH => '/rest/v3/short-urls/way', body => { title => 'Third' }, headers => { 'x-api-key' => 'admin-secret' } );
    must $ann->( POST => 'batch/edit', { codes => ['way'], set => { title => 'Fourth' } } );
    must $ann->( POST => 'batch/delete', { codes => ['way'] } );
    is_deeply [ map { [ @{$_}{qw(type actor)}, $_->{changes}{title}{to} ] } reverse @{ $history->('way') } ],
        [ [qw(link.created admin First)], [qw(link.updated admin Second)], [qw(link.updated admin Third)], [qw(link.updated ann Fourth)], [ 'link.deleted', 'ann', undef ] ],
        'imports, the dialect and batches are on record too, under the name of who did it';

    must $admin->( POST => 'batch', { links => [ map { { url => $OLD, code => "n$_", created_at => '2020-01-01T00:00:00Z' } } 1 .. 5 ] } );
    my $block = must $admin->( POST => 'blocks', { domain => 'bad.example', reason => 'spam' } );
    must $admin->( DELETE => "blocks/$block->{id}" );
    my $all = all_pages( $admin, 'events?limit=1000', 'events' );
    is_deeply all_pages( $admin, "events?limit=$_", 'events' ), $all, "pages of $_ miss no event" for 1, 3;
    is scalar( uniq map { $_->{id} } @{$all} ), scalar @{$all}, 'and each has an id of its own';
    is_deeply [ map { [ @{$_}{qw(type actor subject)} ] } @{$all}[ 0, 1 ] ], [ map { [ "block.$_", 'admin', $block->{id} ] } qw(deleted created) ], 'blocks are among them';
    for my $code (qw(sale way n3)) {
        is_deeply [ grep { ( $_->{code} // q{} ) eq $code } @{$all} ], $history->($code), "and the whole history of $code";
    }
    is $ann->( GET => 'events' )->{status}, 403, 'they are for admins';
    is $admin->( GET => 'events?cursor=1-2' )->{json}{field}, 'cursor', 'a wrong cursor is named';
    like ctl( $node, qw(history sale) )->{out}, qr/link[.]created +ann/, 'shortlinkctl shows a history';
    is_deeply ctl_json( $node, qw(events --all) )->{events}, $all, 'and all events';

    $node->create( code => 'brief', expires_at => '2020-01-01T00:00:00Z' );
    $node->reload( http => 'shortlink_purge expired=1s;' );
    eventually_is sub { summary( $history->('brief') )->[0] }, 'link.deleted -', 'a purge is on record, by nobody';

    $node->reload( http => 'shortlink_purge history=1s;' );
    eventually_is sub { scalar @{ must( $admin->( GET => 'events' ) )->{events} } }, 0, 'shortlink_purge history= forgets old events';
    eventually_is sub { $store->sql('SELECT COUNT(*) FROM shortlink_deleted_links') }, 0, 'and deleted links';
    is $admin->( POST => 'links/way/undelete' )->{status}, 404, 'which cannot come back then';
    is_deeply [ map { $node->get("/$_")->{status} } qw(sale way) ], [ 302, 410 ], 'but no link, and no used code';
};

finish;
