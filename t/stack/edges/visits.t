# All that a visitor can do, on an edge: with a copy of the links, and without.
use v5.36;
use lib 't/lib';

use Edges           qw(must_sync start_centre start_edge);
use Fleet           qw(destination url_for);
use Stack           qw(each_store eventually_is finish in_parallel read_file tally wait_until);
use Stack::Accounts qw(add_key add_user link_of must statuses);
use Stack::Clicks   qw(hold_uploads spool_files spool_folder stats_at %AGENT);
use Test::More;

sub enter ( $node, $path, $password, %headers ) {
    my $reply = $node->request( POST => $path, body => "password=$password", headers => { 'content-type' => 'application/x-www-form-urlencoded', %headers } );
    return $reply->{location} // $reply->{status};
}

sub check_changes ( $centre, $edge ) {
    is_deeply tally( map { destination( $edge, $centre->create( url => url_for('new'), reuse => \0 )->{code} ) } 1 .. 20 ), { new => 20 },
        'a new link never gives 404';
    $centre->create( code => 'sale', url => url_for('old') );
    is destination( $edge, 'sale' ), 'old', 'a link is followed';
    must $centre->api( PATCH => 'links/sale', { url => url_for('edited') } );
    eventually_is sub { destination( $edge, 'sale' ) }, 'edited', 'an edit arrives by itself';
    is $edge->get('/any-case/SALE')->{location}, url_for('edited'), 'a code is found in any case, where the location says so';

    for my $block ( { domain => 'example.com' }, { ip => '127.0.0.9' } ) {
        my $id    = must( $centre->api( POST => 'blocks', $block ) )->{id};
        my $visit = sub { tally( map { $edge->request( GET => '/sale', from => '127.0.0.9' )->{status} } 1 .. 8 ) };
        must_sync($centre);
        is_deeply $visit->(), { 403 => 8 }, "after a sync, all workers enforce the block of @{[ %{$block} ]}";
        must $centre->api( DELETE => "blocks/$id" );
        must_sync($centre);
        is_deeply $visit->(), { 302 => 8 }, 'and know that it is lifted';
    }
    must $centre->api( DELETE => 'links/sale' );
    must_sync($centre);
    is statuses( $edge, '/sale' ), 410, 'a link that was taken down is gone';
    return;
}

sub check_rules ( $centre, $edge ) {
    $centre->create( code => 'app', url => url_for('web'), rules => [ { if => { device => 'ios' }, url => url_for('ios') } ] );
    is_deeply [ map { $edge->get( '/app', 'user-agent' => $_ )->{location} } @AGENT{qw(iphone chrome)} ], [ map { url_for($_) } qw(ios web) ], 'rules apply';
    $centre->create( code => 'ab', rules => [ { split => [ map { { weight => 1, url => url_for($_) } } qw(a b) ] } ] );
    my $lots = sub ($node) { [ map { $node->get( '/ab', 'user-agent' => "browser $_" )->{location} } 1 .. 20 ] };
    is_deeply $lots->($edge), $lots->($centre), 'a split sends each visitor where the centre would';
    $centre->create( code => 'ended', expires_at => '2020-01-01' );
    $centre->create( code => 'moved', expires_at => '2020-01-01', expired_url => url_for('later') );
    is_deeply [ map { destination( $edge, $_ ) } qw(ended moved) ], [ 410, 'later' ], 'links expire';
    return;
}

sub check_protection ( $centre, $edge ) {
    my ( $ann, $bob ) = map { add_user( $centre, $_ ) } qw(ann bob);
    my $hidden  = url_for('hidden');
    my $locked  = link_of( $centre, $ann, url => $hidden, password => 'open-sesame' );
    my $private = link_of( $centre, $ann, url => $hidden, viewers  => ['ann'] );
    my $both    = link_of( $centre, $ann, url => $hidden, viewers  => ['ann'], password => 'open-sesame', max_clicks => 1 );
    is_deeply [ $edge->get($locked)->{status}, map { enter( $edge, $locked, $_ ) } qw(wrong open-sesame) ], [ 401, 401, $hidden ],
        'a password is asked for and checked';
    is_deeply [ map { $edge->get( $private, 'x-api-key' => $_ )->{location} // 'none' } q{}, 'wrong', $bob, $ann ], [ ('none') x 3, $hidden ],
        'a private link opens only for its viewer';
    is_deeply [ map { enter( $edge, $both, 'open-sesame', 'x-api-key' => $_ ) } $bob, $ann, $ann ], [ 401, $hidden, 410 ],
        'viewers, a password and a click limit work together';
    is_deeply [ map { $edge->get( $private, 'x-viewer' => $_ )->{location} // 'none' } qw(bob ann) ], [ 'none', $hidden ],
        'an edge that is trusted to may name its viewers';

    my $ruled = link_of( $centre, $ann, password => 'open-sesame', rules => [ { split => [ { weight => 1, url => $hidden } ] } ] );
    my $held  = hold_uploads($edge);
    is enter( $edge, $ruled, 'open-sesame', 'user-agent' => $AGENT{chrome} ), $hidden, 'rules apply behind a password';
    wait_until( 'the click in the spool', sub { grep { index( read_file($_), substr $ruled, 1 ) >= 0 } spool_files($edge) } );
    is_deeply [ grep { -f && index( eval { read_file($_) } // q{}, $hidden ) >= 0 } map { glob spool_folder($edge) . $_ } '/*', '/*/*' ], [],
        q{and no protected destination reaches the edge's disk};
    undef $held;
    my $destinations = sub { join q{ }, map { @{$_}{qw(value clicks)} } @{ $centre->api( GET => "links$ruled/stats" )->{json}{destinations} } };
    eventually_is $destinations, "$hidden 1", 'yet the statistics name it';

    my $metered = link_of( $centre, add_key( $centre, 'bob', quota => { redirects => 3 } )->{key} );
    $centre->get($metered) for 1 .. 3;
    eventually_is sub { $edge->request( HEAD => $metered )->{status} }, 429, 'a quota that was used up elsewhere holds on the edge';
    return;
}

sub check_counts ( $centre, $edge ) {
    $centre->create( code => 'few', max_clicks => 5 );
    my $visit = sub ($number) { map { ( $centre, $edge )[ $number % 2 ]->get( '/few', 'user-agent' => $AGENT{chrome} )->{status} } 1 .. 4 };
    is_deeply tally( in_parallel( 4, $visit ) ), { 302 => 5, 410 => 11 }, 'a click limit holds across nodes';

    $centre->create( code => 'counted' );
    $edge->get( '/counted', 'user-agent' => $AGENT{chrome} ) for 1 .. 7;
    eventually_is sub { $centre->api( GET => 'links/counted' )->{json}{clicks} }, 7, 'clicks reach the centre';
    $centre->get( '/counted', 'user-agent' => $AGENT{chrome} );
    is stats_at( $centre, 'links/counted/stats', 8 )->{visitors}, 1, 'and a visitor is the same one there';
    return;
}

each_store sub ($store) {
    my $copy   = $store->name eq 'SQLite' ? 'on' : 'off';
    my $centre = start_centre( store => $store, serve => 'trust_viewers=on' );
    my $edge   = start_edge( to => [$centre], http => "shortlink_copy $copy; shortlink_viewer \$http_x_viewer;",
        server => 'location /any-case/ { shortlink; shortlink_ignore_case on; }' );
    $_->( $centre, $edge ) for \&check_changes, \&check_rules, \&check_protection, \&check_counts;
    unlike $edge->error_log, qr/\[(?:error|warn)\]/, 'the edge has had no trouble';
    $edge->stop;
};

finish;
