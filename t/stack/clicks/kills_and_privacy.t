# A kill loses no click, and the state path gives no visitor away.
use v5.36;
use lib 't/lib';

use File::Glob    qw(bsd_glob);
use Stack         qw(eventually_is finish read_file wait_until write_file);
use Stack::Clicks qw(flood hold_uploads metric spool_files spool_folder stats_at);
use Test::More;

my $store = Stack::MariaDB->start( lean => 1, patient => 1 );
my $node  = Stack::Nginx->start( store => $store, http => 'shortlink_clicks log;', allowed_alerts => qr/exited on signal 9/ );
$node->create( code => $_ ) for qw(killed crashed rebooted referred returning);

sub clicks_of    ($code) { return $node->api( GET => "links/$code" )->{json}{clicks} }
sub buffer_files ()      { return bsd_glob spool_folder($node) . '/*.buffers' }

for ( 1 .. 3 ) {
    flood( $node, 50, '/killed' );
    my %killed = map { $_ => 1 } $node->workers;
    kill 'KILL', keys %killed;
    wait_until( 'new workers', sub { 2 == grep { !$killed{$_} } $node->workers } );
}
eventually_is sub { clicks_of('killed') }, 150, 'a worker that is killed loses no click';
is $node->api( GET => 'links/killed/stats' )->{json}{visitors}, 1, 'and its visitors are known again';

flood( $node, 50, '/crashed' );
$node->crash;
my %left = map { $_ => read_file($_) } buffer_files();
$node->start;
eventually_is sub { clicks_of('crashed') }, 50, 'nor does a kill of all of nginx';

write_file( $_, $left{$_} ) for keys %left;
$node->reload;
wait_until( 'the recovery', sub { !grep( {-e} keys %left ) && !spool_files($node) } );
is clicks_of('crashed'), 50, 'buffers that are recovered twice count once';

# The file of another boot may hold clicks that were stored long ago.
my $held = hold_uploads($node);
flood( $node, 50, '/rebooted' );
$node->crash;
unlink spool_files($node);
rename $_, s/-[^\/]*-1[.]buffers\z/-another-boot-1.buffers/r for buffer_files();
undef $held;
$node->start;
wait_until( 'the files of that boot to go', sub { !grep( {/another-boot/} buffer_files() ) && !spool_files($node) } );
is clicks_of('rebooted'), 0, 'buffers from before a power cut are not trusted';

$held = hold_uploads($node);
my $spooled = metric( $node, 'clicks_spooled_total' );
$node->get( '/referred', referer => $_ ) for 'https://ann:hunter2@news.example/a?b=c@d', 'ann:hunter2@news.example', 'http://ann:hunter2/#?@news.example/';
my $on_disk = sub { join q{}, map { -f $_ ? read_file($_) : () } buffer_files(), spool_files($node) };
wait_until( 'the spool', sub { metric( $node, 'clicks_spooled_total' ) == $spooled + 3 } );
is_deeply [ map { index( $on_disk->(), $_ ) >= 0 ? 1 : 0 } qw(news.example hunter2) ], [ 1, 0 ], 'the spool keeps no password of a referrer';
undef $held;
is stats_at( $node, 'links/referred/stats', 3 )->{referrers}[0]{clicks}, 3, 'its host counts';
is_deeply [ sort map { $_->{referrer} } @{ $node->api( GET => 'links/referred/clicks' )->{json}{clicks} } ], [ 'http://news.example/', 'https://news.example/a?b=c@d', 'news.example' ],
    'and the click log has the rest of it';

$node->get('/returning');
stats_at( $node, 'links/returning/stats', 1 );
my $redis = Stack::Redis->start;
$node->reload( redis => $redis->directive('timeout=10s') );
wait_until( 'Redis to hold the link', sub { $node->api( PATCH => 'links/returning', { title => 'Again' } ); $node->request( HEAD => '/returning' ); $redis->cli('DBSIZE') } );
$node->stop;
is_deeply [ buffer_files() ], [], 'a worker that stops takes its buffers away';
$store->crash;
$node->start;
wait_until( 'a redirect in the outage', sub { $node->get('/returning')->{status} == 302 } );
$node->stop;
$store->start;
$node->start;
is stats_at( $node, 'links/returning/stats', 2 )->{visitors}, 1, 'a visitor is known again after a start during an outage';

finish;
