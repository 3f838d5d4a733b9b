use lib 't/lib';
use Test::Shortlink;

run_tests();

__DATA__

=== TEST 1: a request over a limit is 429, with the time to wait
--- config
location / { shortlink; shortlink_limit rate=2r/h; }
--- request eval
["GET /a", "GET /a", "GET /a"]
--- error_code eval
[404, 404, 429]
--- response_headers_like eval
["Cache-Control: no-store", "Cache-Control: no-store", 'Retry-After: 3[56]\d\d']



=== TEST 2: a limit with a ban answers 403, in the API's own words
--- config
location /api/ { shortlink_api; shortlink_limit rate=1r/m ban=1h; }
--- request eval
["GET /api/v1/me", "GET /api/v1/me"]
--- error_code eval
[401, 403]
--- response_body_like eval
["Authentication token missing", '"title":"You are blacklisted\."']



=== TEST 3: a limit counts by its key, and not at all where that is empty
--- config
location / { shortlink; shortlink_limit rate=1r/d key=$arg_k; }
--- request eval
["GET /a?k=1", "GET /a?k=2", "GET /a?k=1", "GET /a", "GET /a"]
--- error_code eval
[404, 404, 429, 404, 404]



=== TEST 4: a refusal goes through error_page
--- config
location / { shortlink; shortlink_limit rate=1r/d; error_page 429 = @busy; }
location @busy { return 200 "later"; }
--- request eval
["GET /a", "GET /a"]
--- error_code eval
[404, 200]
