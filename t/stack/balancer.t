use v5.36;
use lib 't/lib';

use Fleet qw(make_link started_node);
use Stack qw(finish project_root read_file tally);
use Test::More;

my ( $upstream, $location ) = read_file( project_root() . '/docs/operations.md' ) =~ /^(upstream .*?^})\n.*?^( +location .*?^ +})/ms;
my $store = Stack::MariaDB->start;
my @nodes = map { started_node( store => $store, server => "add_header X-Node $_;" ) } 1 .. 3;
make_link( $nodes[0], "link$_" ) for 1 .. 60;

$upstream =~ s/10[.]0[.]0[.]1(\d):8080/$nodes[ $1 - 1 ]->address/ge;
my $balancer = Stack::Nginx->start( store => Stack::SQLite->start, http => $upstream, locations => $location, quiet => 1 );

sub nodes_asked () { return [ map { $balancer->get("/link$_")->{headers}{'x-node'} } 1 .. 60 ] }

my $before = nodes_asked();
is_deeply [ sort keys %{ tally( @{$before} ) } ], [ 1 .. 3 ], q{the manual's balancer spreads codes over all nodes};
is_deeply tally( map { $balancer->get("/link$_")->{source} } 1 .. 60 ), { memory => 60 }, 'and sends each code to the node that has it';

$nodes[2]->stop;
my $after = nodes_asked();
is_deeply [ grep { !$after->[$_] || ( $before->[$_] != 3 && $after->[$_] != $before->[$_] ) } keys @{$before} ], [],
    'a node that leaves moves only its own codes';

finish;
