use lib 't/lib';
use Test::Shortlink;

run_tests();

__DATA__

=== TEST 1: a new link redirects from the store, and then from memory
--- config
location /api/ { shortlink_api; }
location / { shortlink; add_header X-Source $shortlink_source; }
--- more_headers
Authorization: Bearer secret
--- request eval
["POST /api/v1/links\nurl=https://example.com/a&code=abc", "GET /abc", "HEAD /abc"]
--- error_code eval
[201, 302, 302]
--- response_headers eval
["Content-Type: application/json",
 "Location: https://example.com/a\nCache-Control: no-store\nX-Source: store",
 "Location: https://example.com/a\nX-Source: memory"]



=== TEST 2: an unknown code is 404, and text that cannot be a code is 400
--- config
location / { shortlink; }
--- request eval
["GET /nothing", "GET /", "GET /a%3Cb", "GET /" . "a" x 256, "GET /a%FF"]
--- error_code eval
[404, 404, 400, 400, 400]
--- response_body_like eval
["Not Found", "Not Found", "Invalid Code", "Invalid Code", "Invalid Code"]



=== TEST 3: a handler without a store fails with the mend
--- no_store
--- config
location / { shortlink; }
--- must_die
--- error_log
"shortlink" needs a store; add "shortlink_sqlite" or "shortlink_mysql" to the http block
