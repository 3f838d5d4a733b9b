package Stack::Copy;

# For tests of the copy on disk. An object is a store, a central node that edits it, and the network over which the
# nodes under test reach the truth.

use v5.36;

use Edges      qw(new_centre new_edge);
use Exporter   qw(import);
use File::Glob qw(bsd_glob);
use Fleet      qw(started_node);
use Stack      qw(read_file wait_until);
use Stack::Proxy;
use Test::More ();

our @EXPORT_OK = qw(each_origin copy_of await_copy copy_file copy_bytes);

# Runs the code as a subtest for each kind of node that has a copy.
sub each_origin ($code) {
    for my $kind ( split q{ }, $ENV{SHORTLINK_ORIGINS} // 'MariaDB Edge' ) {
        Test::More::subtest( "on $kind" => sub { $code->( __PACKAGE__->new($kind) ) } );
    }
    return;
}

sub new ( $class, $kind ) {
    my $store   = Stack::MariaDB->start( lean => 1, patient => 1 );
    my $centre  = started_node( new_centre( store => $store, workers => 1 ) );
    my $network = Stack::Proxy->start( to => $kind eq 'Edge' ? $centre : $store );
    return bless { kind => $kind, store => $store, centre => $centre, network => $network }, $class;
}

sub store   ($self) { return $self->{store} }
sub centre  ($self) { return $self->{centre} }
sub network ($self) { return $self->{network} }
sub is_edge ($self) { return $self->{kind} eq 'Edge' }

# The options of Stack::Nginx for a node with a copy. Its shared memory is bypassed, so each answer shows its source.
# More options: copy, the arguments of shortlink_copy; origin, more of the directive that names the store or the centre.
sub node_options ( $self, %options ) {
    my $copy = delete $options{copy} // 'on';
    $options{http} = "shortlink_copy $copy; shortlink_cache_bypass 1; " . ( $options{http} // q{} );
    return $self->is_edge ? new_edge( to => [ $self->{network} ], %options ) : ( store => $self->{network}->directive( $options{origin} // q{} ), %options );
}

# Kills the node, and starts it with other options.
sub restart ( $self, $node, %options ) {
    $node->crash if $node->is_running;
    %{$node} = ( %{$node}, $self->node_options(%options) );
    return $node->start;
}

sub start_node ( $self, %options ) { return started_node( $self->node_options(%options) ) }

sub copy_of ($node) { return $node->get('/health')->{json}{copy} }

# Waits until the copy has that status, and that many links if a number is given.
sub await_copy ( $node, $status, $links = undef ) {
    return wait_until( "the copy to be $status",
        sub { my $copy = copy_of($node); $copy->{status} eq $status && $copy->{links} == ( $links // $copy->{links} ) && $copy } );
}

sub copy_file ( $node, $name = 'links' ) { return ( bsd_glob $node->folder . "/shortlink_temp/copy-*/$name" )[0] }

# A compaction may rename a file while they are read.
sub copy_bytes ($node) {
    my $read = sub { [ map { read_file($_) } bsd_glob $node->folder . '/shortlink_temp/copy-*/*' ] };
    return join q{}, @{ wait_until( 'the files of the copy', sub { eval { $read->() } } ) };
}

1;
