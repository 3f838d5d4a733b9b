use v5.36;
use lib 't/lib';

use Fleet qw(await_log make_link start_balancer started_node);
use Stack qw(finish tally);
use Stack::Clicks qw(flood);
use Test::More;

my $store = Stack::MariaDB->start( lean => 1, patient => 1 );
my @nodes = map { started_node( store => $store, http => 'shortlink_url_max_length 65000;', server => "add_header X-Node $_;" ) } 1 .. 3;
make_link( $nodes[0], "link$_" ) for 1 .. 60;

my $balancer = start_balancer(@nodes);

sub nodes_asked () { return [ map { $balancer->get("/link$_")->{headers}{'x-node'} } 1 .. 60 ] }

my $before = nodes_asked();
is_deeply [ sort keys %{ tally( @{$before} ) } ], [ 1 .. 3 ], q{the manual's balancer spreads codes over all nodes};
is_deeply tally( map { $balancer->get("/link$_")->{source} } 1 .. 60 ), { memory => 60 }, 'and sends each code to the node that has it';

my $longest = 'https://example.com/' . 'x' x 64_980;
$nodes[0]->create( code => 'long',    url => substr $longest, 0, 4200 );
$nodes[0]->create( code => 'longest', url => $longest, forward_query => \1 );
is_deeply [ map { length $balancer->get('/long')->{location} } 1 .. 3 ], [ (4200) x 3 ], 'a Location of over 4 KB gets through';
is flood( $balancer, 3, '/longest?' . '|' x 8000 ), 3, 'and so does the longest that there can be';
is_deeply nodes_asked(), $before, 'and no node is taken out of use for it';

$store->crash;
await_log( $_, qr/the store is unavailable/ ) for @nodes;
is_deeply [ map { $balancer->get("/unknown$_")->{status} } 1 .. 4 ], [ (503) x 4 ], 'in an outage, unknown codes get 503';
is_deeply nodes_asked(), $before, 'and cached links are still served, each by its node';
$store->start;
await_log( $_, qr/the store answers again/ ) for @nodes;

$nodes[2]->stop;
my $after = nodes_asked();
is_deeply [ grep { !$after->[$_] || ( $before->[$_] != 3 && $after->[$_] != $before->[$_] ) } keys @{$before} ], [],
    'a node that leaves moves only its own codes';

finish;
