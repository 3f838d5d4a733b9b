#!/usr/bin/perl
# Links that are made through the API, in SQLite. Each block can run again on the store that it has left behind.
use v5.16;
use warnings;

use Test::Nginx::Socket 'no_plan';

repeat_each(2);
run_tests();

__DATA__

=== TEST 1: an imported link redirects
--- http_config
shortlink_sqlite shortlink_temp/links.db;
shortlink_admin_key_file ../html/admin.key;
--- config
shortlink_try;
location /api/ { shortlink_api; }
--- user_files
>>> admin.key
secret
--- more_headers
Authorization: Bearer secret
Content-Type: text/csv
--- request eval
["POST /api/v1/import\ncode,url\nspring,https://example.com/sale\n", "GET /spring"]
--- error_code eval
[200, 302]
--- response_headers eval
["Content-Type: application/json", "Location: https://example.com/sale"]
