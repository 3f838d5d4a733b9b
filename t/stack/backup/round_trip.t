# A backup takes the whole store from SQLite to a running fleet on MariaDB, and back.
use v5.36;
use lib 't/lib';

use Backups         qw(check_store fill_store hold_folds must_back_up must_restore replies_of start_on);
use Edges           qw(must_sync new_centre start_edge);
use File::Copy      qw(copy);
use Stack           qw(eventually_is finish wait_until);
use Stack::Accounts qw(log_in must);
use Stack::Clicks   qw(hold_uploads spool_files spool_folder stats_at %AGENT);
use Stack::Ctl      qw(ctl);
use Stack::Receiver;
use Test::More;

my %is_of_nodes = map { ( "shortlink_$_" => 1 ) } qw(change_head change_marks changes migrations nodes purge_choices restore walks);

# Every value of every other table, with its type.
sub contents_of ($store) {
    my @tables = grep { !$is_of_nodes{$_} } split /\n/, $store->sql(q{SELECT name FROM sqlite_master WHERE type = 'table'});
    my %rows;
    for my $table (@tables) {
        my @columns = grep { !/^(?:holder|held_until_us)\z/ } split /\n/, $store->sql("SELECT name FROM pragma_table_info('$table')");
        $rows{$table} = [ sort split /\n/, $store->sql( 'SELECT ' . join( q{,}, map {"typeof($_), hex($_)"} @columns ) . " FROM $table" ) ];
    }
    return \%rows;
}

sub schema_of ($store) { return $store->sql('SELECT sql FROM sqlite_master ORDER BY name') }

sub start_balancer (@nodes) {
    return Stack::Nginx->start(
        plain     => 1,
        quiet     => 1,
        workers   => 1,
        http      => 'upstream nodes { ' . join( q{ }, map { 'server ' . $_->address . q{;} } @nodes ) . ' }',
        locations => 'location / { proxy_pass http://nodes; }'
    );
}

my ( $first_store, $middle_store, $last_store ) = ( Stack::SQLite->start, Stack::MariaDB->start( lean => 1, patient => 1 ), Stack::SQLite->start );
my $source = start_on($first_store);
hold_folds($first_store);
fill_store($source);
my $receiver = Stack::Receiver->start;
$receiver->subscribe( $source, '/hook', 'link.deleted' );
my $session = must( log_in( $source, 'ann', 'a long password' ) )->{key};
my $replies = replies_of($source);

# Its visitor is sealed to the first store's key.
my $held = hold_uploads($source);
$source->get( '/counted', 'user-agent' => $AGENT{iphone} );
my $spooled = wait_until( 'a spool file', sub { ( spool_files($source) )[0] } );
my $file    = must_back_up($source);
my $wanted  = contents_of($first_store);
is sprintf( '%o', ( stat $file )[2] & oct 777 ), 600, 'the file is private';
ok scalar @{ $wanted->{$_} }, "the store has rows in $_" for map {"shortlink_$_"} qw(uploads link_stats summaries events webhooks);

my $redis    = Stack::Redis->start;
my @nodes    = map { start_on( $middle_store, new_centre( redis => $redis, http => $_ ) ) } q{}, 'shortlink_copy on;';
hold_folds($middle_store);
my $edge     = start_edge( to => \@nodes );
my $balancer = start_balancer(@nodes);
is $_->get('/unclicked')->{status}, 404, 'a node of the new store lacks the link' for @nodes, $edge;
is_deeply must( $_->api( GET => 'links?q=spring' ) )->{links}, [], 'and finds none' for @nodes;
must log_in( $nodes[0], 'admin', $Stack::Client::ADMIN_KEY );

my $run = ctl( $balancer, restore => $file, qw(--sync --sync-timeout 60) );
is $run->{status}, 0, 'it is restored through a balancer, although the admin had signed in' or diag $run->{err};
like $run->{out}, qr/^Restored the store as it was at 2\d\d\d-/, 'and says of when';

my $last = start_on($last_store);
hold_folds($last_store);
must_restore( $last, must_back_up($balancer) );
is_deeply contents_of($last_store), $wanted, 'back on SQLite, every value of every table is as it was';
is schema_of($last_store), schema_of($first_store), 'and every index is there';

subtest 'on MariaDB'      => sub { check_store( $nodes[1], $replies ) };
subtest 'on SQLite again' => sub { check_store( $last,     $replies ) };

for my $node (@nodes) {
    is $node->api( GET => 'me', undef, key => $session )->{status}, 200, 'a session goes on';
    is_deeply [ map { $_->{code} } @{ must( $node->api( GET => 'links?q=caf%C3%A9' ) )->{links} } ], ['counted'], 'a search finds a link';
}
is $edge->get('/unclicked')->{status}, 302, 'the edge serves a link';
is $edge->get('/blocked')->{status},   403, 'and a block';
eventually_is sub { $_->get('/health')->{json}{copy}{links} }, $middle_store->sql('SELECT COUNT(*) FROM shortlink_links'), 'a copy gets all links'
    for $edge, $nodes[1];

copy( $spooled, spool_folder( $nodes[0] ) . '/moved' ) and rename spool_folder( $nodes[0] ) . '/moved', spool_folder( $nodes[0] ) . $spooled =~ s{.*/}{/}r;
$nodes[1]->get( '/counted', 'user-agent' => $AGENT{chrome} );
my $after = stats_at( $nodes[0], 'links/counted/stats', 5 );
is_deeply [ @{$after}{qw(clicks visitors)} ], [ 5, 2 ], 'visitors are known again, in a spool file of the old node and in a new click';

must $nodes[0]->api( PATCH => 'links/unclicked', { url => 'https://example.com/edited' } );
must_sync( $nodes[0] );
is $_->get('/unclicked')->{location}, 'https://example.com/edited', 'an edit reaches each node' for @nodes, $edge;
must $nodes[0]->api( DELETE => 'links/unclicked' );
eventually_is sub { join q{ }, map { $_->{is_signed} ? $_->{message}{type} : 'unsigned' } ( $receiver->requests('/hook') )[0] }, 'link.deleted',
    'the webhook is told, under its old secret';

finish;
