# SHORTLINK_TEST_SEED chooses the clients' steps and the order of the faults. SHORTLINK_CHAOS_ROUNDS makes a run longer.
use v5.36;
use lib 't/lib';

use Chaos::Checker qw(violations $EDIT_GRACE);
use Chaos::Client;
use Fleet      qw(started_node);
use List::Util qw(shuffle uniq);
use Stack      qw(finish in_background scratch_folder tally wait_until write_file);
use Test::More;
use Time::HiRes qw(sleep);

my $SEED = $ENV{SHORTLINK_TEST_SEED} // 1;
note "seed $SEED";

my ( $store, $redis, @nodes );

sub outage ( $down, $up, %marks ) {
    $down->();
    sleep 0.5 + rand 2.5;
    $up->();
    return %marks;
}

# Each takes a node's number, and returns what the checker needs to know.
my %FAULTS = (
    'kill a worker' => sub ($n) { my $pid = ( sort $nodes[$n]->workers )[ rand 2 ]; kill 'KILL', $pid; ( killed => [$pid] ) },
    'kill a node'   => sub ($n) { outage( sub { $nodes[$n]->crash }, sub { $nodes[$n]->start }, killed => [ $nodes[$n]->workers ], restarted => $n ) },
    'freeze a node' => sub ($n) { outage( sub { kill 'STOP', $nodes[$n]->workers }, sub { kill 'CONT', $nodes[$n]->workers }, frozen => $n ) },
    'reload a node' => sub ($n) { $nodes[$n]->reload; () },
    'freeze Redis'  => sub ($) { outage( sub { $redis->freeze }, sub { $redis->thaw } ) },
    'kill Redis, and load an old dump' => sub ($) { $redis->cli('SAVE'); sleep 1.5; outage( sub { $redis->crash }, sub { $redis->start } ) },
    'kill the database'                => sub ($) { outage( sub { $store->crash },  sub { $store->start }, store => 1 ) },
    'freeze the database'              => sub ($) { outage( sub { $store->freeze }, sub { $store->thaw },  store => 1 ) },
    'restart the database'             => sub ($) { outage( sub { $store->stop },   sub { $store->start }, store => 1 ) },
);

sub start_servers () {
    ( $store, $redis ) = ( Stack::MariaDB->start, Stack::Redis->start );
    @nodes = map { started_node( store => $store, redis => $redis, http => "shortlink_bloom $_;", allowed_alerts => qr/exited on signal 9/ ) }
        'links=100000', 'links=100000', 'off';
    return;
}

sub bring_about (@names) {
    my @faults;
    for my $name (@names) {
        sleep 1 + rand 1.5;
        my ( $n, $start ) = ( int rand @nodes, Chaos::Client::now() );
        note "$start: $name ($n)";
        push @faults, { $FAULTS{$name}->($n), start => $start, end => Chaos::Client::now() };
    }
    return @faults;
}

# Runs clients during $trouble, which returns its faults. Then visits every link on every node.
sub history ($trouble) {
    my $stop = scratch_folder() . '/stop';
    my @running;
    for my $number ( 1 .. 4 ) {
        push @running, in_background sub {
            srand $SEED * 100 + $number;
            my $client = Chaos::Client->new( $number, @nodes );
            until ( -e $stop ) { $client->step; sleep 0.005 }
            return { %{$client}{qw(writes visits)} };
        };
    }
    srand $SEED;
    my %history = ( faults => [ $trouble->() ] );
    write_file( $stop, q{} );
    my @clients = map { $_->() } @running;
    $history{writes} = [ map { @{ $_->{writes} } } @clients ];

    sleep $EDIT_GRACE;
    my $last = Chaos::Client->new( 'last', @nodes );
    for my $code ( uniq map { $_->{code} } @{ $history{writes} } ) {
        for my $n ( keys @nodes ) {
            wait_until( 'an answer', sub { ( $last->visit( $code, $n ) // q{} ) !~ /^un/ } );
        }
    }
    $history{visits} = [ map { @{ $_->{visits} } } @clients, $last ];

    # A reload makes the workers write out their clicks.
    $_->reload for @nodes;
    wait_until( 'the spools to empty', sub { !grep { glob $_->folder . '/shortlink_temp/*.clicks' } @nodes } );
    $history{stored} = { split /[\t\n]/, $store->sql(q{SELECT code, IF(state = 2, 'gone', url) FROM shortlink_links}) };
    $history{clicks} = { split /[\t\n]/, $store->sql('SELECT code, clicks FROM shortlink_totals') };
    $_->stop for @nodes;
    return \%history;
}

sub broken_promises ($history) { return [ sort( uniq( map {/^(\w+)/} violations($history) ) ) ] }

start_servers();
my $history = history( sub { bring_about( map { shuffle sort keys %FAULTS } 1 .. $ENV{SHORTLINK_CHAOS_ROUNDS} // 1 ) } );
my $writes  = tally( map { $_->{outcome} } @{ $history->{writes} } );
my $visits  = tally( map { $_->{value} =~ s/:.*//r } @{ $history->{visits} } );
note explain $writes, $visits;
ok $writes->{done} > 50 && $writes->{unknown} && $visits->{https} > 200 && $visits->{gone}, 'the clients did real work, and met the faults';
is join( "\n", violations($history) ), q{}, 'no link is lost or forked, no 404 is false, no edit is late, and clicks are within their bound';

subtest 'the checker notices a history that was tampered with' => sub {
    my ($made) = grep { $_->{creates} && $_->{outcome} eq 'done' && $history->{stored}{ $_->{code} } ne 'gone' } @{ $history->{writes} };
    my $code   = $made->{code};
    my %visit  = ( code => $code, node => 0, start => $made->{end} + 0.001, end => $made->{end} + 0.002 );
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
start_servers();
$store->sql(q{CREATE TRIGGER no_floors BEFORE INSERT ON shortlink_changes FOR EACH ROW SET NEW.changes = IF(NEW.has_edits, '', NEW.changes)});
ok scalar( grep { $_ eq 'late' } @{ broken_promises( history( sub { sleep 4; () } ) ) } ), 'without floors, the checker finds late edits';

finish;
