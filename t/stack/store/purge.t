use v5.36;
use lib 't/lib';

use Stack qw(each_store eventually_is finish is_problem wait_until);
use Stack::Accounts qw(add_user);
use Test::More;

sub remaining ($store) {
    return [ sort split /\n/, $store->sql('SELECT code FROM shortlink_links WHERE state <> 2') ];
}

each_store sub ($store) {
    my @nodes = map { Stack::Nginx->start( store => $store, http => 'shortlink_purge expired=2s;' ) } 1, 2;
    my ( $one, $two ) = @nodes;
    my $batch = sub ( $count, %fields ) {
        $one->api( POST => 'batch', { links => [ map { { url => "https://example.com/$_", %fields } } 1 .. $count ] } )->{json}{results};
    };

    my @forwarding = map { $_->{code} } @{ $batch->( 30, expires_at => '2019-01-01', expired_url => 'https://example.com/over' ) };
    my ($dead) = @{ $batch->( 80, expires_at => '2020-01-01', tags => ['old'], generator => 'hash' ) };
    $one->create( code => 'brief',   expires_in => 1 );
    $one->create( code => 'revived', expires_in => 3600 );

    # What a purge has in hand when the link is edited just after it was found.
    $store->sql(q{INSERT INTO shortlink_expiries (expires_at, namespace, code) VALUES (1, 'default', 'revived')});
    $one->create( code => 'plain' );
    $one->create( code => 'later', starts_at => '2999-01-01' );
    $one->create( code => 'import', created_at => '2015-01-01' );
    $two->get('/brief');

    wait_until( 'the purge', sub { $one->api( GET => 'links/brief' )->{status} == 404 } );
    is_deeply remaining($store), [ sort @forwarding, qw(revived plain later import) ], 'expired links go, and all that still redirect stay';
    is $store->sql('SELECT SUM(deleted) FROM shortlink_link_counts'), 81, 'four workers have deleted each link once';
    is $store->sql(q{SELECT COUNT(*) FROM shortlink_links WHERE state = 2 AND url <> ''}), 0, 'a purged link\'s URL is erased';
    is $two->get('/brief')->{status}, 410, 'a purged link is gone';
    is_problem $two->api( POST => 'links', { url => 'https://example.com/', code => 'brief' }, key => add_user( $two, 'next' ) ), 409, 'code_taken', qr/deleted link/,
        'its code is not given to another user\'s alias';
    isnt $two->create( url => $dead->{url}, generator => 'hash' )->{code}, $dead->{code}, 'nor by a generator';

    $one->api( PATCH => "links/$forwarding[0]", { expired_url => undef } );
    eventually_is sub { $one->api( GET => "links/$forwarding[0]" )->{status} }, 404, 'without its expired_url a link goes too';
};

each_store sub ($store) {
    my @nodes = map { Stack::Nginx->start( store => $store, http => 'shortlink_purge idle=120s; shortlink_namespace $host;' ) } 1, 2;
    my ( $one, $two ) = @nodes;
    $one->create( code => $_ ) for qw(idle clicked spooled);
    $one->create( code => $_, starts_at => '2999-01-01' ) for qw(later edited);
    $one->create( code => 'arranged', expires_at => '2999-01-01' );
    $one->api( POST => 'links', { url => 'https://example.com/', code => 'elsewhere' }, headers => { host => 'other.example' } );
    $one->api( POST => 'batch', { links => [ map { { url => 'https://example.com/', code => "fresh$_" } } 1 .. 1000 ] } );
    $one->create( code => 'import', created_at => '2015-01-01' );
    my $export = "code,url,created_at,updated_at\nexported,https://example.com/,2015-01-01,2015-01-01\n";
    $one->api( POST => 'import', $export, headers => { 'content-type' => 'text/csv' } );
    my $reused = $one->create( url => 'https://example.com/reused' )->{code};
    $two->create( url => 'https://example.com/reused' );
    $two->get('/clicked');
    wait_until( 'the click to be stored', sub { $one->api( GET => 'links/clicked' )->{json}{clicks} } );

    # A day passes, except that one link has only just reached the age, with a click still in a spool.
    my $age = 'UPDATE shortlink_links SET updated_at = updated_at - %1$d, created_us = created_us - %1$d000000 WHERE code IN (%2$s)';
    $store->sql( sprintf $age, 86_400, qq{'$reused', 'idle', 'clicked', 'edited', 'later', 'arranged', 'elsewhere'} );
    $one->api( PATCH => 'links/edited', { starts_at => undef } );
    $two->get('/spooled');
    $store->sql( sprintf q{UPDATE shortlink_links SET updated_at = %1$d, created_us = %1$d000000 WHERE code = 'spooled'}, time - 119 );

    wait_until( 'the purge', sub { !grep {/\A(?:idle|elsewhere)\z/} @{ remaining($store) } } );
    my @kept = @{ remaining($store) };
    is_deeply [ grep { !/fresh/ } @kept ], [ sort $reused, qw(arranged clicked edited exported import later spooled) ], 'only idle links go, in every namespace';
    is scalar( grep {/fresh/} @kept ), 1000, 'the walk passes new links by';
    eventually_is sub { $two->get('/idle')->{status} }, 410, 'an idle link is gone';
};

finish;
