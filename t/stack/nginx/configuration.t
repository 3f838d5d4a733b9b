# A wrong setting fails `nginx -t` with the value and the mend.
use v5.36;
use lib 't/lib';

use Stack qw(eventually_is eventually_like finish scratch_folder write_file);
use Test::More;

my $sqlite = 'shortlink_sqlite links.db;';
my $mysql  = 'shortlink_mysql 127.0.0.1:1 database=a user=b';

for my $case (
    [ q{},                                             qr/"shortlink" needs a store; add/ ],
    [ "$sqlite $mysql;",                               qr/exactly one store/ ],
    [ 'shortlink_sqlite :memory:;',                    qr/":memory:".*name a file/ ],
    [ 'shortlink_mysql db database=a user=b;',         qr/"db".*use host:port/ ],
    [ 'shortlink_mysql 127.0.0.1:1 user=b;',           qr/needs database=/ ],
    [ "$mysql pasword=hunter2;",                       qr/"pasword=".*the options are.*password=/ ],
    [ "$mysql password_file=missing;",                 qr/"password_file=missing".*cannot read/ ],
    [ "$mysql ssl_verify=ca;",                         qr/"ssl_verify=ca".*ssl_ca=/ ],
    [ "$mysql ssl_ca=admin.key;",                      qr/"ssl_ca=admin.key".*PEM certificates/ ],
    [ "$mysql connections=0;",                         qr/"connections=0".*from 1 to 64/ ],
    [ "$mysql timeout=soon;",                          qr/"timeout=soon".*such as 250ms/ ],
    [ "$sqlite shortlink_redis 127.0.0.1:70000;",      qr/"127.0.0.1:70000".*use host:port/ ],
    [ "$sqlite shortlink_redis [::1]:1 mode=sentinel;", qr/needs master=/ ],
    [ "$sqlite shortlink_redis [::1]:1 mode=star;",    qr/"mode=star".*ring, sentinel, cluster/ ],
    [ "$sqlite shortlink_zone 10k;",                   qr/"10k".*at least 1m/ ],
    [ "$sqlite shortlink_zone 1m; shortlink_zone 2m;", qr/duplicate/ ],
    [ "$sqlite shortlink_bloom links=5 error=2;",      qr/"error=2".*fraction/ ],
    [ "$sqlite shortlink_status 200;",                 qr/"200".*301, 302, 307, 308/ ],
    [ "$sqlite shortlink_schemes https JavaScript;",   qr/"JavaScript".*remove this scheme/ ],
    [ "$sqlite shortlink_base_url s.example;",         qr/"s.example".*such as https:/ ],
    [ "$sqlite shortlink_namespace a/b;",              qr/"a\/b".*without spaces or slashes/ ],
    [ "$sqlite shortlink_code_max_length 5;",          qr/"shortlink_code_length" 7 is above.*lower/ ],
    [ "$sqlite shortlink_limit rate=10;",              qr/"rate=10".*such as 10r\/s/ ],
    [ "$sqlite shortlink_anonymous on;",               qr/needs a limit/ ],
    )
{
    my $output = Stack::Nginx->new( store => $case->[0] )->test_configuration;
    like $output, qr/\[emerg\] [^\n]*$case->[1].*test failed/s, "refused: $case->[0]";
    unlike $output, qr/hunter2/, 'without showing the password' if $case->[0] =~ /hunter2/;
}

like( Stack::Nginx->new( store => $sqlite, locations => 'location / { shortlink; shortlink_api; }' )->test_configuration,
    qr/location of its own/, 'two handlers cannot share a location' );
like( Stack::Nginx->new( store => "$mysql; shortlink_redis 127.0.0.1:1;" )->test_configuration,
    qr/test is successful/, 'servers that are down do not fail the test' );
is( Stack::Nginx->start( locations => 'location / { return 204; }' )->get(q{/})->{status}, 204, 'a module that is loaded and not used needs no store' );

my $store  = Stack::MariaDB->start( lean => 1, patient => 1 );
my $secret = write_file( scratch_folder() . '/password', " secret\r\n" );
my $edge   = Stack::Nginx->start( store => $store->directive('migrate=off') =~ s/password=secret/password_file=$secret/r );
is $edge->get('/abc')->{status}, 503, 'with migrate=off, an empty database is unavailable';
eventually_like sub { $edge->error_log }, qr/start one node without migrate=off/, 'and the log gives the mend';
my $centre = Stack::Nginx->start( store => $store, http => 'proxy_cache_path cache keys_zone=pages:1m;' );
$centre->create( code => 'abc' );
eventually_is sub { $edge->get('/abc')->{status} }, 302, 'until another node has migrated it';

$centre->get('/abc');
$centre->reload( store => $sqlite );
is $centre->get('/abc')->{status}, 404, 'a reload onto another store keeps none of the cached links';

finish;
