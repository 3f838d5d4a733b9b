# Two nodes on one MariaDB and one Redis.
use v5.36;
use lib 't/lib';

use Stack          qw(eventually_is finish in_parallel tally wait_until);
use Stack::Pending qw(answer_to arrive);
use Stack::Proxy;
use Test::More;

my $store = Stack::MariaDB->start( lean => 1, patient => 1 );
my $redis = Stack::Redis->start;
my @nodes = map { Stack::Nginx->start( store => $store, redis => $redis->directive('timeout=10s') ) } 1, 2;
my ( $one, $two ) = @nodes;

sub locations ( $node, $code ) { return tally map { $node->get("/$code")->{location} } 1 .. 20 }

my @statuses;
for my $number ( 1 .. 30 ) {
    push @statuses, $two->get("/new$number")->{status};
    $one->create( code => "new$number" );
    push @statuses, $two->get("/new$number")->{status};
}
is_deeply \@statuses, [ ( 404, 302 ) x 30 ], 'a link made on one node never gives 404 on the other';

$one->create( code => 'edit', url => 'https://example.com/0' );
for my $version ( 1 .. 3 ) {
    locations( $_, 'edit' ) for @nodes;
    my $url = "https://example.com/$version";
    $one->api( PATCH => 'links/edit', { url => $url } );
    is_deeply locations( $one, 'edit' ), { $url => 20 }, 'an edit shows at once on every worker of its node';
    wait_until( 'the edit to arrive', sub { $two->get('/edit')->{location} eq $url } );
    is_deeply locations( $two, 'edit' ), { $url => 20 }, 'and reaches the other node';
}
$two->api( DELETE => 'links/edit' );
eventually_is sub { $one->get('/edit')->{status} }, 410, 'so does a delete';

my $race = sub (%fields) {
    return in_parallel( 50, sub ($n) { $nodes[ $n % 2 ]->api( POST => 'links', { url => 'https://example.com/race', %fields } ) } );
};
is_deeply tally( map { $_->{status} } $race->( code => 'race' ) ), { 201 => 1, 409 => 49 }, 'of 50 creates of one alias, one wins';
my @replies = $race->();
is_deeply [ tally( map { $_->{status} } @replies ), scalar keys %{ tally map { $_->{json}{code} } @replies } ], [ { 201 => 1, 200 => 49 }, 1 ],
    '50 creates of one URL give one code';

# This node's reads of links can be held on their way back, while its polls go on.
my $proxy = Stack::Proxy->start( to => $store );
my $slow  = Stack::Nginx->start( store => $proxy->directive('timeout=60s'), redis => $redis->directive('timeout=10s'), workers => 1 );

# The search index reads new links in the background, and a search waits for it.
sub await_index () { return $slow->api( GET => 'links?q=example' ) }

subtest 'a fill that is overtaken by an edit' => sub {
    $one->create( code => $_, url => 'https://example.com/old' ) for qw(overtaken marker);
    $slow->get('/marker');
    await_index();
    $proxy->hold('overtaken');
    my $early = arrive( $slow, '/overtaken' );
    $proxy->await_held;
    $one->api( PATCH => "links/$_", { url => 'https://example.com/new' } ) for qw(overtaken marker);
    wait_until( 'the edits to arrive', sub { $slow->get('/marker')->{location} =~ /new/ } );
    my $late = arrive( $slow, '/overtaken' );
    $proxy->release;
    is answer_to($early), '302 https://example.com/old', 'answers the request from before the edit';
    is answer_to($late),  '302 https://example.com/new', 'but not one that came after it';
    is_deeply locations( $_, 'overtaken' ), { 'https://example.com/new' => 20 }, 'and stays in no cache' for $slow, @nodes;
};

subtest 'a read that found nothing' => sub {
    $proxy->hold('fresh');
    my $early = arrive( $slow, '/fresh' );
    $proxy->await_held;
    $one->create( code => 'fresh' );
    my $late = arrive( $slow, '/fresh' );
    $proxy->release;
    is answer_to($early), 404,                        'answers the request from before the create';
    is answer_to($late),  '302 https://example.com/', 'but not one that joined it later';
};

subtest 'lookups that wait' => sub {
    $one->create( code => 'cold' );
    await_index();
    $proxy->hold('cold');
    my @waiting = map { arrive( $slow, '/cold' ) } 1 .. 50;
    $proxy->await_held;
    is $proxy->release, 1, 'for one code share one read';
    is_deeply tally( map { answer_to($_) } @waiting ), { '302 https://example.com/' => 50 }, 'and all get its answer';
};

subtest 'a Redis that is restored from an old dump' => sub {
    $one->create( code => 'dumped', url => 'https://example.com/old' );
    $one->get('/dumped');
    wait_until( 'Redis to be filled', sub { $redis->cli(qw(COPY shortlink:default/dumped saved)) } );
    $one->api( PATCH => 'links/dumped', { url => 'https://example.com/new' } );
    wait_until( 'the key to be dropped', sub { $redis->cli(qw(COPY saved shortlink:default/dumped)) } );
    is $one->get('/dumped')->{location}, 'https://example.com/new', 'does not mislead a running node';
    $redis->cli(qw(COPY saved shortlink:default/dumped REPLACE));
    is( Stack::Nginx->start( store => $store, redis => $redis->directive('timeout=10s') )->get('/dumped')->{location}, 'https://example.com/new', 'nor a new one' );
};

finish;
