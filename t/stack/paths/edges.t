# Path codes on an edge: with a copy of the links, and without.
use v5.36;
use lib 't/lib';

use Edges         qw(must_sync start_centre start_edge);
use Stack         qw(eventually_is finish wait_until);
use Stack::Clicks qw(metric);
use Stack::SQLite;
use Test::More;

my $PATHS = 'shortlink_code_charset path;';
my $LONG  = 'x' x 1020;
my %LINKS = ( 'blog/*' => 'https://blog.example/*', 'page' => '/bare', 'page?id=7' => '/seven', 'a b/' => '/folder', '/' => '/home', $LONG => '/long' );
my %RIGHT = (
    '/blog/2020/a%2Fb' => 'https://blog.example/2020/a%2Fb',
    '/page?id=8'       => '/bare',
    '/page?id=7'       => '/seven',
    '/a%20b/'          => '/folder',
    '/'                => '/home',
    "/$LONG"           => '/long',
    '/ANY/case'        => '/any',
);

sub locations ($edge) { return { map { $_ => $edge->get($_)->{location} } keys %RIGHT } }

sub needs_no_read ($edge) {
    my $reads = metric( $edge, 'store_reads_total' );
    locations($edge);
    return metric( $edge, 'store_reads_total' ) == $reads;
}

for my $copy (qw(on off)) {
    subtest "with the copy $copy" => sub {
        my $centre = start_centre( store => Stack::SQLite->start, server => $PATHS );
        $centre->create( code => $_,         url => $LINKS{$_} ) for keys %LINKS;
        $centre->create( code => 'Any/Case', url => '/any', ignore_case => \1 );
        my $edge = start_edge( to => [$centre], http => "$PATHS shortlink_copy $copy;" );
        is_deeply locations($edge), \%RIGHT, 'every kind of code redirects';
        eventually_is sub { $centre->api( GET => 'links/blog%2F*/stats' )->{json}{clicks} }, 1, 'a click reaches the prefix at the centre';

        $centre->create( code => 'new/*', url => '/here' );
        is $edge->get('/new/x?y')->{location}, '/here', 'a new prefix never gives 404';
        $centre->create( code => 'blog/2021/*', url => '/year/*' );
        must_sync($centre);
        is $edge->get('/blog/2021/x')->{location}, '/year/x', 'after a sync, a longer prefix wins over the cached one';

        wait_until( 'the edge to know its codes', sub { needs_no_read($edge) } );
        $centre->stop;
        is_deeply locations($edge), \%RIGHT, 'they redirect while the centre is away';
        is $edge->get('/blog/never/seen?x')->{location}, 'https://blog.example/never/seen', 'and so does a new path under a prefix';
    };
}

finish;
