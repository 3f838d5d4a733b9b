use lib 't/lib';
use Test::Shortlink;

run_tests();

__DATA__

=== TEST 1: the page names the API's prefix, and comes under a strict policy
--- config
location /admin/ { shortlink_dashboard /rest; }
--- request
GET /admin/
--- response_headers_like
Content-Type: text/html; charset=utf-8
Cache-Control: no-cache
Content-Security-Policy: default-src 'none'; script-src 'self'; style-src 'self'; .*frame-ancestors 'none'.*
--- response_body_like: <meta name="shortlink-api" content="/rest/">



=== TEST 2: a prefix without its last slash leads to the folder
--- config
location /ui { shortlink_dashboard /api/; }
--- request
GET /ui
--- error_code: 302
--- response_headers
Location: ./ui/



=== TEST 3: a page from another release still gets its files, which are then not kept
--- config
location /admin/ { shortlink_dashboard /api/; }
--- request eval
["GET /admin/000000000000/main.js", "GET /admin/000000000000/styles/base.css", "GET /admin/000000000000/vendor/chart.js"]
--- response_headers eval
["Content-Type: text/javascript; charset=utf-8\nCache-Control: no-store",
 "Content-Type: text/css; charset=utf-8",
 "Content-Type: text/javascript; charset=utf-8"]
--- response_body_like eval
["import", "--accent", "Chart.js v"]



=== TEST 4: other files and methods are refused
--- config
location /admin/ { shortlink_dashboard /api/; }
--- request eval
["GET /admin/nothing", "GET /admin/000000000000/index.html", "GET /admin/000000000000/", "POST /admin/\nx"]
--- error_code eval
[404, 404, 404, 405]
