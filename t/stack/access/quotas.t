use v5.36;
use lib 't/lib';

use Stack           qw(each_store eventually_is finish in_parallel is_problem tally wait_until);
use Stack::Accounts qw(add_key add_user link_of must statuses);
use Test::More;

each_store sub ($store) {
    my @nodes = map { Stack::Nginx->start( store => $store ) } 1, 2;
    my $node  = $nodes[0];
    my $free  = add_user( $node, 'alice' );
    my $usage = sub ($key) { ( grep { $_->{id} == $key->{id} } @{ must( $node->api( GET => 'users/alice/keys' ) )->{keys} } )[0]{usage} };

    is $node->api( POST => 'users/alice/keys', { quota => $_ } )->{status}, 400, 'a quota that makes no sense is refused'
        for {}, 5, { creates => -1 }, { creates => '1' }, { creates => 1, period => 'week' }, { clicks => 1 };

    my $key    = add_key( $node, 'alice', quota => { creates => 25, period => 'month' } );
    my $create = sub (%fields) { $node->api( POST => 'links', { url => 'https://example.com/first', %fields }, key => $key->{key} ) };
    is_deeply [ map { $create->( %{$_} )->{status} } {}, {}, { url => 'no url' } ], [ 201, 200, 400 ], 'a link is made, reused and refused';
    is $usage->($key)->{creates}, 1, 'only the new one counts';

    my $batch = sub ($n) {
        my $links = [ map { +{ url => "https://example.com/$n/$_" } } 1 .. 5 ];
        return map { $_->{error} // 'made' } @{ must( $nodes[ $n % 2 ]->api( POST => 'batch', { links => $links }, key => $key->{key} ) )->{results} };
    };
    is_deeply tally( in_parallel( 8, $batch ) ), { made => 24, too_many_requests => 16 }, 'batches on two nodes at once get exactly what is left';

    my $over = $create->( reuse => \0 );
    is_problem $over, 429, 'too_many_requests', qr/25 new links per month/, 'one more is refused';
    cmp_ok $over->{headers}{'retry-after'}, '>', 0, 'until the period ends';
    is $create->()->{status}, 200, 'a link is still reused';
    is $node->api( POST => 'links', { url => 'https://example.com/' }, key => $free )->{status}, 201, 'another key of the user is not affected';
    is $node->api( POST => 'users/alice/keys', {}, key => $key->{key} )->{status},                403, 'the key cannot make one without a quota';
    is $node->api( PATCH => 'users/alice', { password => 'way-out' }, key => $key->{key} )->{status}, 403, 'or set a password';
    $store->sql('UPDATE shortlink_usage SET period_end = 1');
    is $create->( reuse => \0 )->{status}, 201, 'the next period starts afresh';

    my $metered = add_key( $node, 'alice', quota => { redirects => 6, period => 'month' } );
    my ( $first, $second, $unmetered ) = map { link_of( $node, $_ ) } ( $metered->{key} ) x 2, $free;
    $node->get($first) for 1 .. 5;
    wait_until( 'the redirects to be stored', sub { $usage->($metered)->{redirects} == 5 } );
    is $nodes[1]->get($second)->{status}, 302, 'the last redirect of a quota is served';
    wait_until( 'the last one to be stored', sub { $usage->($metered)->{redirects} == 6 } );
    eventually_is sub { statuses( $_, $first ) }, 429, 'then the links of the key stop on every node' for @nodes;
    is $node->get($unmetered)->{status}, 302, 'but not those of other keys';
    must $node->api( DELETE => "users/alice/keys/$metered->{id}" );
    $node->reload;
    eventually_is sub { statuses( $node, $second ) }, 429, 'revoking the key does not free them';
};

finish;
