use v5.36;
use lib 't/lib';

use Fleet              qw(await_log destination make_link started_node);
use Stack              qw(eventually eventually_is eventually_like finish free_port read_file write_file);
use Stack::Certificate qw(make_certificate);
use Stack::Proxy;
use Test::More;

my ( $tls, $stranger ) = map { make_certificate('IP:127.0.0.1') } 1, 2;

my $plain  = Stack::MariaDB->start( lean => 1, patient => 1 );
my $secure = Stack::MariaDB->start( lean => 1, patient => 1, arguments => [ "--ssl-cert=$tls->{cert}", "--ssl-key=$tls->{key}", '--bind-address=127.0.0.1,127.0.0.2,::1' ] );

sub directive ( $addresses, $options = q{} ) { return "shortlink_mysql $addresses database=shortlink user=shortlink password=secret timeout=6s $options;" }

sub is_refused ( $directive, $cause, $title ) {
    my $node = Stack::Nginx->start( store => $directive );
    await_log( $node, qr/the store is unavailable/ );
    return like destination( $node, 'link' ) . q{ } . $node->error_log, qr/\A503 .*unavailable: [^\n]*$cause/s, $title;
}

make_link( started_node( store => directive( '[::1]:' . $secure->port ) ), 'link' );
is destination( started_node( store => directive( 'unix:' . $secure->folder . '/socket' ) ), 'link' ), 'link',
    'a link that was made over IPv6 is read over a Unix socket';

subtest 'TLS' => sub {
    is_refused $secure->directive("ssl_ca=$stranger->{ca}"), qr/TLS|SSL/, 'a certificate from another authority is refused';
    is_refused directive( '127.0.0.2:' . $secure->port, "ssl_ca=$tls->{ca}" ), qr/TLS|SSL/, 'so is one for another host';
    is_refused $plain->directive("ssl_ca=$tls->{ca}"), qr/TLS|SSL/, 'and a server without TLS';
    is_refused $secure->directive("ssl_ca=$stranger->{ca} ssl_verify=ca"), qr/TLS: .*certificate/, 'ssl_verify=ca refuses another authority too';
    is_refused $plain->directive("ssl_ca=$tls->{ca} ssl_verify=ca"),       qr/TLS/,                'and a server without TLS';
    is $plain->sql('SHOW TABLES'), q{}, 'which is sent no statement';

    $secure->sql('ALTER USER shortlink REQUIRE SSL');
    is destination( started_node( store => $secure->directive("ssl_ca=$tls->{ca}") ), 'link' ), 'link', 'a good certificate is taken';
    is destination( started_node( store => directive( '127.0.0.2:' . $secure->port, "ssl_ca=$tls->{ca} ssl_verify=ca" ) ), 'link' ), 'link',
        'with ssl_verify=ca under any name';
    is_refused $secure->directive, qr/Access denied/, 'by a server that takes no plain connection';
};

subtest 'ssl_verify=ca, when the server changes' => sub {
    my $server = Stack::MariaDB->start( lean => 1, patient => 1, arguments => [ "--ssl-cert=$tls->{cert}", "--ssl-key=$tls->{key}" ] );
    my $both   = write_file( $server->folder . '/both.pem', read_file( $tls->{ca} ) . read_file( $stranger->{ca} ) );
    my $node   = started_node( store => $server->directive("ssl_ca=$both ssl_verify=ca"), workers => 1 );
    my $restart = sub (@arguments) { $server->stop; $server->{arguments} = \@arguments; $server->start };

    $restart->();
    eventually sub { $server->status('Aborted_connects') > 1 }, 'the node tries a server that has lost its TLS';
    is destination( $node, 'link' ), 503, 'and does not use it';
    $restart->( "--ssl-cert=$stranger->{cert}", "--ssl-key=$stranger->{key}" );
    eventually_is sub { destination( $node, 'link' ) }, 404, 'it takes a new certificate from a known authority';
};

subtest 'several addresses' => sub {
    started_node( store => $plain )->stop;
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
    eventually_like sub { $node->error_log }, qr/returning to MySQL \Q${\ $first->address}\E/, 'the node returns to it when it works again';
};

subtest 'a standby' => sub {
    $secure->sql('ALTER USER shortlink REQUIRE NONE');
    $plain->sql( $secure->backup );
    my $quiet = started_node( store => directive( $secure->address . q{ } . $plain->address ) );
    $secure->sql('SET GLOBAL read_only = ON');
    eventually_like sub { $quiet->error_log }, qr/turning to MySQL \Q${\ $plain->address}\E.*read-only/, 'a node that only reads leaves a primary that turns read-only';
    make_link( $quiet, 'promoted' );
    is destination( started_node( store => directive( $secure->address . q{ } . $plain->address ) ), 'promoted' ), 'promoted',
        'a read-only server among several is passed over, as it may lag';
    is destination( started_node( store => $secure ), 'link' ), 'link', 'a read-only server on its own still serves redirects';
};

finish;
