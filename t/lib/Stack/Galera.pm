package Stack::Galera;

# A member of a Galera cluster on loopback. Stack::Galera->cluster(3) starts one, and returns its members.

use v5.36;
use parent 'Stack::MariaDB';

use Carp               qw(croak);
use Stack::Environment qw(free_port);

sub name ($self) { return 'Galera' }

sub cluster ( $class, $size ) {
    my @ports   = map { free_port() } 1 .. $size;
    my $peers   = join q{,}, map {"127.0.0.1:$_"} @ports;
    my @members = map { $class->new( peers => $peers, group_port => $_, ist_port => free_port(), sst_port => free_port() ) } @ports;
    {
        local $members[0]{is_first} = 1;
        $members[0]->start;
    }
    $_->start for @members[ 1 .. $#members ];
    return @members;
}

# Starts a member that crashed. It finds its place in the cluster's history first, as Debian's service does.
sub recover ($self) {
    my ($position) = ( $self->run_client( $self->command, '--wsrep-recover' ) // q{} ) =~ /Recovered position: (\S+)/
        or croak $self->{client_output};
    local $self->{arguments} = ["--wsrep-start-position=$position"];
    return $self->start;
}

sub command ($self) {
    my $options = "gmcast.listen_addr=tcp://127.0.0.1:$self->{group_port};ist.recv_addr=127.0.0.1:$self->{ist_port};gcache.size=16M";
    my @command = $self->SUPER::command;

    # State transfers use rsync's daemon, which gives up root's rights and could then not write the data.
    if ( $> == 0 ) {
        $self->run_client( qw(chown -R nobody), $self->folder ) // croak $self->{client_output};
        s/\A--user=root\z/--user=nobody/ for @command;
    }
    return (
        @command,
        qw(--wsrep-on=ON --wsrep-provider=/usr/lib/galera/libgalera_smm.so --binlog-format=ROW --innodb-autoinc-lock-mode=2),
        "--wsrep-cluster-address=gcomm://$self->{peers}",    "--wsrep-provider-options=$options",
        "--wsrep-node-address=127.0.0.1:$self->{group_port}", "--wsrep-node-name=member$self->{group_port}",
        "--wsrep-sst-receive-address=127.0.0.1:$self->{sst_port}", $self->{is_first} ? '--wsrep-new-cluster' : (),
    );
}

1;
