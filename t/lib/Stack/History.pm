package Stack::History;

# For tests of history, and of deleted and renamed links. $node is a Stack::Nginx.

use v5.36;

use Exporter        qw(import);
use Stack           qw(wait_until);
use Stack::Accounts qw(must);
use Stack::Clicks   qw(flood metric spool_files);

our @EXPORT_OK = qw(caller_with all_pages spool await_uploads);

# A function that takes a method, a path of the API, a body and options, and calls with that key.
sub caller_with ( $node, $key ) {
    return sub ( $method, $path, $body = undef, %options ) { $node->api( $method, $path, $body, key => $key, %options ) };
}

# The items of the list $name, from all pages of a path that has a query.
sub all_pages ( $call, $path, $name ) {
    my ( @items, $cursor );
    do {
        my $page = must $call->( GET => $path . ( defined $cursor ? "&cursor=$cursor" : q{} ) );
        push @items, @{ $page->{$name} };
        $cursor = $page->{next_cursor};
    } while ( defined $cursor );
    return \@items;
}

# As flood() of Stack::Clicks, and waits until the clicks are in the spool.
sub spool ( $node, $clicks, $request ) {
    my $spooled = metric( $node, 'clicks_spooled_total' );
    flood( $node, $clicks, $request );
    wait_until( 'the spool', sub { metric( $node, 'clicks_spooled_total' ) == $spooled + $clicks } );
    return;
}

sub await_uploads (@nodes) { return wait_until( 'the uploads', sub { !grep { spool_files($_) } @nodes } ) }

1;
