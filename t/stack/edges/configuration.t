use v5.36;
use lib 't/lib';

use Edges qw(key_file $EDGE_LOCATIONS);
use Stack qw(finish free_port);
use Test::More;

my $key    = key_file('edge-secret');
my $url    = 'http://127.0.0.1:' . free_port() . '/edge';
my $origin = "shortlink_origin $url key_file=$key;";
my $sqlite = 'shortlink_sqlite links.db;';

sub verdict ( $http, $location = q{} ) { return Stack::Nginx->new( http => $http, locations => "$EDGE_LOCATIONS $location" )->test_configuration }

like verdict($origin), qr/test is successful/, 'a URL and a key make an edge, also while the centre is down';

for (
    [ qr/needs key_file=/,                     "shortlink_origin $url;" ],
    [ qr/cannot read/,                         "shortlink_origin $url key_file=missing;" ],
    [ qr/"centre.example".*such as https:/,    "shortlink_origin centre.example key_file=$key;" ],
    [ qr/such as https:/,                      "shortlink_origin $url/?x key_file=$key;" ],
    [ qr/such as https:/,                      "shortlink_origin ftp://127.0.0.1/ key_file=$key;" ],
    [ qr/list each URL once/,                  "shortlink_origin $url $url/ key_file=$key;" ],
    [ qr/only an https URL/,                   "shortlink_origin $url key_file=$key ssl_ca=$key;" ],
    [ qr/"shortlink_sqlite" and "shortlink_origin"/, "$origin $sqlite" ],
    [ qr/"shortlink_redis" and "shortlink_origin"/,  "shortlink_redis 127.0.0.1:1; $origin" ],
    [ qr/"shortlink_bloom" and "shortlink_origin"/,  "$origin shortlink_bloom links=5;" ],
    [ qr/"shortlink_purge" and "shortlink_origin"/,  "$origin shortlink_purge expired=off;" ],
    [ qr/"shortlink_node_name".*255 bytes/,    "$origin shortlink_node_name " . 'n' x 256 . q{;} ],
    [ qr/"proxy_pass" to the centre/,          $origin, 'location /api/ { shortlink_api; }' ],
    [ qr/"proxy_pass" to the centre/,          $origin, 'location /new { shortlink_create; }' ],
    [ qr/"proxy_pass" to the centre/,          $origin, "location /edge/ { shortlink_serve_edges $key; }" ],
    [ qr/is also an admin key/,                $sqlite, 'location /edge/ { shortlink_serve_edges admin.key; }' ],
    )
{
    my ( $cause, @configuration ) = @{$_};
    like verdict(@configuration), qr/\[emerg\] [^\n]*$cause.*test failed/s, 'refused: ' . substr "@configuration" =~ s/\Q$key\E/KEY/gr =~ s/\Q$url\E/URL/gr, 0, 110;
}

finish;
