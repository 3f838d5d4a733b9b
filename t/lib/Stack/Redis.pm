package Stack::Redis;

# A private Redis.
#
# Options:
#   arguments  a list for redis-server
#   password   that clients, replicas and cli() must give
#   tls        a result of make_certificate(): the port speaks only TLS
#   cluster    true for a member of a cluster, which form_cluster() then joins
#   sentinel   the lines of a configuration file: a Sentinel in place of a server

use v5.36;
use parent 'Stack::Server';

use Carp               qw(croak);
use IO::Socket::INET;
use Stack::Environment qw(free_port wait_until write_file);

sub command ($self) {
    my @command = ('redis-server');
    if ( $self->{sentinel} ) {
        my $path = $self->folder . '/sentinel.conf';
        write_file( $path, join q{}, map {"$_\n"} @{ $self->{sentinel} } ) if !-e $path;
        push @command, $path, '--sentinel';
    }
    else {
        push @command, '--save', q{}, '--repl-diskless-sync-delay', 0;
        push @command, map { ( $_, $self->{password} ) } qw(--requirepass --masterauth) if $self->{password};
    }
    push @command, '--bind', '127.0.0.1', '--dir', $self->folder, '--port', $self->{tls} ? 0 : $self->port;
    if ( my $tls = $self->{tls} ) {
        push @command, '--tls-port', $self->port, '--tls-cert-file', $tls->{cert}, '--tls-key-file', $tls->{key},
            '--tls-ca-cert-file', $tls->{ca}, qw(--tls-auth-clients no --tls-replication yes --tls-cluster yes);
    }
    push @command, qw(--cluster-enabled yes --cluster-node-timeout 3000 --cluster-port), $self->{bus_port} //= free_port()
        if $self->{cluster};
    return ( @command, @{ $self->{arguments} // [] } );
}

sub is_ready ($self) { return IO::Socket::INET->new( $self->address ) }

sub directive ( $self, $options = q{} ) { return 'shortlink_redis ' . $self->address . " $options;" }

# redis-cli's output, without its last line end.
sub cli ( $self, @words ) {
    my @access = (
        $self->{password} ? ( '--no-auth-warning', '-a', $self->{password} ) : (),
        $self->{tls} ? qw(--tls --insecure) : ()
    );
    my $output = $self->run_client( 'redis-cli', '-h', '127.0.0.1', '-p', $self->port, @access, @words ) // croak $self->{client_output};
    return $output =~ s/\n\z//r;
}

# The codes of the links that it holds.
sub codes ($self) { return map {m{/(.+)}} split /\n/, $self->cli( KEYS => 'shortlink:*' ) }

sub has_link ( $self, $code ) { return $self->cli( EXISTS => "shortlink:default/$code" ) }

sub cluster_id ($self) { return $self->{cluster_id} //= $self->cli(qw(CLUSTER MYID)) }

# Shares the slots evenly among the masters. The other servers join without any.
sub form_cluster ( $class, $masters, @others ) {
    my @all = ( @{$masters}, @others );
    for my $i ( keys @{$masters} ) {
        my ( $first, $end ) = map { int( 16_384 * $_ / @{$masters} ) } $i, $i + 1;
        $masters->[$i]->cli( qw(CLUSTER ADDSLOTSRANGE), $first, $end - 1 );
    }
    for my $i ( keys @all ) {
        $all[$i]->cli( qw(CLUSTER SET-CONFIG-EPOCH), $i + 1 );
        $all[$i]->cli( qw(CLUSTER MEET 127.0.0.1), $_->port, $_->{bus_port} ) for @all[ 0 .. $i - 1 ];
    }
    for my $server (@all) {
        wait_until( 'the cluster to form',
            sub { $server->cli(qw(CLUSTER INFO)) =~ /state:ok.*known_nodes:${\ scalar @all}\b/s && $server->cli(qw(CLUSTER NODES)) !~ /handshake/ } );
    }
    return;
}

1;
