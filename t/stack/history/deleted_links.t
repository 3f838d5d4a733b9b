# A deleted link comes back whole, its code stays its owner's, and what an admin took down stays down.
use v5.36;
use lib 't/lib';

use File::Copy      qw(copy);
use Stack           qw(each_store eventually_is finish project_root read_file);
use Stack::Accounts qw(add_user must);
use Stack::Clicks   qw(hold_uploads stats_at);
use Stack::Ctl      qw(ctl ctl_json);
use Stack::History  qw(all_pages await_uploads caller_with spool);
use Test::More;

my $URL = 'https://example.com/';

sub import_rows ( $call, $rows ) {
    return must $call->( POST => 'import?overwrite=true', "code,url,enabled\n$rows\n", headers => { 'content-type' => 'text/csv' } );
}

sub comes_back ( $one, $two, $ann, $bob ) {
    must $ann->( POST => 'links', { code => 'safe', url => $URL, tags => ['x'], password => 'open sesame', max_clicks => 2, external_id => 'r1' } );
    my $open = sub { $one->request( POST => '/safe', body => 'password=open+sesame', headers => { 'content-type' => 'application/x-www-form-urlencoded' } )->{status} };
    $open->();
    stats_at( $one, 'links/safe/stats', 1 );
    my $before = must $ann->( GET => 'links/safe' );
    is $ann->( POST => 'links/safe/undelete' )->{status}, 409, 'a live link is not undeleted';
    must $ann->( POST => 'links', { code => "d$_", url => $URL } ) for 1, 2;
    must $ann->( DELETE => "links/$_" ) for qw(d2 safe d1);
    eventually_is sub { $two->request( HEAD => '/safe' )->{status} }, 410, 'a deleted link is gone';

    my $deleted = sub ( $call, $query = q{} ) { [ map { $_->{code} } @{ all_pages( $call, "links?deleted=true&limit=1$query", 'links' ) } ] };
    is_deeply [ $deleted->($ann), $deleted->( $ann, '&tag=x' ), $deleted->($bob) ], [ [qw(d1 safe d2)], ['safe'], [] ], 'its owner finds it, the latest deletion first';
    my $listed = ctl_json( $one, qw(list --deleted --tag x) )->{links}[0];
    is_deeply [ @{$listed}{qw(url state clicks)}, map { 0 + $_ } @{$listed}{qw(restorable taken_down)} ], [ $URL, 'deleted', 1, 1, 0 ], 'as it was';
    is $bob->( POST => 'links/safe/undelete' )->{status}, 404, 'a stranger cannot undelete it';
    is_deeply must( $ann->( POST => 'links/safe/undelete' ) ), $before, 'its owner gets it back whole';
    eventually_is sub { $two->get('/safe')->{status} }, 401, 'it asks for its password on every node';
    is_deeply [ $open->(), $open->() ], [ 302, 410 ], 'which fits, for the clicks that were left';
    is_deeply [ map { $_->{code} } map { @{ must( $ann->( GET => "links?$_" ) )->{links} } } qw(tag=x external_id=r1) ], [qw(safe safe)], 'it is found again';
    is must( $ann->( GET => 'stats' ) )->{links}, 1, 'and counted';
    is ctl( $one, qw(undelete d1) )->{status}, 0, 'shortlinkctl undeletes';
    return;
}

sub code_is_used_again ( $one, $two, $admin, $ann, $bob ) {
    my @create = ( POST => 'links', { code => 'again', url => "${URL}first", campaign => 'first' }, headers => { 'idempotency-key' => 'one' } );
    must $ann->(@create);
    spool( $two, 3, '/again' );
    await_uploads($two);
    my $held = hold_uploads($two);
    spool( $two, 2, '/again' );
    must $ann->( DELETE => 'links/again' );
    eventually_is sub { $two->request( HEAD => '/again' )->{status} }, 410, 'the deletion is cached';
    is_deeply [ map { $_->( POST => 'links', { code => 'again', url => $URL } )->{status} } $bob, $admin ], [ 409, 409 ], 'nobody else gets its code';
    is import_rows( $ann, "again,$URL,true" )->{refused}, 1, 'nor does an import replace it';
    is $ann->( POST => 'links', { code => 'again', url => "${URL}second" } )->{status}, 201, 'its owner does';
    eventually_is sub { $two->request( HEAD => '/again' )->{location} }, "${URL}second", 'on every node';
    undef $held;
    spool( $two, 1, '/again' );
    await_uploads($two);
    is_deeply [ map { must( $ann->( GET => "links/again$_" ) )->{clicks} } q{}, '/stats' ], [ 1, 1 ], 'the new link inherits no click, not even a late one';
    is scalar @{ must( $ann->( GET => 'links/again/clicks' ) )->{clicks} }, 1, 'no logged click';
    is_deeply [ map { $_->{type} } @{ must( $ann->( GET => 'links/again/history' ) )->{events} } ], ['link.created'], 'and no history';
    is_deeply [ @{ must $ann->( GET => 'stats?campaign=first' ) }{qw(clicks top_links)} ], [ 3, [] ], 'the old clicks stay in their campaign, under no code';
    is $ann->(@create)->{status}, 410, 'and the old link\'s request is not answered with the new one';
    return;
}

sub stays_down ( $admin, $ann ) {
    my $status = sub ( $method, $path, $body = undef ) { $ann->( $method, $path, $body )->{status} };
    must $ann->( POST => 'links', { code => $_, url => $URL } ) for qw(bad off spare);
    must $admin->( DELETE => 'links/bad' );
    my $is_kept_down = sub ($code) {
        is_deeply [ $status->( POST => 'links', { code => $code, url => $URL } ), $status->( PATCH => 'links/spare', { code => $code } ), import_rows( $ann, "$code,$URL,true" )->{refused} ],
            [ 409, 409, 1 ], "no create, rename or import brings $code back";
    };
    is $status->( POST => 'links/bad/undelete' ), 403, 'what an admin deleted, its owner cannot undelete';
    $is_kept_down->('bad');
    must $ann->( DELETE => 'links/bad?erase=true' );
    $is_kept_down->('bad');
    is $admin->( POST => 'links', { code => 'bad', url => $URL, owner => 'ann' } )->{status}, 201, 'an admin can';

    must $ann->( PATCH => 'links/off', { enabled => \0 } );
    ok must( $admin->( PATCH => 'links/off', { enabled => \0 } ) )->{taken_down}, 'an admin takes down a link that its owner had disabled';
    is $status->( PATCH => 'links/off', { enabled => $_ } ), 403, 'its owner cannot enable it' for \1, undef;
    is import_rows( $ann, "off,$URL,true" )->{refused}, 1, 'nor by an import';
    ok must( $ann->( PATCH => 'links/off', { title => 'Mended', code => 'off2' } ) )->{taken_down}, 'an edit and a rename leave it down';
    $is_kept_down->('off');
    must $ann->( DELETE => 'links/off2' );
    $is_kept_down->('off2');
    must $admin->( POST => 'links/off2/undelete' );
    ok !must( $admin->( PATCH => 'links/off2', { enabled => \1 } ) )->{taken_down}, 'an admin brings it back';
    is_deeply [ map { $status->( PATCH => 'links/off2', { enabled => $_ } ) } \0, \1 ], [ 200, 200 ], 'and then it is its owner\'s to switch';
    return;
}

each_store sub ($store) {
    my ( $one, $two ) = map { Stack::Nginx->start( store => $store, workers => 1, http => 'shortlink_clicks log;' ) } 1, 2;
    my ( $admin, $ann, $bob ) = map { caller_with( $one, $_ ) } 'admin-secret', map { add_user( $one, $_ ) } qw(ann bob);
    comes_back( $one, $two, $ann, $bob );
    code_is_used_again( $one, $two, $admin, $ann, $bob );
    stays_down( $admin, $ann );

    must $admin->( PATCH => 'links/off2', { enabled => \0 } );
    must $admin->( DELETE => 'links/bad' );
    my $next = Stack::Nginx->start( store => Stack::SQLite->start, workers => 1 );
    my $moved = caller_with( $next, add_user( $next, 'ann' ) );
    must $next->api( POST => 'import', ctl( $one, qw(export --format jsonl) )->{out}, headers => { 'content-type' => 'application/x-ndjson' } );
    is_deeply [ $moved->( PATCH => 'links/off2', { enabled => \1 } )->{status}, map { $moved->( POST => 'links', { code => $_, url => $URL } )->{status} } qw(bad d2) ],
        [ 403, 409, 201 ], 'an export tells another store what was taken down';
};

subtest 'as 2.0.0 keeps a deleted link' => sub {
    my $store = Stack::SQLite->start;
    my $node  = Stack::Nginx->start( store => $store, workers => 1 );
    $node->create;
    $store->sql( read_file( project_root() . '/t/data/formats/2.0.0/deleted_link.sql' ) );
    my $made = must( $node->api( GET => 'links/kept/history' ) )->{events}[-1];
    is_deeply [ $made->{actor}, $made->{changes}{url}{to} ], [ 'ann', 'https://example.com/old' ], 'its history is read';
    is_deeply [ @{ must $node->api( POST => 'links/kept/undelete' ) }{qw(title max_clicks)} ], [ 'Sale', 5 ], 'it is undeleted';
    is $node->get('/kept?a=1')->{location}, 'https://example.com/new?a=1', 'and redirects';
};

each_store sub ($store) {
    my $folder = project_root() . '/t/data/formats/1.0.0';
    $store->name eq 'SQLite' ? copy( "$folder/sqlite.db", $store->path ) : $store->sql( read_file("$folder/mariadb.sql") . 'DO 0' );
    my $node = Stack::Nginx->start( store => $store, workers => 1, http => 'shortlink_purge expired=off click_log=off;' );
    my ($listed) = grep { $_->{code} eq 'deleted' } @{ must( $node->api( GET => 'links?deleted=true' ) )->{links} };
    is_deeply [ 0 + $listed->{restorable}, @{$listed}{qw(url created_at)} ], [ 0, undef, undef ], 'a link that 1.0.0 deleted is listed without content';
    my $reply = $node->api( POST => 'links/deleted/undelete' );
    is_deeply [ $reply->{status}, $reply->{json}{reason}, $node->get('/deleted')->{status} ], [ 410, 'nothing_kept', 410 ], 'and says so rather than come back';

    my %stats = map { $_ => must $node->api( GET => "$_?from=2020-01-01&to=2030-01-01&interval=month" ) } 'stats', 'links/counted/stats';
    must $node->api( PATCH => 'links/counted', { code => 'recounted' } );
    is must( $node->api( GET => 'links/recounted/stats?from=2020-01-01&to=2030-01-01&interval=month' ) )->{clicks}, $stats{'links/counted/stats'}{clicks}, 'the clicks that 1.0.0 counted follow a rename';
    my $top = sub ( $report, $code ) { map { $_->{clicks} } grep { $_->{code} eq $code } @{ $report->{top_links} } };
    is_deeply [ $top->( must( $node->api( GET => 'stats?from=2020-01-01&to=2030-01-01&interval=month' ) ), 'recounted' ) ], [ ( $top->( $stats{stats}, 'counted' ), 'none' )[0] ], 'among the top links too';
};

finish;
