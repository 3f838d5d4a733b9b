package Edges;

# Centres and edges for tests. Both are a Stack::Nginx, and take its options.

use v5.36;

use Carp     qw(croak);
use Exporter qw(import);
use Stack    qw(scratch_folder wait_until write_file);

our @EXPORT_OK = qw(new_centre start_centre new_edge start_edge origin_directive key_file sync must_sync listed_node $EDGE_KEY $EDGE_LOCATIONS);

our $EDGE_KEY       = 'edge-secret';
our $EDGE_LOCATIONS = 'location / { shortlink; } location = /metrics { shortlink_metrics; } location = /health { shortlink_health; }';

sub key_file (@keys) { return write_file( scratch_folder() . '/keys', join "\n", @keys, q{} ) }

# The options for a node that serves edges at /edge/. More options: keys, the path of their file; serve, more arguments
# of the directive; tls, a Stack::Certificate. With that, `door` is set to where it listens over TLS.
sub new_centre (%options) {
    my $keys = $options{keys} // key_file($EDGE_KEY);
    $options{server} .= "location /edge/ { shortlink_serve_edges $keys @{[ $options{serve} // q{} ]}; }";
    if ( my $tls = $options{tls} ) {
        $options{door} = Stack::Server->new;
        $options{server} .= 'listen ' . $options{door}->address . " ssl backlog=4096; ssl_certificate $tls->{cert}; ssl_certificate_key $tls->{key};";
    }
    return %options;
}

sub start_centre (%options) { return await_origin( Stack::Nginx->start( new_centre(%options) ) ) }

# Options: to, the servers that it asks; tls, their Stack::Certificate; key; origin, more arguments of the directive.
# The timeout is long, since a busy machine is no outage.
sub origin_directive (%options) {
    my @urls = map { ( $options{tls} ? 'https' : 'http' ) . '://' . $_->address . '/edge/' } @{ $options{to} };
    my $key  = key_file( $options{key} // $EDGE_KEY );
    return "shortlink_origin @urls key_file=$key " . ( $options{tls} ? "ssl_ca=$options{tls}{ca} " : q{} ) . ( $options{origin} // 'timeout=20s' ) . q{;};
}

# The options for an edge, from those of origin_directive and a name.
sub new_edge (%options) {
    $options{http} .= " shortlink_node_name $options{name};" if $options{name};
    return ( locations => $EDGE_LOCATIONS, %options, store => origin_directive(%options) );
}

sub start_edge (%options) { return await_origin( Stack::Nginx->start( new_edge(%options) ) ) }

sub await_origin ($node) {
    wait_until( 'the node to reach its origin', sub { $node->get('/no-such-code')->{status} == 404 } );
    return $node;
}

sub sync ( $centre, $seconds ) { return $centre->api( POST => 'sync', { timeout => $seconds } )->{json} }

sub must_sync ($centre) {
    my $reply = sync( $centre, 50 );
    croak "not all nodes are in step: @{ $reply->{waiting_for} // [ $reply->{detail} ] }" if !$reply->{synced};
    return;
}

# What v1/nodes says of the node with that name, or an empty hash.
sub listed_node ( $centre, $name ) {
    return ( grep { $_->{name} eq $name } @{ $centre->api( GET => 'nodes' )->{json}{nodes} } )[0] // {};
}

1;
