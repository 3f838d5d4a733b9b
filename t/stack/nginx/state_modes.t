use v5.36;
use lib 't/lib';

use File::Find         qw(find);
use Stack              qw(finish);
use Stack::Environment qw(wait_until);
use Test::More;

umask 0;
my $store = Stack::MariaDB->start( patient => 1 );
my $node  = Stack::Nginx->start( store => $store, http => 'shortlink_state_path state; shortlink_clicks log;' );
$node->create( code => 'abc' );
wait_until( 'the link in the cache', sub { $node->get('/abc')->{source} eq 'memory' } );

# Without the store, the last click stays in the spool.
$store->crash;
$node->get('/abc');
$node->stop;

my %modes;
find( sub { $modes{$File::Find::name} = (lstat)[2] }, $node->folder . '/state' );
cmp_ok scalar( grep {-f} keys %modes ), '>=', 2, 'the state folder holds the state and the clicks';
is_deeply [ grep { $modes{$_} & oct 77 } sort keys %modes ], [], q{and only nginx's user can reach them, whatever the umask};

finish;
