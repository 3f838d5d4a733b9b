# The store's tests on Oracle's MySQL.
use v5.36;
use lib 't/lib';

use Fleet          qw(await_log destination make_link started_node);
use Stack          qw(finish);
use Stack::Engines qw(stack_tests_pass_on unit_tests_pass_on);
use Stack::MySQL;
use Test::More;

if ( my $why = Stack::MySQL->why_missing ) { plan skip_all => $why }

my $store = Stack::MySQL->start( lean => 1 );
unit_tests_pass_on($store);
stack_tests_pass_on( 'MySQL', qw(access/accounts access/blocks clicks/reports links/letter_case paths/codes store/damaged_rows store/old_statistics) );

subtest 'the certificate that the server has made for itself' => sub {
    $store->sql('DROP DATABASE shortlink; CREATE DATABASE shortlink; ALTER USER shortlink REQUIRE SSL');
    my $authority = 'ssl_ca=' . $store->folder . '/data/ca.pem';
    like await_log( Stack::Nginx->start( store => $store->directive($authority) ), qr/MySQL/ ), qr/TLS|SSL/, 'names no host';
    my $node = started_node( store => $store->directive("$authority ssl_verify=ca") );
    make_link( $node, 'link' );
    is destination( $node, 'link' ), 'link', 'and is taken with ssl_verify=ca';
};

finish;
