use lib 't/lib';
use Test::Shortlink;

run_tests();

__DATA__

=== TEST 1: a new link redirects from the store, and then from memory
--- http_config
shortlink_poll_interval 1h;    # A late poll would send a visit to the store.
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



=== TEST 3: a code that was pasted from a sentence redirects
--- config
location /api/ { shortlink_api; }
location / { shortlink; }
--- more_headers
X-Api-Key: secret
--- request eval
["POST /api/v1/links\nurl=example.com&code=abc", map { "GET /abc$_" } "/", ".", ")", "%E3%80%82", "%20", "?fbclid=x",
 "%E2%80%8B", "%E3%80%91", "%3E", "%22", "]", "%EF%BC%8C%E5%9B%9ET%E9%80%80%E8%AE%A2", "%E2%80%89", "+"]
--- error_code eval
[201, (302) x 13, 400]
--- response_headers eval
["!Location", ("Location: https://example.com") x 13, "!Location"]



=== TEST 4: the code follows the location's prefix, or comes from a variable
--- config
location /api/ { shortlink_api; }
location /s/ { shortlink; }
location /t { shortlink; }
location = /go { shortlink $arg_c; }
location ~ ^/r/(.+)/end$ { shortlink $1; }
location /if/ { shortlink; if ($arg_x) { add_header X-If yes; } limit_except POST { allow all; } }
--- more_headers
X-Api-Key: secret
--- request eval
["POST /api/v1/links\nurl=example.com&code=a/%C3%A9",
 map { "GET $_" } "/s/a/%C3%A9", "/t/a/%C3%A9", "/go?c=a%2F%C3%A9", "/r/a/%C3%A9/end", "/if/a/%C3%A9", "/if/a/%C3%A9?x=1"]
--- error_code eval
[201, (302) x 6]
--- response_body_like eval
['"short_url":"http://localhost/s/a/%C3%A9"', ('^$') x 6]



=== TEST 5: errors go through error_page, and the variables go with them
--- config
location /api/ { shortlink_api; }
location / { shortlink; error_page 404 = @old; error_page 410 /gone.html; }
location @old { return 307 https://old.example/$shortlink_code?$shortlink_result; }
location = /gone.html { add_header X-Result $shortlink_result always; }
--- user_files
>>> gone.html
It was here once.
--- more_headers
X-Api-Key: secret
--- request eval
["GET /abc", "POST /api/v1/links\nurl=example.com&code=abc&enabled=false", "GET /abc"]
--- error_code eval
[307, 201, 410]
--- response_headers eval
["Location: https://old.example/abc?not_found", "!Location", "X-Result: gone"]
--- response_body_like eval
[".", ".", "It was here once"]



=== TEST 6: the variables describe the redirect
--- config
location /api/ { shortlink_api; }
location / {
    shortlink;
    add_header X-Visit "$shortlink_code $shortlink_target $shortlink_result $shortlink_campaign $shortlink_channel";
}
--- more_headers
X-Api-Key: secret
--- request eval
["POST /api/v1/links\nurl=example.com&code=abc&campaign=spring&channel=sms",
 "GET /abc.", "GET /abc?utm_source=news+letter%21", "GET /abc?utm_source=a%0D%0AX-Evil:1"]
--- error_code eval
[201, 302, 302, 302]
--- response_headers eval
["!X-Visit", map { "X-Visit: abc https://example.com ok spring $_\n!X-Evil" } "sms", "news letter!", "sms"]



=== TEST 7: each namespace has codes of its own
--- config
shortlink_namespace $host;
location /api/ { shortlink_api; }
location / { shortlink; }
--- more_headers eval
[map { "X-Api-Key: secret\nHost: $_.example" } qw(a b a B c c)]
--- request eval
[(map { "POST /api/v1/links\nurl=example.com/$_&code=abc" } qw(a b)), ("GET /abc") x 3, "GET /api/v1/links/abc"]
--- error_code eval
[201, 201, 302, 302, 404, 404]
--- response_headers eval
["!Location", "!Location", "Location: https://example.com/a", "Location: https://example.com/b", "!Location", "!Location"]



=== TEST 8: shortlink_cache_bypass skips shared memory unless it is empty or 0
--- http_config
shortlink_poll_interval 1h;    # A late poll would send a visit to the store.
--- config
location /api/ { shortlink_api; }
location / { shortlink; shortlink_cache_bypass $arg_fresh; add_header X-Source $shortlink_source; }
--- more_headers
X-Api-Key: secret
--- request eval
["POST /api/v1/links\nurl=example.com&code=abc", "GET /abc", "GET /abc?fresh=1", "GET /abc?fresh=0"]
--- error_code eval
[201, 302, 302, 302]
--- response_headers eval
["!X-Source", map { "X-Source: $_" } qw(store store memory)]



=== TEST 9: a location can narrow what a code may be
--- config
shortlink_code_charset base62;
location /api/ { shortlink_api; shortlink_reserved shop; }
location / { shortlink; shortlink_code_max_length 8; }
--- more_headers
X-Api-Key: secret
--- request eval
[(map { "POST /api/v1/links\nurl=example.com&code=$_" } qw(a-b shop admin)), "GET /a-b", "GET /123456789", "GET /12345678"]
--- error_code eval
[400, 400, 201, 400, 400, 404]



=== TEST 10: a link with the status 307 or 308 redirects every method
--- config
location /api/ { shortlink_api; }
location / { shortlink; }
--- more_headers
X-Api-Key: secret
--- request eval
[(map { "POST /api/v1/links\nurl=example.com&code=s$_&redirect_status=$_" } 307, 308, 301),
 map { ("PUT /s$_\nbody", "POST /s$_\nbody", "DELETE /s$_") } 307, 308, 301]
--- error_code eval
[(201) x 3, (307) x 3, (308) x 3, (405) x 3]
