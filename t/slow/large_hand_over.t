# Deleting a user whose links take longer to move than one call may.
use v5.36;
use lib 't/lib';

use Stack           qw(finish read_file);
use Stack::Accounts qw(add_user must);
use Stack::Ctl      qw(ctl);
use Test::More;

my $store = Stack::MariaDB->start( lean => 1, patient => 1 );
my $node  = Stack::Nginx->start( store => $store, workers => 1, server => 'access_log access.log;' );
my $key   = add_user( $node, 'ann' );
add_user( $node, 'bob' );
must $node->api( POST => 'batch', { links => [ map { { url => "https://example.com/$_" } } 1 .. 1000 ] }, key => $key );

# A hundred links then take a second and a half, and the pause after them half as long.
$store->sql('CREATE TRIGGER slow_edit BEFORE UPDATE ON shortlink_links FOR EACH ROW SET @slept = SLEEP(0.015)');

is ctl( $node, qw(user delete ann --links-to bob) )->{status}, 0, 'shortlinkctl deletes the user';
is must( $node->api( GET => 'users/bob' ) )->{links}, 1000, 'all links have been handed over';
is $node->api( GET => 'users/ann' )->{status},        404,  'and the user is gone';
like join( q{ }, read_file( $node->folder . '/access.log' ) =~ /"DELETE [^"]*" (\d+)/g ), qr/\A(?:202 )+204\z/, 'that took several calls';

finish;
