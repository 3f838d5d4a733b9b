package Fleet;

# Steps for tests in which servers come and go. A link is known by the last word of its URL.

use v5.36;

use Carp     qw(croak);
use Exporter qw(import);
use Stack    qw(project_root read_file wait_until);

our @EXPORT_OK = qw(started_node start_balancer await_log url_for make_link edit_link destination await_destination insert_links);

# Takes the options of Stack::Nginx, and returns once the node reads its store.
sub started_node (%options) {
    my $node = Stack::Nginx->start(%options);
    wait_until( 'the node to reach its store', sub { $node->get('/no-such-code')->{status} == 404 } );
    return $node;
}

# The manual's balancer, in front of three nodes.
sub start_balancer (@nodes) {
    my ( $upstream, $location ) = read_file( project_root() . '/docs/operations.md' ) =~ /^(upstream .*?^})\n.*?^( +location .*?^ +})/ms;
    $upstream =~ s/10[.]0[.]0[.]1(\d):8080/$nodes[ $1 - 1 ]->address/ge;
    return Stack::Nginx->start( plain => 1, http => $upstream, locations => $location, quiet => 1 );
}

# Waits until the server has logged the pattern $times, and returns that line.
sub await_log ( $server, $pattern, $times = 1 ) {
    return wait_until( "$pattern in the log", sub { ( grep {/$pattern/} split /\n/, $server->error_log )[ $times - 1 ] }, 600 );
}

sub url_for ($word) { return "https://example.com/$word" }

# These two try again while the store is out of reach.
sub make_link ( $node, $code, $word = $code ) {
    return acknowledged( $node, POST => 'links', { code => $code, url => url_for($word) }, headers => { 'idempotency-key' => "$code $word" } );
}
sub edit_link ( $node, $code, $word ) { return acknowledged( $node, PATCH => "links/$code", { url => url_for($word) } ) }

sub acknowledged ( $node, @request ) {
    my $reply = wait_until( 'a write', sub { my $got = $node->api(@request); $got->{status} != 503 && $got } );
    croak "a write was refused: $reply->{content}" if !$reply->{success};
    return $reply->{json};
}

# The word that the code leads to, or the status if it is no redirect.
sub destination ( $node, $code ) {
    my $reply = $node->get("/$code");
    return $reply->{location} ? $reply->{location} =~ s{\A.*/}{}r : $reply->{status};
}

sub await_destination ( $node, $code, $word ) {
    return wait_until( "/$code to give $word", sub { destination( $node, $code ) eq $word } );
}

# Puts the links "c1" and onwards into the table, past the change log.
sub insert_links ( $store, $count, $namespace = 'default' ) {
    my $rows = join q{,}, map {"('$namespace', 'c$_', 0, 'https://example.com/c$_', 'admin', $_, 1)"} 1 .. $count;
    return $store->sql("INSERT INTO shortlink_links (namespace, code, state, url, owner, created_us, updated_at) VALUES $rows");
}

1;
