# A node looks for logins and quota periods that have ended once in ten minutes.
use v5.36;
use lib 't/lib';

use Stack           qw(each_store eventually_is finish);
use Stack::Accounts qw(add_key add_user link_of log_in must);
use Stack::Clock;
use Test::More;

each_store sub ($store) {
    my $clock = Stack::Clock->new( wakes_threads => 1 );
    my $node  = $clock->start_node( Stack::Nginx->new( store => $store, workers => 1 ) );
    add_user( $node, 'alice', password => 'a password' );
    must log_in( $node, 'alice', 'a password' );
    my $ended_login = $store->sql('SELECT id FROM shortlink_keys WHERE expires_at IS NOT NULL');
    my $live_login  = must( log_in( $node, 'alice', 'a password' ) )->{key};
    my $expired_key = add_key( $node, 'alice', expires_at => '2999-01-01' )->{id};
    my ( $ended, $running ) = map { add_key( $node, 'alice', quota => { creates => 5 } ) } 1, 2;
    link_of( $node, $_->{key} ) for $ended, $running;

    my $yesterday = time - 86_400;
    $store->sql("UPDATE shortlink_keys SET expires_at = $yesterday WHERE id IN ($ended_login, $expired_key)");
    $store->sql("UPDATE shortlink_usage SET period_end = $yesterday WHERE key_id = $ended->{id}");
    my $rows_of_key = sub ($id) { $store->sql("SELECT COUNT(*) FROM shortlink_keys WHERE id = $id") };

    $clock->advance(601);
    eventually_is sub { $rows_of_key->($ended_login) }, 0, 'a login that has ended is pruned';
    eventually_is sub { $store->sql('SELECT key_id FROM shortlink_usage') }, $running->{id}, 'so is a quota period, but not one that runs';
    is $node->api( GET => 'me', undef, key => $live_login )->{status}, 200, 'a login that has not ended stays';
    is $rows_of_key->($expired_key),                                   1,   'and so does an expired key that is no login';
};

finish;
