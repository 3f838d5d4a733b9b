# Runs the flows of t/browser/flows/ in one Chromium. SHORTLINK_SCREENSHOTS=DIR keeps a picture of every page.
use v5.36;
use lib 't/lib';

use Browser qw(run_flows);
use Stack   qw(finish);

my $node = Stack::Nginx->start(
    store  => Stack::SQLite->start,
    redis  => Stack::Redis->start,
    server => 'shortlink_clicks log; shortlink_country $http_x_country; set_real_ip_from 127.0.0.1;' . <<'END',
location /paths/ {
    shortlink;
    shortlink_code_charset path;
    shortlink_namespace paths;
    shortlink_base_url $scheme://$http_host/paths/;
    location /paths/api/   { shortlink_api; }
    location /paths/admin/ { shortlink_dashboard /paths/api/; }
}
END
);

run_flows( 'flows', $node->url );

finish;
