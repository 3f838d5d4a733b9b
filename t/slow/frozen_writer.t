use v5.36;
use lib 't/lib';

use Fleet qw(destination make_link started_node url_for);
use Stack qw(each_store finish in_background wait_until);
use Test::More;

local $ENV{SHORTLINK_STORES} = $ENV{SHORTLINK_STORES} // 'MariaDB';

each_store sub ($store) {
    my ( $frozen, $other ) = map { started_node( store => $store->directive('timeout=5s') ) } 1, 2;
    make_link( $frozen, 'link', 'old' );

    $store->sql('CREATE TRIGGER slow_edit BEFORE INSERT ON shortlink_changes FOR EACH ROW SET @slept = SLEEP(3 * NEW.has_edits)');
    my $edit = in_background sub { $frozen->api( PATCH => 'links/link', { url => url_for('new') } )->{status} };
    wait_until( 'the edit to hold the log', sub { $store->sql('SHOW PROCESSLIST') =~ /User sleep/ } );
    kill 'STOP', $frozen->workers;

    ok make_link( $other, 'meanwhile' ), 'a node that is frozen inside a transaction does not stop the others for good';
    is destination( $other, 'link' ), 'old', 'its edit is rolled back';

    kill 'CONT', $frozen->workers;
    my ($status) = $edit->();
    is destination( $frozen, 'link' ), $status == 200 ? 'new' : 'old', "once thawed, it gives an answer that is true ($status)";
    ok make_link( $frozen, 'afterwards' ), 'and writes again';
};

finish;
