use lib 't/lib';
use Test::Shortlink;

run_tests();

__DATA__

=== TEST 1: metrics and health can be read once the store is, and not posted to
--- config
location / { shortlink; }
location = /metrics { shortlink_metrics; }
location = /health { shortlink_health; }
--- request eval
["GET /nothing", "GET /metrics", "GET /health", "HEAD /health", "OPTIONS /health", "POST /metrics", "POST /health"]
--- error_code eval
[404, 200, 200, 200, 200, 405, 405]
--- response_headers eval
["", "Content-Type: text/plain; version=0.0.4; charset=utf-8",
 ("Content-Type: application/json\nCache-Control: no-store") x 3,
 "Allow: GET, HEAD", "Allow: GET, HEAD, OPTIONS"]



=== TEST 2: the trace id of a traceparent is an error's id, in the reply and in the log
--- config
location / { shortlink; }
--- more_headers
traceparent: 00-4bf92f3577b34da6a3ce929d0e0e4736-00f067aa0ba902b7-01
X-Request-Id: second-choice
Accept: application/json
--- request
GET /nothing
--- error_code: 404
--- response_headers
X-Request-Id: 4bf92f3577b34da6a3ce929d0e0e4736
--- response_body_like: "request_id":"4bf92f3577b34da6a3ce929d0e0e4736"
--- error_log
request 4bf92f3577b34da6a3ce929d0e0e4736 got 404



=== TEST 3: without a valid traceparent, X-Request-Id is the id
--- config
location / { shortlink; }
--- more_headers
traceparent: 00-00000000000000000000000000000000-00f067aa0ba902b7-01
X-Request-Id: edge-17:abc
--- request
GET /nothing
--- error_code: 404
--- response_headers
X-Request-Id: edge-17:abc
--- error_log
request edge-17:abc got 404



=== TEST 4: an id that is unfit for a log gives way to a random one
--- config
location / { shortlink; }
--- more_headers
X-Request-Id: a "b" <c>
Accept: application/json
--- request
GET /nothing
--- error_code: 404
--- response_body_like: "request_id":"[0-9a-f]{32}"



=== TEST 5: the API takes the trace id too
--- config
location /api/ { shortlink_api; }
--- more_headers
traceparent: 00-4bf92f3577b34da6a3ce929d0e0e4736-00f067aa0ba902b7-01
--- request
GET /api/v1/links
--- error_code: 401
--- response_headers
X-Request-Id: 4bf92f3577b34da6a3ce929d0e0e4736
--- response_body_like: "request_id":"4bf92f3577b34da6a3ce929d0e0e4736"
--- error_log
request 4bf92f3577b34da6a3ce929d0e0e4736 got 401
