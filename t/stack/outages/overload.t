use v5.36;
use lib 't/lib';

use Fleet           qw(insert_links started_node);
use Stack           qw(finish is_problem tally wait_until);
use Stack::Clicks   qw(metric);
use Stack::Overload qw(overfill_api overfill_lookups);
use Stack::Pending  qw(answer_to send_request);
use Stack::Proxy;
use Test::More;

my $store   = Stack::MariaDB->start( lean => 1 );
my $network = Stack::Proxy->start( to => $store );
my $node    = started_node( store => $network->directive('timeout=120s'), workers => 1 );
insert_links( $store, 30 );
$node->get('/c30');

sub depth ($queue) { return metric( $node, 'queue_depth', queue => $queue ) }
sub statuses (@sockets) { return tally map { substr answer_to($_), 0, 3 } @sockets }

$network->freeze;
my @visitors = map { send_request( $node, "/c$_" ) } 1 .. 20;
overfill_lookups($node);
is depth('lookup'), 16_384, 'the queue of lookups stops at its documented size';
my $excess = $node->get('/c21');
is "$excess->{status} $excess->{result}", '503 unavailable', 'one more code gets 503';
ok $excess->{headers}{'retry-after'}, 'with a time to come back';
push @visitors, send_request( $node, '/c1' );

my @callers = map { send_request( $node, '/api/v1/links' ) } 1 .. 20;
overfill_api($node);
cmp_ok depth('api'), '<=', 4096, 'the queue of API calls stops at its documented size';
is_problem $node->api( POST => 'links', { code => 'excess', url => 'https://example.com/' } ), 503, 'unavailable', qr/too many requests are waiting/,
    'one more call gets 503';

is_deeply tally( map { $node->get('/c30')->{source} } 1 .. 20 ), { memory => 20 }, 'a link in memory is served all the while';

$network->thaw;
is_deeply statuses(@visitors), { 302 => 21 }, 'visitors who had a place in the queue, or joined one, are redirected';
is_deeply statuses(@callers),  { 200 => 20 }, 'and calls that had one are answered';
wait_until( 'the queues to empty', sub { depth('lookup') + depth('api') == 0 } );
is $node->get('/c21')->{status},    302, 'the refused visitor gets through afterwards';
is $node->get('/excess')->{status}, 404, 'and the refused call has changed nothing';

finish;
