# A row that cannot be read fails alone, and by name.
use v5.36;
use lib 't/lib';

use Fleet           qw(await_log destination make_link started_node);
use Stack           qw(each_store eventually_is finish is_problem);
use Stack::Accounts qw(log_in must);
use Stack::Pending  qw(answer_to send_request);
use Test::More;

sub check_links ( $store, $node ) {
    my %damage = ( tags => q{'["a"'}, viewers => q{'{"a":1}'}, rules => q{'[{"url":5}]'}, state => 7, starts_at => '9000000000000000000' );
    $damage{expires_at} = q{'soon'} if $store->name eq 'SQLite';
    my @damaged = sort keys %damage;
    make_link( $node, $_ ) for 'sound', @damaged;
    $store->sql("UPDATE shortlink_links SET $_ = $damage{$_} WHERE code = '$_'") for @damaged;

    $node->freeze;
    my @visits = map { send_request( $node, "/$_" ) } 'sound', 'unknown', @damaged;
    $node->thaw;
    is_deeply [ map { answer_to($_) } @visits ], [ '302 https://example.com/sound', 404, (503) x @damaged ], 'the rest of a batch of lookups is answered';
    like $node->error_log, qr{the stored link "default/\w+" is damaged: its "\w+"}, 'the log names the link and the field';

    my %listed = map { $_->{code} => $_ } @{ must( $node->api( GET => 'links' ) )->{links} };
    is_deeply [ sort grep { $listed{$_}{damage} && !$listed{$_}{enabled} } keys %listed ], \@damaged, 'a list marks the damaged links';
    ok $listed{sound}{enabled}, 'and holds the others';
    like $node->api( GET => 'export' )->{content}, qr/^sound,/m, 'so does an export';
    is_problem $node->api( PATCH => 'links/viewers', { enabled => \1 } ), 409, 'conflict', qr/"viewers" is damaged/,
        'an edit is refused, since it would drop what could not be read';
    is_deeply [ map { $node->api( DELETE => "links/$_" )->{status} . q{ } . destination( $node, $_ ) } @damaged ], [ ('204 410') x @damaged ],
        'each can be deleted';
    return;
}

sub check_blocks ( $store, $node ) {
    my @blocks = map { must $node->api( POST => 'blocks', $_ ) } { ip => '127.0.0.7' }, { ip => '127.0.0.8' }, { domain => 'example.com' };
    $store->sql(q{UPDATE shortlink_blocks SET target = '127.0.0.x' WHERE target LIKE '127.0.0.7%'});
    $store->sql(q{UPDATE shortlink_blocks SET target = ' Example.COM.' WHERE target = 'example.com'});
    $node->stop;
    $node->start;
    my $from = sub ($address) { $node->request( GET => '/unknown', from => $address )->{status} };
    like await_log( $node, qr/block on "127.0.0.x"/ ), qr/\[error\].*cannot be enforced/, 'a block that does not parse is reported';
    is $from->('127.0.0.8'),          403, 'the others hold';
    is destination( $node, 'sound' ), 403, 'even one that was written in another form';
    is $node->api( DELETE => "blocks/$blocks[0]{id}" )->{status}, 204, 'it can be lifted';
    must $node->api( POST => 'blocks', { ip => '127.0.0.7' } );
    is $from->('127.0.0.7'), 403, 'and added again';
    return;
}

sub check_state_file ($node) {
    $node->stop;
    my ($file) = glob $node->folder . '/shortlink_temp/node-*.state';
    $node->run_client( 'sqlite3', $file, q{UPDATE facts SET head = 'lost'} ) // die "$node->{client_output}\n";
    $node->start;
    like await_log( $node, qr/state file is damaged/ ), qr/\[error\]/, 'a saved position that cannot be read is reported';
    eventually_is sub { $node->run_client( 'sqlite3', $file, 'SELECT reset_at >= head AND head > 0 FROM facts' ) }, "1\n",
        'and the new file trusts nothing from before';
    return;
}

# No machine has the four terabytes that this hash asks for.
sub check_password ( $store, $node ) {
    must $node->api( POST => 'users', { name => 'alice', password => 'her password' } );
    $store->sql(q{UPDATE shortlink_users SET password_hash = REPLACE(password_hash, 'm=19456', 'm=4294967295') WHERE name = 'alice'});
    is_problem log_in( $node, 'alice', 'her password' ), 503, 'unavailable', qr/out of memory/, 'a lack of memory is no wrong password';
    return;
}

each_store sub ($store) {
    my $node = started_node( store => $store, workers => 1 );
    check_links( $store, $node );
    check_blocks( $store, $node );
    check_state_file($node);
    check_password( $store, $node );
};

finish;
