# The search index on a real file system of 2 MB, which is too small for it.
use v5.36;
use lib 't/lib';

use Stack qw(eventually_is eventually_like finish);
use Stack::Search qw(add_old_links search);
use Stack::SmallDisk;
use Test::More;

my $store = Stack::SQLite->start;
Stack::Nginx->start( store => $store )->create( code => 'new', title => 'Offer 00001' );
add_old_links( $store, 5000, 500 );

my $node = Stack::SmallDisk->start( store => $store );
eventually_like sub { $node->error_log }, qr/searches read the store for now, since their index cannot be kept: .*full/, 'an index that outgrows its disk is given up';
is scalar search( $node, 'offer 00001' ), 'new n00001', 'searches stay right';
eventually_is sub { $node->get('/health')->{json}{status} }, 'ok', 'and there is room for the clicks';

finish;
