use v5.36;
use lib 't/lib';

use Stack           qw(each_store eventually_is finish is_problem wait_until);
use Stack::Accounts qw(add_user link_of must statuses $BEHIND_PROXY);
use Stack::Pending  qw(answer_to arrive has_answer);
use Stack::Proxy;
use Test::More;

sub block ( $node, %fields ) { return must( $node->api( POST => 'blocks', \%fields ) ) }
sub lift  ( $node, $block )  { return $node->api( DELETE => "blocks/$block->{id}" )->{status} }

sub check_addresses ( $one, $two, $path ) {
    my $from   = sub ( $address, $node = $one, $target = $path ) { statuses( $node, $target, 'x-forwarded-for' => $address ) };
    my @ranges = map { block( $one, ip => $_ ) } '192.0.2.77/25', '2001:DB8:1::/48';
    is_deeply [ map { $_->{ip} } @ranges ], [ '192.0.2.0/25', '2001:db8:1::/48' ], 'a range is stored in one form';
    is $from->($_), 403, "$_ is blocked on all workers at once" for qw(192.0.2.127 ::ffff:192.0.2.0 2001:db8:1:ffff::1);
    is $from->($_), 302, "$_ is not"                            for qw(192.0.2.128 2001:db8:2::1);
    is $from->( '192.0.2.1', $one, $_ ), 403, "a blocked client gets no further at $_" for qw(/unknown /api/v1/me /data/shorten);
    eventually_is sub { $from->( '192.0.2.1', $two ) }, 403, 'the block reaches the other node';

    my $again = $one->api( POST => 'blocks', { ip => '192.0.2.0/25' } );
    is "$again->{status} $again->{json}{id}", "200 $ranges[0]{id}", 'blocking twice makes one block';
    is lift( $one, $ranges[0] ) . q{ } . lift( $one, $ranges[0] ), '204 404', 'which is lifted once';
    is $from->('192.0.2.1'), 302, 'and at once';

    my $own = block( $one, ip => '0.0.0.0/0' );
    is $one->api( GET => 'me' )->{status},                          403, 'an admin can block their own address';
    is $one->api( GET => 'blocks', undef, key => 'wrong' )->{status}, 403, 'from where the blocks are closed to others';
    is lift( $one, $own ),                                          204, 'but open to the admin key';
    return;
}

sub check_domains ( $node, $key ) {
    my @stopped = map { link_of( $node, $key, url => $_ ) } qw(https://bad.example/ http://a.b.BAD.example.:8080/x);
    push @stopped, link_of( $node, $key, rules => [ { split => [ { weight => 1, url => 'https://bad.example/1' }, { weight => 1, url => 'https://bad.example/2' } ] } ] );
    push @stopped, link_of( $node, $key, max_clicks => 1, expired_url => 'https://bad.example/over' );
    my @spared = map { link_of( $node, $key, url => $_ ) } qw(https://notbad.example/ https://bad.example.com/ https://example.com/?bad.example);
    $node->get($_) for @stopped, @spared;

    my $block = block( $node, domain => 'Bad.Example.', reason => 'phishing' );
    is "$block->{domain} $block->{reason}", 'bad.example phishing', 'a domain is stored in one form';
    is statuses( $node, $_ ), 403, 'a cached link that leads there stops' for @stopped;
    is statuses( $node, $_ ), 302, 'one that only looks like it goes on'  for @spared;
    is_problem $node->api( @{$_}, { url => 'https://www.bad.example/' } ), 400, 'invalid_url', qr/blocked domain/, "$_->[0] refuses it"
        for [ POST => 'links' ], [ PATCH => "links$spared[0]" ];

    block( $node, domain => "b\x{fc}cher.example" );
    is $node->api( POST => 'links', { url => 'https://xn--bcher-kva.example/' } )->{status}, 400, 'an international name is blocked in both forms';
    lift( $node, $block );
    is statuses( $node, $stopped[0] ), 302, 'links come back when the block is lifted';
    return;
}

sub check_lists ($node) {
    is $node->api( POST => 'blocks', $_ )->{status}, 400, 'a block that makes no sense is refused'
        for {}, { ip => '1.2.3.4', domain => 'a.example' }, { ip => '1.2.3.4/33' }, { ip => 1 }, { domain => 'https://a.example/' };
    is_problem $node->api( POST => 'blocks/batch', { blocks => [ { ip => '203.0.113.1' }, { ip => 'x' } ] } ), 400, 'invalid_request',
        qr/blocks\[1\]/, 'a batch is refused whole';
    must $node->api( POST => 'blocks/batch', { blocks => [ map { +{ ip => "198.51.100.$_" } } 1 .. 5, 5 ] } );

    my @listed = map { $_->{ip} // $_->{domain} } map { @{ $_->{blocks} } } $node->pages('blocks?limit=2');
    is_deeply [ sort( @listed[ 0 .. 4 ] ), @listed[ 5 .. $#listed ] ],
        [ ( map {"198.51.100.$_/32"} 1 .. 5 ), 'xn--bcher-kva.example', '2001:db8:1::/48' ], 'the blocks in force are listed in pages, newest first';
    return;
}

each_store sub ($store) {
    my ( $one, $two ) = map { Stack::Nginx->start( store => $store, http => $BEHIND_PROXY ) } 1, 2;
    my $key = add_user( $one, 'mallory' );
    my ( $hers, $other ) = map { link_of( $one, $_ ) } $key, 'admin-secret';
    check_addresses( $one, $two, $other );
    check_domains( $one, $key );

    $_->get($hers) for $one, $two;
    must $one->api( PATCH => 'users/mallory', { blocked => \1 } );
    is_deeply [ map { statuses( $one, $_ ) } $hers, $other ], [ 403, 302 ], 'the links of a blocked user stop at once';
    eventually_is sub { statuses( $two, $hers ) }, 403, 'and on the other node';
    check_lists($one);
    must $one->api( PATCH => 'users/mallory', { blocked => \0 } );
    is statuses( $one, $hers ), 302, 'they come back with the user';

    # What a restored backup looks like: a block has vanished without a trace, and the log ends early.
    $store->sql( q{DELETE FROM shortlink_blocks WHERE target = '2001:db8:1::/48'; UPDATE shortlink_changes SET position = position - 1}
            . ' WHERE position = (SELECT position FROM shortlink_change_head)' );
    eventually_is sub { statuses( $one, $other, 'x-forwarded-for' => '2001:db8:1::1' ) }, 302,
        'after a restore, the blocks are loaded anew';
    is statuses( $one, $other, 'x-forwarded-for' => '198.51.100.1' ), 403, 'all of them';
};

my $database = Stack::MariaDB->start( lean => 1 );
my $proxy    = Stack::Proxy->start( to => $database );
my $node     = Stack::Nginx->start( store => $proxy->directive('timeout=30s'), workers => 1 );
my $path     = link_of( $node, 'admin-secret', url => 'https://last.example/' );
$node->get($path);
for my $thousand ( 1 .. 5 ) {
    must $node->api( POST => 'blocks/batch', { blocks => [ map { +{ domain => "$thousand.$_.example" } } 1 .. 1000 ] }, raw => 1 );
}
block( $node, domain => 'last.example' );

$node->stop;
unlink glob $node->folder . '/shortlink_temp/*.state*';
$proxy->hold('FROM shortlink_blocks');
$node->start;
$proxy->await_held;
my $visit = arrive( $node, $path );
is $node->get('/metrics')->{status}, 200, 'a new node answers other requests before it has the blocks';
ok !has_answer($visit), 'but keeps a visit waiting';
$proxy->release;
is answer_to($visit), 403, 'until it has all of them';

$proxy->crash;
wait_until( 'the outage', sub { $node->get('/unknown')->{status} == 503 } );
is $node->get($path)->{status}, 403, 'blocks hold while the store is down';

finish;
