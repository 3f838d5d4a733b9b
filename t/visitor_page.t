use lib 't/lib';
use Test::Shortlink;

run_tests();

__DATA__

=== TEST 1: a missing link gets a page in plain words, which may load nothing
--- config
location / { shortlink; }
--- request
GET /nothing
--- error_code: 404
--- response_headers_like
Content-Type: text/html; charset=utf-8
Content-Security-Policy: default-src 'none'; style-src 'sha256-\S{44}'; .*
--- response_body_like: lang="en".*<h1>This link doesn.*404 Not Found



=== TEST 2: the page is Chinese for those who prefer it, and keeps the problem's English title
--- config
location / { shortlink; }
--- more_headers
Accept-Language: zh-CN,zh;q=0.9,en;q=0.8
--- request
GET /a%3Cb
--- error_code: 400
--- response_body_like: lang="zh-Hans".*400 Invalid Code



=== TEST 3: error_page replaces the page
--- config
location / { shortlink; error_page 404 /own; }
location = /own { return 200 "our own page\n"; }
--- request
GET /nothing
--- error_code: 404
--- response_body
our own page



=== TEST 4: a client that asks for JSON gets a problem
--- config
location / { shortlink; }
--- more_headers
Accept: application/json
--- request
GET /nothing
--- error_code: 404
--- response_headers
Content-Type: application/problem+json
