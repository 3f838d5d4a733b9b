# What path codes cost the store, and that they work without it.
use v5.36;
use lib 't/lib';

use Edges         qw(must_sync);
use Fleet         qw(started_node);
use Stack         qw(each_store eventually finish tally wait_until);
use Stack::Clicks qw(metric);
use Stack::MariaDB;
use Test::More;

my $PATHS = 'shortlink_code_charset path;';
my %LINKS = ( 'blog/*' => '/prefix', 'blog/feed' => '/feed', 'page' => '/bare', 'page?id=7' => '/seven' );

# Each call visits paths that no node has seen.
sub new_visits ($node) {
    state $round = 0;
    ++$round;
    return tally( map { $node->get($_)->{location} // 'none' } map { ( "/blog/$round/$_", "/page?id=$round-$_", '/ANY/case' ) } 1 .. 10 );
}

sub needs_no_read ($node) {
    my $reads = metric( $node, 'store_reads_total' );
    new_visits($node);
    return metric( $node, 'store_reads_total' ) == $reads;
}

sub node_with_links ($store) {
    my $node = started_node( store => $store, server => $PATHS );
    $node->create( code => $_,         url => $LINKS{$_} ) for keys %LINKS;
    $node->create( code => 'Any/Case', url => '/any', ignore_case => \1 );
    must_sync($node);
    wait_until( 'the node to know its codes', sub { needs_no_read($node) } );
    return $node;
}

my %EACH = ( '/prefix' => 10, '/bare' => 10, '/any' => 10 );

each_store sub ($store) {
    my $node = node_with_links($store);
    ok metric( $node, 'store_reads_total' ), 'the first visits read the store';
    eventually sub { needs_no_read($node) }, 'new paths under a cached prefix, new queries and other spellings do not';
    is_deeply new_visits($node), \%EACH, 'and reach their links';
};

my $store = Stack::MariaDB->start( patient => 1 );
my $node  = node_with_links($store);
$store->stop;
is_deeply new_visits($node), \%EACH, 'they go on while the store is down';
is $node->get('/blog/feed')->{status}, 503, 'but a cached prefix does not stand in for a more exact link that is not cached';

finish;
