use lib 't/lib';
use Test::Shortlink;

run_tests();

__DATA__

=== TEST 1: shortlink_create answers with the short URL, to JSON and to a form
--- config
shortlink_base_url https://s.example;
location /data/shorten { shortlink_create; }
--- more_headers eval
[map { "Authorization: bearer secret\n$_" } "Content-Type: application/json", "Accept: application/json, text/plain", "Accept: text/plain"]
--- request eval
[qq(POST /data/shorten\n{"url":"https://example.com/","code":"a"}), "POST /data/shorten\nurl=example.com&tags=x,y&title=", "POST /data/shorten\nurl=example.com&code=b"]
--- error_code eval
[200, 200, 200]
--- response_body_like eval
['^\{"code":"a","url":"https://s.example/a"\}$', '^\{"code":"(\w{7})","url":"https://s.example/\1"\}$', '^https://s.example/b\z']



=== TEST 2: shortlink_create takes only POST
--- config
location /data/shorten { shortlink_create; }
--- request
GET /data/shorten?url=example.com
--- error_code: 405
--- response_headers
Allow: POST
Content-Type: application/problem+json



=== TEST 3: the base URL is the request's own unless it is set, and then the port does not show
--- config
location /plain { shortlink_create; }
location /proxied { shortlink_create; shortlink_base_url https://$host/; }
--- more_headers
X-Api-Key: secret
Host: s.example:8080
Accept: text/plain
--- request eval
["POST /plain\nurl=example.com&code=a", "POST /proxied\nurl=example.com&code=b"]
--- error_code eval
[200, 200]
--- response_body eval
["http://s.example:8080/a", "https://s.example/b"]



=== TEST 4: no link may point to its own short URL on any server here
--- http_config
server { listen unix:$TEST_NGINX_SERVROOT/logs/other.sock; server_name other.example; location /s/ { shortlink; } }
--- config
shortlink_base_url https://s.example/;
location /data/shorten { shortlink_create; }
location / { shortlink; }
--- more_headers
X-Api-Key: secret
--- request eval
[map { "POST /data/shorten\ncode=abc&url=$_" } qw(http://S.example/abc http://localhost/abc other.example/s/abc other.example/abc)]
--- error_code eval
[400, 400, 400, 200]



=== TEST 5: a location can allow other schemes and limit the length
--- config
location /data/shorten { shortlink_create; shortlink_schemes https mailto; shortlink_url_max_length 30; }
--- more_headers
X-Api-Key: secret
--- request eval
[map { "POST /data/shorten\nurl=$_" } 'mailto:a@example.com', "http://example.com/", "https://example.com/1234567890", "https://example.com/12345678901"]
--- error_code eval
[200, 400, 200, 400]
--- response_body_like eval
["code", "allowed are https, mailto", "code", "the limit is 30"]



=== TEST 6: openapi.json needs no key, and names the location's prefix
--- config
location /rest/ { shortlink_api; }
--- request
GET /rest/v1/openapi.json
--- response_body_like: "openapi":"3\.1\.0".*"/v1/links".*"servers":\[\{"url":"/rest"\}\]



=== TEST 7: without an admin key, the API is closed
--- http_config
shortlink_sqlite shortlink_temp/links.db;
--- config
location /api/ { shortlink_api; }
--- more_headers eval
["Authorization: Bearer", "Authorization: Bearer secret"]
--- request eval
[("GET /api/v1/links") x 2]
--- error_code eval
[401, 401]



=== TEST 8: pages on an allowed origin may call the API, and no others
--- config
location /api/ { shortlink_api; shortlink_cors https://app.example; }
--- more_headers eval
["Origin: https://app.example\nAccess-Control-Request-Method: POST", "Origin: https://app.example", "Origin: https://other.example"]
--- request eval
["OPTIONS /api/v1/links", ("GET /api/v1/links") x 2]
--- error_code eval
[204, 401, 401]
--- response_headers eval
[("Access-Control-Allow-Origin: https://app.example") x 2, "!Access-Control-Allow-Origin"]
