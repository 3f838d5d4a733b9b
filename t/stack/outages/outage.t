# What a node serves while Redis or the store is down, and that it recovers by itself.
use v5.36;
use lib 't/lib';

use Stack qw(eventually eventually_like finish is_problem wait_until);
use Test::More;

my $store = Stack::MariaDB->start( lean => 1 );
my $redis = Stack::Redis->start;
my %tiers = ( store => $store->directive('timeout=6s'), redis => $redis->directive('timeout=1s') );
my $node  = Stack::Nginx->start( %tiers, workers => 1 );

sub answer ( $server, $code ) { return join q{ }, map { $_ // q{-} } @{ $server->get("/$code") }{qw(status source result)} }
sub new_code () { return $node->create( reuse => \0 )->{code} }
sub becomes ( $server, $code, $wanted, $title ) { return eventually_like sub { answer( $server, $code ) }, qr/^$wanted$/, $title }

# The code of a new link, if a visit has put it into Redis.
sub reaches_redis () {
    my $code = new_code();
    $node->get("/$code");
    return $redis->has_link($code) && $code;
}

for my $failure ( [qw(crash start)], [qw(freeze thaw)] ) {
    my ( $break, $mend ) = @{$failure};
    $redis->$break;
    like answer( $node, new_code() ), qr/^302 store /, "after a $break of Redis, links come from the store" for 1 .. 3;
    $redis->$mend;
    eventually sub { reaches_redis() }, 'and Redis is used again once it is back';
}

for my $failure ( [qw(crash start)], [qw(freeze thaw)] ) {
    my ( $break, $mend ) = @{$failure};
    my ( $cached, $edited ) = map { wait_until( 'Redis to be used', \&reaches_redis ) } 1, 2;
    my $cold   = new_code();
    my $strict = Stack::Nginx->start( %tiers, http => 'shortlink_stale off;' );
    my $brief  = Stack::Nginx->start( %tiers, http => 'shortlink_stale 2s;' );
    $_->get("/$cached") for $strict, $brief;
    $node->api( PATCH => "links/$edited", { url => 'https://example.com/new' } );

    $store->$break;
    like answer( $node, $cached ), qr/^302 memory /, "at the moment of a $break of the store, memory answers";
    is answer( $node, $cold ), '503 - unavailable', 'a link that is not cached is unavailable';
    becomes $node, $cached, '302 memory stale', 'cached links are marked stale';
    is answer( $node, $edited ),   '503 - unavailable', 'a link is never served from before its edit';
    is answer( $node, 'unknown' ), '503 - unavailable', 'an unknown code is never 404';
    is $node->get('/unknown')->{headers}{'retry-after'}, 1, 'and comes with Retry-After';
    is_problem $node->api( POST => 'links', { url => 'https://example.com/x' } ), 503, 'unavailable', qr/store/, 'a create is refused';
    becomes $strict, $cached, '503 - unavailable', 'shortlink_stale off stops serving';
    becomes $brief,  $cached, '503 - unavailable', 'so does the end of shortlink_stale';
    my $newcomer = Stack::Nginx->start(%tiers);
    becomes $newcomer, $cached, '503 - unavailable', 'a new node cannot know what is blocked, and serves nothing';

    $store->$mend;
    becomes $_, $cold, '302 \w+ ok', 'every node recovers' for $node, $strict, $brief, $newcomer;
    is $node->get("/$edited")->{location}, 'https://example.com/new', 'with the edit';
}

my $code = new_code();
$node->api( GET => "links/$code" );
$store->sql('KILL USER shortlink');
is_deeply [ $node->get("/$code")->{status}, map { $node->api( $_ => "links/$code" )->{status} } qw(GET DELETE) ], [ 302, 200, 204 ],
    'after the database closes idle connections, the next requests work';

$_->stop for $store, $redis;
my $early = Stack::Nginx->start(%tiers);
is answer( $early, 'unknown' ), '503 - unavailable', 'nginx starts with every server down';
eventually_like sub { $early->error_log }, qr/the store is unavailable: MySQL 127.0.0.1:\d+/, 'and logs why it cannot serve';
$store->start;
becomes $early, 'unknown', '404 store not_found', 'and serves once the store is up';

finish;
