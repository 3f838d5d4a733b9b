use v5.36;
use lib 't/lib';

use Fleet qw(destination make_link started_node url_for);
use Stack qw(each_store eventually finish in_background wait_until);
use Stack::Threads qw(freeze_processes);
use Test::More;

local $ENV{SHORTLINK_STORES} = $ENV{SHORTLINK_STORES} // 'MariaDB';

each_store sub ($store) {
    my ( $frozen, $other ) = map { started_node( store => $store->directive('timeout=10s') ) } 1, 2;
    make_link( $frozen, 'link', 'old' );

    # An edit waits inside its transaction for as long as this client has the gate.
    open my $keeper, '|-', $store->client or die "cannot start a client: $!\n";    ## no critic (RequireBriefOpen)
    $keeper->printflush("DO GET_LOCK('gate', 0);\n");
    wait_until( 'the gate to be shut', sub { !$store->sql(q{SELECT IS_FREE_LOCK('gate')}) } );
    $store->sql(q{CREATE TRIGGER gate BEFORE INSERT ON shortlink_changes FOR EACH ROW SET @passed = IF(NEW.has_edits, GET_LOCK('gate', 600), 1)});
    my $edit = in_background sub { $frozen->api( PATCH => 'links/link', { url => url_for('new') } )->{status} };
    wait_until( 'the edit to hold the log', sub { $store->sql('SHOW PROCESSLIST') =~ /User lock/ } );
    freeze_processes( $frozen->workers );
    $keeper->printflush("DO RELEASE_LOCK('gate');\n");

    eventually sub { $other->api( POST => 'links', { url => url_for('meanwhile') } )->{success} },
        'a node that is frozen inside a transaction does not stop the others for good';
    is destination( $other, 'link' ), 'old', 'its edit is rolled back';

    kill 'CONT', $frozen->workers;
    my ($status) = $edit->();
    is destination( $frozen, 'link' ), $status == 200 ? 'new' : 'old', "once thawed, it gives an answer that is true ($status)";
    eventually sub { $frozen->api( POST => 'links', { url => url_for('afterwards') } )->{success} }, 'and writes again';
    close $keeper or die "the gate's client failed\n";
};

finish;
