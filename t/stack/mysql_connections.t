use v5.36;
use lib 't/lib';

use Fleet qw(await_log destination make_link started_node);
use Stack qw(wait_until finish free_port scratch_folder);
use Stack::Proxy;
use Test::More;

my $folder = scratch_folder();

# Self-signed, so each is its own authority.
for ( [ server => 'IP:127.0.0.1' ], [ stranger => 'IP:127.0.0.1' ] ) {
    my ( $name, $subject ) = @{$_};
    Stack::Server->new->run_client( qw(openssl req -x509 -newkey rsa:2048 -nodes -days 2 -subj), "/CN=$name", '-addext', "subjectAltName=$subject",
        '-keyout', "$folder/$name.key", '-out', "$folder/$name.pem" ) // die "cannot make a certificate\n";
}

my $plain  = Stack::MariaDB->start;
my $secure = Stack::MariaDB->start( arguments => [ "--ssl-cert=$folder/server.pem", "--ssl-key=$folder/server.key", '--bind-address=127.0.0.1,127.0.0.2,::1' ] );

sub directive ( $addresses, $options = q{} ) { return "shortlink_mysql $addresses database=shortlink user=shortlink password=secret $options;" }

sub is_refused ( $directive, $cause, $title ) {
    my $node = Stack::Nginx->start( store => $directive );
    await_log( $node, qr/the store is unavailable/ );
    return like destination( $node, 'link' ) . q{ } . $node->error_log, qr/\A503 .*unavailable: [^\n]*$cause/s, $title;
}

make_link( started_node( store => directive( '[::1]:' . $secure->port ) ), 'link' );
is destination( started_node( store => directive( 'unix:' . $secure->folder . '/socket' ) ), 'link' ), 'link',
    'a link that was made over IPv6 is read over a Unix socket';

subtest 'TLS' => sub {
    is_refused $secure->directive("ssl_ca=$folder/stranger.pem"), qr/TLS|SSL/, 'a certificate from another authority is refused';
    is_refused directive( '127.0.0.2:' . $secure->port, "ssl_ca=$folder/server.pem" ), qr/TLS|SSL/, 'so is one for another host';
    is_refused $plain->directive("ssl_ca=$folder/server.pem"), qr/TLS|SSL/, 'and a server without TLS';
    is $plain->sql('SHOW TABLES'), q{}, 'which is sent no statement';

    $secure->sql('ALTER USER shortlink REQUIRE SSL');
    is destination( started_node( store => $secure->directive("ssl_ca=$folder/server.pem") ), 'link' ), 'link', 'a good certificate is taken';
    is_refused $secure->directive, qr/Access denied/, 'by a server that takes no plain connection';
};

subtest 'several addresses' => sub {
    my $first = Stack::Proxy->start( to => $plain );
    my $node  = started_node( store => directive( join q{ }, '127.0.0.1:' . free_port(), $first->address, $plain->address ) );
    make_link( $node, "link$_", 'found' ) for 1 .. 20;
    like $node->error_log, qr/turning to MySQL \Q${\ $first->address}\E/, 'a dead address is passed over';

    $first->freeze;
    await_log( $node, qr/turning to MySQL \Q${\ $plain->address}\E/ );
    $node->reload;
    is_deeply [ map { destination( $node, "link$_" ) } 1 .. 20 ], [ ('found') x 20 ], 'so is a frozen one, by new workers too';
    is scalar( () = $node->error_log =~ /turning to/g ), 2, 'which is found out once';

    $first->thaw;
    ok await_log( $node, qr/returning to MySQL \Q${\ $first->address}\E/ ), 'the node returns to it when it works again';
};

subtest 'a standby' => sub {
    $secure->sql('ALTER USER shortlink REQUIRE NONE');
    my $quiet = started_node( store => directive( $secure->address . q{ } . $plain->address ) );
    $secure->sql('SET GLOBAL read_only = ON');
    ok wait_until( 'the switch', sub { destination( $quiet, 'link1' ) eq 'found' } ), 'a node that only reads leaves a primary that turns read-only';
    is destination( started_node( store => directive( $secure->address . q{ } . $plain->address ) ), 'link1' ), 'found',
        'a read-only server among several is passed over, as it may lag';
    is destination( started_node( store => $secure ), 'link' ), 'link', 'a read-only server on its own still serves redirects';
};

finish;
