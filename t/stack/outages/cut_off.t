use v5.36;
use lib 't/lib';

use Fleet qw(await_destination await_log destination edit_link make_link started_node);
use Stack qw(eventually_is finish wait_until);
use Stack::Proxy;
use Test::More;

my $store   = Stack::MariaDB->start( lean => 1, patient => 1 );
my $network = Stack::Proxy->start( to => $store );
my %shared  = ( redis => Stack::Redis->start, http => 'shortlink_bloom links=1000;' );
my ( $near, $far ) = map { started_node( %shared, store => $_ ) } $store, $network;
await_log( $far, qr/Bloom filter is built/ );

for my $code (qw(edited deleted)) {
    make_link( $near, $code, 'old' );
    await_destination( $far, $code, 'old' );
}
$network->crash;
await_log( $far, qr/the store is unavailable/ );
is $far->get('/edited')->{result}, 'stale', 'a node that is cut off serves what it has, marked stale';

# Only now, or the log could be pruned past the far node between two of its polls.
$near->reload( http => "$shared{http} shortlink_purge change_log=1s;" );
edit_link( $near, 'edited', 'new' );
$near->api( DELETE => 'links/deleted' );
make_link( $near, $_ ) for qw(missed last);
eventually_is sub { $store->sql('SELECT COUNT(*) FROM shortlink_changes') }, 1, 'the log is pruned down to its head';

$network->start;
await_log( $far, qr/fell behind the change log/ );
wait_until( 'contact', sub { $far->get('/unknown')->{status} == 404 } );
is_deeply [ map { destination( $far, $_ ) } qw(edited deleted missed) ], [ 'new', 410, 'missed' ],
    'back after longer than the log is kept, it serves nothing outdated';
await_log( $far, qr/Bloom filter is built/, 2 );
is destination( $far, 'last' ), 'last', 'its Bloom filter is built again';
unlike $far->error_log . $near->error_log, qr/was restored/, 'and the other nodes keep their caches';

$store->sql('UPDATE shortlink_idempotency SET created_at = created_at - 90000');
make_link( $near, 'recent' );
eventually_is sub { $store->sql('SELECT GROUP_CONCAT(code) FROM shortlink_idempotency') }, 'recent',
    'Idempotency-Keys are pruned after a day';

finish;
