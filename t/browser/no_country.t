# Runs the flows of t/browser/no_country/, which need a node without shortlink_country.
use v5.36;
use lib 't/lib';

use Browser qw(run_flows);
use Stack   qw(finish);

my $node = Stack::Nginx->start( store => Stack::SQLite->start );
run_flows( 'no_country', $node->url );

finish;
