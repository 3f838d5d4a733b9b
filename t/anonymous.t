use lib 't/lib';
use Test::Shortlink;

run_tests();

__DATA__

=== TEST 1: anyone can make a link, within the limit
--- config
location /shorten { shortlink_create; shortlink_anonymous on; shortlink_limit rate=1r/h; }
location / { shortlink; }
--- request eval
["POST /shorten\nurl=https://example.com/&code=abc", "GET /abc", "POST /shorten\nurl=https://example.com/"]
--- error_code eval
[200, 302, 429]



=== TEST 2: all else still needs a key
--- config
location /api/ { shortlink_api; shortlink_anonymous on; shortlink_limit rate=100r/h; }
--- request eval
["POST /api/v1/links\nurl=https://example.com/&code=abc", "GET /api/v1/links", "DELETE /api/v1/links/abc", "POST /api/v1/batch\n{}"]
--- error_code eval
[201, 401, 401, 401]



=== TEST 3: a wrong key is not taken for none
--- config
location /shorten { shortlink_create; shortlink_anonymous on; shortlink_limit rate=100r/h; }
--- more_headers
X-Api-Key: wrong
--- request eval
"POST /shorten\nurl=https://example.com/"
--- error_code: 401



=== TEST 4: it needs a limit
--- config
location /shorten { shortlink_create; shortlink_anonymous on; }
--- must_die
--- error_log
"shortlink_anonymous on" needs a limit
