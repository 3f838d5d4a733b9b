# What the centre gives to whoever holds an edge's key, and what it takes from them.
use v5.36;
use lib 't/lib';

use Edges           qw(listed_node start_centre sync $EDGE_KEY);
use Edges::Wire     qw(admit_message call list message number poll_message raw_call read_poll_reply text);
use Fleet           qw(edit_link make_link);
use List::Util      qw(first none);
use Stack           qw(finish is_problem project_root read_file tally wait_until);
use Stack::Accounts qw(add_user must $CHEAP_HASH);
use Stack::Pending  qw(has_answer send_bytes);
use Test::More;

my $store  = Stack::MariaDB->start( lean => 1, patient => 1 );

# It is the only writer, so it needs no polls of its own, and no late one can end those of its edges.
my $centre = start_centre( store => $store, workers => 1, http => 'shortlink_poll_interval 1h;' );

sub poll (%poll) { return read_poll_reply( call( $centre, changes => poll_message(%poll) )->{content} ) }
sub admit (%asked) { return call( $centre, admit => admit_message(%asked) )->{content} }

subtest 'secrets' => sub {
    my %start = poll( id => 1 );
    my $ann   = add_user( $centre, 'ann' );
    my %link  = ( url => 'https://hidden.example/', rules => [ { if => { device => 'ios' }, url => 'https://hidden.example/ios' } ] );
    $centre->create( %link, code => 'locked',  password => 'hush-password' );
    $centre->create( %link, code => 'private', viewers  => ['ann'], expired_url => 'https://hidden.example/over', expires_at => '2099-01-01' );
    $centre->create( %link, code => 'both',    viewers  => ['ann'], password    => 'hush-password' );
    must $centre->api( POST => 'blocks', { domain => 'bad.example', reason => 'a hidden note' } );
    $store->sql("UPDATE shortlink_links SET password_hash = '$CHEAP_HASH' WHERE password_hash IS NOT NULL");

    my @keys = map {"default/$_"} qw(locked private both);
    my %got  = (
        lookup  => call( $centre, lookup  => message( list( map { text($_) } @keys ) ) )->{content},
        scan    => call( $centre, scan    => message( text(q{}), number( 100, 1 ) ) )->{content},
        changes => call( $centre, changes => poll_message( %start, id => 1 ) )->{content},
        clicks  => join( q{}, map { admit( kind => 'click', key => $_ ) } @keys ),
    );
    like $got{$_}, qr/\Ashortlink edge 1\n(?!.*(?:hidden|argon2|\Q$ann\E)).*admin/s, "$_: the links come without their secrets" for sort keys %got;

    my $opens = sub (%asked) { admit( %asked, key => "default/$asked{code}" ) =~ /hidden/ ? 'opens' : 'shut' };
    is $opens->( kind => 'password', code => 'locked', secret => 'hush-password' ),                   'opens', 'the password opens its link';
    is $opens->( kind => 'viewer',   code => 'private', viewer_key => $ann ),                         'opens', q{and a viewer's key does};
    is $opens->( kind => 'password', code => 'both',   secret => 'hush-password', viewer_key => $ann ), 'opens', 'and both together';
    is $opens->( @{$_} ), 'shut', "not so: @{$_}" =~ s/\Q$ann\E/KEY/r
        for [qw(kind password code locked secret wrong)], [qw(kind viewer code locked)], [qw(kind password code private)],
        [qw(kind viewer code private viewer ann)], [ qw(kind viewer code both viewer_key), $ann ], [qw(kind password code both secret hush-password)];
    like $centre->error_log, qr/only where "shortlink_serve_edges" has trust_viewers=on/, 'the log says why a name did not count';

    admit( kind => 'password', key => 'default/locked', secret => "guess $_" ) for 1 .. 100;
    is $opens->( kind => 'password', code => 'locked', secret => 'hush-password' ), 'shut', 'the centre limits guesses itself';
};

subtest 'bad calls' => sub {
    my $lookup = message( list( text('default/abc') ) );
    is_problem call( $centre, lookup => $lookup, 'wrong' ), 401, 'wrong_key', qr/edge keys/, 'a wrong key';
    is_problem $centre->get('/edge/v1/lookup'), 401, 'missing_key', qr/for edges/, 'no key';
    is_problem $centre->get( '/edge/v1/lookup', authorization => "Bearer $EDGE_KEY" ), 405, 'method_not_allowed', qr/POST/, 'another method';
    is_problem call( $centre, '../v2/lookup' => $lookup ), 404, 'not_found', qr/speaks v1/, 'another version';
    is_problem call( $centre, $_->[1], $_->[2] ), 400, 'invalid_request', qr/limits|twice/, $_->[0]
        for [ 'an empty body', lookup => q{} ], [ 'a body that is cut short', lookup => substr $lookup, 0, -1 ],
        [ 'one that runs on',             lookup  => "$lookup." ],
        [ 'too many keys',                lookup  => message( list( ( text('default/abc') ) x 257 ) ) ],
        [ 'a list that claims billions',  lookup  => message( number( 2**40 ) ) ],
        [ 'a page of no end',             scan    => message( text(q{}), number( 2**40, 1 ) ) ],
        [ 'a name that breaks a line',    changes => poll_message( name => "a\nb" ) ],
        [ 'a position past all storage',  changes => poll_message( end  => 1 << 63 ) ],
        [ 'a file that is uploaded twice', upload => message( list( ( text('a') ) x 2 ), list( ( number(0) ) x 2 ), list() ) ];
    is call( $centre, upload => message( list( text('a') ), list( number(1) . text( "\xff" x 99 ) ), list() ) )->{content}, message( number( 1, 3 ) ),
        'a file of nonsense is called damaged';
    like readline send_bytes( $centre->address, raw_call( upload => q{} ) =~ s/Length: 0/Length: 4000000/r ), qr/ 413 /, 'a large body is refused unread';
};

subtest 'false claims' => sub {
    my %place = poll( id => 2 );
    my $log   = sub { $store->sql('SELECT COUNT(*), MAX(position) FROM shortlink_changes') };
    my $was   = $log->();
    my %reply = poll( %place, id => 2, end => $place{end} - 1 );
    is_deeply [ @reply{qw(was_restored end)} ], [ 1, $place{end} ], 'an edge at a position that never was is told to start again';
    is_problem call( $centre, changes => poll_message( %place, id => 2, end => 1 << 61 ) ), 409, 'conflict', qr/state path/, 'one in the future is refused';
    is $log->(), $was, 'and neither touches the log';

    call( $centre, changes => poll_message( %place, id => 4, name => 'ahead', end => 1 << 61 ) );
    poll( %place, id => 5, name => 'elsewhere', store_id => 1, end => $place{end} - 1 );
    listed_node( $centre, 'ahead' );
    is $store->sql(q{SELECT name, applied FROM shortlink_nodes WHERE name IN ('ahead', 'elsewhere') ORDER BY name}), "ahead\t0\nelsewhere\t0",
        'a position that the log lacks counts for nothing';
    ok scalar( grep { $_ eq 'ahead' } @{ sync( $centre, 0 )->{waiting_for} } ), 'so a sync waits for such an edge';

    # Many at a time, or a busy machine would stay below the limit.
    my $count = sub (@numbers) {
        my @calls   = map { raw_call( admit => admit_message( kind => 'click', key => "default/made-up-$_", clicks_allowed => 9 ) ) } @numbers;
        my @sockets = map { send_bytes( $centre->address, $_ ) } @calls;
        return tally( map { ( split q{ }, readline $_ )[1] } @sockets );
    };
    ok defined( first { $count->( $_ * 100 + 1 .. $_ * 100 + 100 )->{429} } 0 .. 49 ), 'an edge starts only so many counts of clicks a minute';
    is_deeply $count->(1), { 200 => 1 }, 'and those that it has started go on';

    my $own = ( grep { $_->{kind} eq 'store' } @{ $centre->api( GET => 'nodes' )->{json}{nodes} } )[0];
    poll( id => unpack( 'Q>', pack 'H*', $own->{id} ), name => 'impostor' );
    is listed_node( $centre, $own->{name} )->{kind}, 'store', 'an edge cannot speak for a node with a store';
};

# Returns their sockets, at a moment when the centre holds them all.
sub park (@polls) {
    my $try = sub {
        my @sockets = map { send_bytes( $centre->address, raw_call( changes => $_ ) ) } @polls;
        $centre->get('/metrics');
        return ( none { has_answer($_) } @sockets ) && \@sockets;
    };
    return @{ wait_until( 'the polls to be parked', $try ) };
}

# A poll is held for a few seconds only. If it comes back with nothing, an edge sends it again.
sub news_for ( $poll, $socket ) {
    local $/ = "\r\n\r\n";
    read $socket, my $body, ( readline($socket) =~ /^Content-Length: (\d+)/m )[0];
    my %reply = read_poll_reply($body);
    return @{ $reply{keys} } ? $body : call( $centre, changes => $poll )->{content};
}

subtest 'parked polls' => sub {
    make_link( $centre, 'news' );
    my %place = %{ wait_until( 'the feed', sub { my %reply = poll( poll( id => 3 ), id => 3 ); $reply{digest} && $reply{end} == $store->sql('SELECT position FROM shortlink_change_head') && \%reply } ) };
    my ($worker) = $centre->workers;
    my $threads  = sub { scalar( () = glob "/proc/$worker/task/*" ) };
    my $before   = $threads->();
    $store->sql(q{SET GLOBAL log_output = 'TABLE', general_log = 1});
    my @polls   = map { poll_message( %place, id => 100 + $_, waits => 1 ) } 1 .. 200;
    my @sockets = park(@polls);
    edit_link( $centre, 'news', 'fresh' );
    my @replies = map { m{default/news.*example[.]com/fresh}s ? 'the record' : $_ } map { news_for( $polls[$_], $sockets[$_] ) } keys @polls;
    is_deeply tally(@replies), { 'the record' => 200 }, 'each gets the edit, with its record';
    cmp_ok $threads->() - $before, '<', 5, 'and has taken no thread';
    cmp_ok $store->sql(q{SELECT COUNT(*) FROM mysql.general_log WHERE argument LIKE 'SELECT %FROM shortlink_links%'}), '<', 20, 'and no read of its own';
};

subtest 'uploads that pile up' => sub {
    open my $lock, '|-', $store->client, 'shortlink' or BAIL_OUT("cannot run the client: $!");
    $lock->autoflush(1);
    print {$lock} "LOCK TABLES shortlink_click_batches WRITE;\n";
    wait_until( 'the lock', sub { $store->sql(q{SHOW OPEN TABLES WHERE In_use AND `Table` = 'shortlink_click_batches'}) } );
    my $upload  = raw_call( upload => message( list( text('big') ), list( number(1) . text( "\xff" x 3_000_000 ) ), list() ) );
    my @waiting = map { send_bytes( $centre->address, $upload ) } 1 .. 24;
    like readline wait_until( 'a refusal', sub { first { has_answer($_) } @waiting } ), qr/ 503 /, 'are refused above 64 MB';
    close $lock or BAIL_OUT('the client failed');
    like readline $waiting[0], qr/ 200 /, 'and the others are served';
};

subtest 'the samples of the protocol' => sub {
    for my $name (qw(lookup changes scan admit upload key)) {
        my $reply = call( $centre, $name => read_file( project_root() . "/t/data/formats/2.0.0/edge/$name.request" ) );
        like "$reply->{status} $reply->{content}", qr/\A200 shortlink edge 1\n/, "$name is answered";
    }
};

$centre->stop;
finish;
