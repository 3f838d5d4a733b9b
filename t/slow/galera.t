use v5.36;
use lib 't/lib';

use Fleet qw(await_destination await_log destination edit_link make_link started_node url_for);
use Stack qw(finish in_background in_parallel scratch_folder tally wait_until write_file);
use Stack::Galera;
use Test::More;
use Time::HiRes qw(sleep);

my @members = Stack::Galera->cluster(3);
sub node_on (@order) {
    return started_node( store => 'shortlink_mysql ' . join( q{ }, map { $_->address } @order ) . ' database=shortlink user=shortlink password=secret;' );
}
sub link_count ($member) { return $member->sql('SET wsrep_sync_wait = 1; SELECT COUNT(*) FROM shortlink_links') }

my @nodes = map { node_on(@members) } 1, 2;

subtest 'nodes on different members' => sub {
    my $apart = node_on( reverse @members );
    is_deeply tally( map { make_link( $nodes[0], "apart$_", 'found' ) && destination( $apart, "apart$_" ) } 1 .. 30 ), { found => 30 },
        'find a new link at once';
    for my $round ( 1 .. 3 ) {
        my @statuses = in_parallel 6, sub ($n) { ( $apart, $nodes[0] )[ $n % 2 ]->api( POST => 'links', { code => "race$round", url => url_for($n) } )->{status} };
        is_deeply tally(@statuses), { 201 => 1, 409 => 5 }, 'and give an alias out once';
    }
};

# Each node creates links and visits them on the other, until $event has passed. Returns what was acknowledged.
sub writes_through ( $name, $event ) {
    my $stop = scratch_folder() . '/stop';
    my @writers;
    for my $n ( 0, 1 ) {
        push @writers, in_background sub {
            my @made;
            for ( my $i = 0; !-e $stop; ++$i ) {
                my $code = "$name-$n-$i";
                push @made, [ $code, destination( $nodes[ 1 - $n ], $code ) ] if $nodes[$n]->api( POST => 'links', { code => $code, url => url_for($code) } )->{success};
                sleep 0.02;
            }
            return @made;
        };
    }
    my $await_writes = sub { my $count = link_count( $members[2] ); wait_until( 'writes', sub { link_count( $members[2] ) > $count + 20 } ) };
    $await_writes->();
    $event->();
    make_link( $nodes[$_], "$name-$_" ) for 0, 1;
    $await_writes->();
    write_file( $stop, q{} );

    my @made   = map { $_->() } @writers;
    my $stored = tally( split /\n/, $members[2]->sql('SET wsrep_sync_wait = 1; SELECT code FROM shortlink_links') );
    cmp_ok scalar @made, '>', 30, 'writes go on';
    is_deeply [ grep { !$stored->{ $_->[0] } } @made ],               [], 'no acknowledged link is lost';
    is_deeply [ grep { $_->[1] ne $_->[0] && $_->[1] ne '503' } @made ], [], 'and none gives a 404';
    return;
}

sub members_in_use (@candidates) {
    my $sql = q{SELECT COUNT(*) FROM information_schema.processlist WHERE user = 'shortlink' AND time < 1};
    return join q{ }, map { $_->sql($sql) ? 'used' : 'idle' } @candidates;
}

subtest 'the first member is killed under writes' => sub {
    writes_through( killed => sub { $members[0]->crash } );
    ok wait_until( 'the nodes to agree', sub { members_in_use( @members[ 1, 2 ] ) eq 'used idle' } ), 'all nodes turn to the second';
    edit_link( $nodes[0], 'apart1', 'edited' );
    ok await_destination( $nodes[1], 'apart1', 'edited' ), 'edits still travel';
};

subtest 'it comes back under writes' => sub {
    my $returned = qr/returning to MySQL \Q${\ $members[0]->address}\E/;
    writes_through( back => sub { $members[0]->recover; await_log( $_, $returned ) for @nodes } );
    ok wait_until( 'the nodes to agree', sub { members_in_use(@members) eq 'used idle idle' } ), 'all nodes return to it';
    is link_count( $members[0] ), link_count( $members[2] ), 'and it has all links';
};

subtest 'it is cut off from the other members under writes' => sub {
    writes_through( alone => sub { $members[0]->sql(q{SET GLOBAL wsrep_provider_options = 'gmcast.isolate=1'}) } );
};

unlike join( q{}, map { $_->error_log } @nodes ), qr/was restored/, 'no failover is taken for a restore';

finish;
