#!/usr/bin/perl
# Links that live in the configuration. These blocks need no store.
use v5.16;
use warnings;

use Test::Nginx::Socket 'no_plan';

repeat_each(2);
run_tests();

__DATA__

=== TEST 1: a link redirects
--- config
shortlink_link spring https://example.com/sale;
shortlink_try;
--- request
GET /spring
--- error_code: 302
--- response_headers
Location: https://example.com/sale

=== TEST 2: a page that is no link is served
--- config
shortlink_link spring https://example.com/sale;
shortlink_try;
--- user_files
>>> about.html
About us
--- request
GET /about.html
--- response_body
About us

=== TEST 3: a rule sends iPhones to the app store
--- config
shortlink_link app https://example.com/app 'rules=[{"if":{"device":"ios"},"url":"https://apps.example/ios"}]';
shortlink_try;
--- more_headers eval
["User-Agent: Mozilla/5.0 (iPhone; CPU iPhone OS 17_1 like Mac OS X)", "User-Agent: Mozilla/5.0 (X11; Linux x86_64)"]
--- request eval
["GET /app", "GET /app"]
--- error_code eval
[302, 302]
--- response_headers eval
["Location: https://apps.example/ios", "Location: https://example.com/app"]

=== TEST 4: a file of redirects moves a whole folder
--- config
shortlink_code_charset path;
shortlink_link_file ../html/_redirects;
shortlink_try;
--- user_files
>>> _redirects
/blog/*  https://blog.example/:splat  301
--- request
GET /blog/2020/hello
--- error_code: 301
--- response_headers
Location: https://blog.example/2020/hello

=== TEST 5: an expired link says so in its variables
--- config
shortlink_link old https://example.com/ expires_at=2020-01-01T00:00:00Z;
location = /state {
    shortlink_lookup $arg_code;
    return 200 "$shortlink_state\n";
}
--- request
GET /state?code=old
--- response_body
expired
