# SHORTLINK_TEST_SEED chooses the clients' steps and the order of the faults. SHORTLINK_CHAOS_ROUNDS makes a run longer.
use v5.36;
use lib 't/lib';

use Chaos::Checker qw(violations $EDIT_GRACE);
use Chaos::Client;
use Edges          qw(new_centre start_edge);
use Fleet          qw(started_node);
use List::Util     qw(sample shuffle uniq);
use Stack          qw(finish in_background scratch_folder tally wait_until write_file);
use Stack::Clicks  qw(await_folds);
use Stack::Proxy;
use Stack::Threads qw(freeze_processes);
use Test::More;
use Time::HiRes    qw(sleep);

my $SEED = $ENV{SHORTLINK_TEST_SEED} // 1;
note "seed $SEED";

# The first three nodes have the store. The others are edges, which reach two of those through @lines.
my ( $store, $redis, @lines, @nodes );
my $CENTRES = 3;
my @EDGES   = ( 3, 4 );

sub on_edge ($fault) { return sub ($n) { $fault->( $EDGES[ $n % @EDGES ] ) } }

sub outage ( $down, $up, %marks ) {
    $down->();
    sleep 0.5 + rand 2.5;
    $up->();
    return %marks;
}

# Each takes a node's number, and returns what the checker needs to know.
my %NODE_FAULTS = (
    'kill a worker' => sub ($n) { kill 'KILL', sample 1, $nodes[$n]->workers; () },
    'kill a node'   => sub ($n) { outage( sub { $nodes[$n]->crash }, sub { $nodes[$n]->start }, restarted => $n ) },
    'freeze a node' => sub ($n) { outage( sub { freeze_processes( $nodes[$n]->workers ) }, sub { kill 'CONT', $nodes[$n]->workers } ) },
    'reload a node' => sub ($n) { $nodes[$n]->reload; () },
);
my %FAULTS = (
    %NODE_FAULTS,
    ( map { ( "on an edge, $_" => on_edge( $NODE_FAULTS{$_} ) ) } keys %NODE_FAULTS ),
    'cut the edges off'        => sub ($) { outage( sub { $_->crash for @lines }, sub { $_->start for @lines } ) },
    'silence the first centre' => sub ($) { outage( sub { $lines[0]->freeze },   sub { $lines[0]->thaw } ) },
    'freeze Redis'             => sub ($) { outage( sub { $redis->freeze }, sub { $redis->thaw } ) },
    'kill Redis, and load an old dump' => sub ($) { $redis->cli('SAVE'); sleep 1.5; outage( sub { $redis->crash }, sub { $redis->start } ) },
    'kill the database'                => sub ($) { outage( sub { $store->crash },  sub { $store->start } ) },
    'freeze the database'              => sub ($) { outage( sub { $store->freeze }, sub { $store->thaw } ) },
    'restart the database'             => sub ($) { outage( sub { $store->stop },   sub { $store->start } ) },
);

sub start_servers () {
    ( $store, $redis ) = ( Stack::MariaDB->start, Stack::Redis->start );
    my %killable = ( allowed_alerts => qr/exited on signal 9/ );
    @nodes = map { started_node( new_centre( store => $store, redis => $redis, http => "shortlink_bloom $_;", %killable ) ) }
        'links=100000', 'links=100000', 'off';
    @lines = map { Stack::Proxy->start( to => $_, delay => 0.01 ) } @nodes[ 0, 1 ];
    push @nodes, map { start_edge( to => \@lines, origin => 'timeout=1s', http => "shortlink_copy $_;", %killable ) } qw(on off);
    return;
}

sub bring_about (@names) {
    my @faults;
    for my $name (@names) {
        sleep 1 + rand 1.5;
        my ( $n, $start ) = ( int rand $CENTRES, Chaos::Client::now() );
        note "$start: $name ($n)";
        push @faults, { $FAULTS{$name}->($n), start => $start, end => Chaos::Client::now() };
    }
    return @faults;
}

# Runs clients during $trouble, which returns its faults. Then visits every link on every node, until the answer
# is not stale.
sub history ($trouble) {
    my $stop = scratch_folder() . '/stop';
    my @running;
    for my $number ( 1 .. 4 ) {
        push @running, in_background sub {
            srand $SEED * 100 + $number;
            my $client = Chaos::Client->new( $number, $CENTRES, @nodes );
            until ( -e $stop ) { $client->step; sleep 0.005 }

            # On a busy machine, few of its short syncs succeed.
            wait_until( 'three syncs', sub { $client->sync(20) && @{ $client->{syncs} } >= 3 } );
            return { %{$client}{qw(writes visits syncs)} };
        };
    }
    srand $SEED;
    my %history = ( edges => \@EDGES, faults => [ $trouble->() ] );
    write_file( $stop, q{} );
    my @clients = map { $_->() } @running;
    $history{writes} = [ map { @{ $_->{writes} } } @clients ];
    $history{syncs}  = [ map { @{ $_->{syncs} } } @clients ];

    sleep $EDIT_GRACE;
    my $last = Chaos::Client->new( 'last', $CENTRES, @nodes );
    wait_until( 'all nodes to be in step', sub { $last->sync(20) } );
    push @{ $history{syncs} }, @{ $last->{syncs} };
    for my $code ( uniq map { $_->{code} } @{ $history{writes} } ) {
        for my $n ( keys @nodes ) {
            wait_until( 'a fresh answer', sub { ( $last->visit( $code, $n ) // q{} ) !~ /^un/ && !$last->{visits}[-1]{stale} } );
        }
    }
    $history{visits} = [ map { @{ $_->{visits} } } @clients, $last ];

    # A reload makes the workers write out their clicks.
    $_->reload for @nodes;
    wait_until( 'the spools to empty', sub { !grep { glob $_->folder . '/shortlink_temp/*.clicks' } @nodes } );
    await_folds($store);
    $history{stored} = { split /[\t\n]/, $store->sql(q{SELECT code, IF(state = 2, 'gone', url) FROM shortlink_links}) };
    $history{clicks} = { split /[\t\n]/, $store->sql('SELECT code, clicks FROM shortlink_link_stats') };
    $_->stop for reverse @nodes;
    return \%history;
}

sub broken_promises ($history) { return [ sort( uniq( map {/^(\w+)/} violations($history) ) ) ] }

start_servers();
my $history = history( sub { bring_about( map { shuffle sort keys %FAULTS } 1 .. $ENV{SHORTLINK_CHAOS_ROUNDS} // 1 ) } );
my $writes  = tally( map { $_->{outcome} } @{ $history->{writes} } );
my $visits  = tally( map { $_->{stale} ? 'stale' : $_->{value} =~ s/:.*//r } @{ $history->{visits} } );
note explain $writes, $visits;
ok $writes->{done} > 50 && $writes->{unknown} && $visits->{https} > 200 && $visits->{gone} && @{ $history->{syncs} } > 10, 'the clients did real work, and met the faults';
is join( "\n", violations($history) ), q{}, 'no link is lost or forked, no 404 is false, no edit is late, no answer is old after a sync, and clicks are within their bound';

subtest 'the checker notices a history that was tampered with' => sub {
    my ($made) = grep { $_->{creates} && $_->{outcome} eq 'done' && $history->{stored}{ $_->{code} } ne 'gone' } @{ $history->{writes} };
    my $code   = $made->{code};
    my %visit  = ( code => $code, node => 0, start => $made->{end} + 0.001, end => $made->{end} + 0.002 );
    my ($gone) = grep { $_->{outcome} eq 'done' && $_->{value} eq 'gone' } @{ $history->{writes} };
    my ($old)  = grep { $_->{outcome} eq 'done' && $_->{code} eq $gone->{code} && $_->{creates} } @{ $history->{writes} };
    my %sync   = ( start => $gone->{end} + 0.001, end => $gone->{end} + 0.002 );
    my %lagging = ( %{$old}{qw(code value)}, node => $EDGES[0], worker => 0, start => $sync{end} + 0.001, end => $sync{end} + 0.002 );
    is_deeply broken_promises( { %{$history}, syncs => [ \%sync ], visits => [ @{ $history->{visits} }, \%lagging ] } ), ['unsynced'], 'unsynced';

    my %others = %{ $history->{stored} };
    delete $others{$code};
    for (
        [ lost      => stored => \%others ],
        [ forked    => writes => [ @{ $history->{writes} }, $made ] ],
        [ false_404 => visits => [ @{ $history->{visits} }, { %visit, value => 'absent' } ] ],
        [ clicks    => clicks => { %{ $history->{clicks} }, $code => 1e6 } ],
        [ clicks    => clicks => { %{ $history->{clicks} }, $code => 0 } ],
        )
    {
        my ( $promise, %change ) = @{$_};
        is_deeply broken_promises( { %{$history}, %change } ), [$promise], $promise;
    }
};

# The module has no switch for its floors. With each entry's keys wiped from the log, no node raises one for another's edit.
# The entries of v1/sync have no key, and stay.
start_servers();
$store->sql(q{CREATE TRIGGER no_floors BEFORE INSERT ON shortlink_changes FOR EACH ROW SET NEW.changes = IF(NEW.has_edits AND NEW.changes <> x'0200', '', NEW.changes)});
my $many_edits = sub {
    wait_until( 'many edits', sub { $store->sql('SELECT COUNT(*) FROM shortlink_changes WHERE has_edits') >= 60 } );
    return;
};
my $floorless = history($many_edits);
like "@{ broken_promises($floorless) }",                      qr/unsynced/, 'without floors, the checker finds old answers after a sync';
like "@{ broken_promises( { %{$floorless}, syncs => [] } ) }", qr/late/,     'and late edits';

finish;
