package Stack::Spider;

# MariaDB Spider over two data servers, set up from conf/spider/ by the steps in docs/operations.md.
# Options: proxied, which puts a Stack::Proxy before each data server; before_sharding, code that is given
# the node which creates the tables; source, another tree whose conf/spider/ sets it up.

use v5.36;
use parent 'Stack::MariaDB';

use Stack::Environment qw(project_root read_file wait_until);
use Stack::Nginx;
use Stack::Proxy;

sub conf_file ( $name, $source = undef ) { return ( $source // project_root() ) . "/conf/spider/$name" }

sub name   ($self) { return 'Spider' }
sub shards ($self) { return @{ $self->{shards} } }

sub routes ($self) { return @{ $self->{routes} } }

sub start ( $self, %options ) {
    return $self->SUPER::start if ref $self;
    $self = $self->SUPER::start( defaults => conf_file('spider.cnf'), %options );
    $self->{shards} = [ map { Stack::MariaDB->start( lean => $self->{lean} ) } 1, 2 ];

    my $node = Stack::Nginx->start( store => $self, workers => 1 );
    wait_until( 'the tables', sub { $node->get('/none')->{status} == 404 } );
    $self->{before_sharding}->($node) if $self->{before_sharding};
    $node->stop;

    my $schema = $self->backup('--no-data');
    $_->sql($schema) for $self->shards;
    $self->{routes} = [ map { $self->{proxied} ? Stack::Proxy->start( to => $_ ) : $_ } $self->shards ];
    $self->sql( read_file( conf_file('servers.sql') ) =~ s/'shard(\d)[.]example', PORT 3306/"'127.0.0.1', PORT " . $self->{routes}[ $1 - 1 ]->port/ger );
    $self->shard_tables( $self->{source} );
    return $self;
}

sub shard_tables ( $self, $source = undef ) { return $self->sql( read_file( conf_file( 'tables.sql', $source ) ) =~ s/;\s*\z//r ) }

1;
