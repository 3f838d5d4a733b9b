# While the first copy is being built, all the lookups of one page share one wait.
use v5.36;
use lib 't/lib';

use Stack qw(eventually_is finish scratch_folder write_file);
use Stack::MariaDB;
use Stack::Proxy;
use Test::More;

my $store = Stack::MariaDB->start( patient => 1 );
my $paths = 'shortlink_code_charset path;';
Stack::Nginx->start( store => $store, server => $paths )->create( code => 'a/*', url => 'https://example.com/' );

my $root = scratch_folder();
write_file( "$root/site.txt", 'site' );
my $network = Stack::Proxy->start( to => $store );
$network->hold('code > ');
my $node = Stack::Nginx->start( store => $network, server => "root $root; $paths shortlink_try;", locations => 'location / { try_files /site.txt =500; }' );
$network->await_held;
eventually_is sub { $node->get('/a/b')->{status} }, 302, 'a prefix is found in the store';

# Each lookup is in time, but not the twenty and more before the prefix.
$network->set_delay(0.05);
is $node->get( '/a' . '/c' x 20 )->{content}, 'site', 'a path with many candidates goes on to the site when the wait is over';
$network->set_delay(0);
$network->release;

finish;
