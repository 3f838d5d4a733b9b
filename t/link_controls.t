use lib 't/lib';
use Test::Shortlink;

run_tests();

__DATA__

=== TEST 1: a query is forwarded byte for byte, before the fragment, and only when the link says so
--- config
location /api/ { shortlink_api; }
location / { shortlink; }
--- more_headers
Authorization: Bearer secret
--- request eval
[q{POST /api/v1/batch
{"links":[{"code":"f","url":"https://example.com/?x=1#t","forward_query":true},{"code":"n","url":"https://example.com/"}]}},
 'GET /f?my%20k=1&a.b', 'GET /f?x=2&x=%2b+%zz&&[]=?', 'GET /f?', 'GET /n?a=1']
--- error_code eval
[200, 302, 302, 302, 302]
--- response_headers eval
['', 'Location: https://example.com/?x=1&my%20k=1&a.b#t', 'Location: https://example.com/?x=1&x=2&x=%2b+%zz&&[]=?#t',
 'Location: https://example.com/?x=1#t', 'Location: https://example.com/']



=== TEST 2: a line break that the configuration puts into the query stays out of the headers
--- config
location /api/ { shortlink_api; }
location /from/ { set $args "path=$uri"; shortlink f; }
--- more_headers
Authorization: Bearer secret
--- request eval
["POST /api/v1/links\nurl=https://example.com/&code=f&forward_query=true", 'GET /from/a%0D%0Ab%20%23']
--- error_code eval
[201, 302]
--- response_headers eval
['', 'Location: https://example.com/?path=/from/a%0D%0Ab%20%23']



=== TEST 3: only permanent redirects that are the same for everyone may be cached
--- config
location /api/ { shortlink_api; }
location / { shortlink; shortlink_status 301; }
--- more_headers
Authorization: Bearer secret
--- request eval
[q{POST /api/v1/batch
{"links":[{"code":"a","url":"example.com"},{"code":"b","url":"example.com","redirect_status":302},
{"code":"c","url":"example.com","redirect_status":307},{"code":"d","url":"example.com","redirect_status":308},
{"code":"e","url":"example.com","rules":[{"if":{"device":"ios"},"url":"example.org"}]},
{"code":"f","url":"example.com","viewers":["admin"]}]}},
 map {"GET /$_"} 'a' .. 'f']
--- error_code eval
[200, 301, 302, 307, 308, 301, 301]
--- response_headers eval
['', map {"Cache-Control: $_"} 'private, max-age=3600', 'no-store', 'no-store', 'private, max-age=3600', 'no-store', 'no-store']



=== TEST 4: a wrong value is a 400 that names the field
--- config
location /api/ { shortlink_api; }
--- more_headers
Authorization: Bearer secret
--- request eval
[map {qq(POST /api/v1/links\n{"url":"https://example.com/",$_})}
 '"expires_at":"next week"', '"starts_at":"2031-02-30"', '"expires_in":0', '"expired_url":"javascript:alert(1)"',
 '"max_clicks":0', '"password":""', '"generator":"uuid"', '"code_length":0', '"redirect_status":303', '"forward_query":"yes"',
 '"rules":[{"if":{"device":"toaster"},"url":"example.org"}]', '"rules":[{"if":{"country":"China"},"url":"example.org"}]',
 '"rules":[{"split":[{"weight":0,"url":"example.org"}]}]', '"rules":[{"url":"javascript:alert(1)"}]',
 '"rules":[{"split":[{"url":"example.org"},{"url":"shop://item"}]}]']
--- error_code eval
[(400) x 15]
--- response_body_like eval
[map {quotemeta qq("field":"$_")} qw(expires_at starts_at expires_in expired_url max_clicks password generator code_length
 redirect_status forward_query rules[0].if.device rules[0].if.country rules[0].split rules[0].url rules[0].split[1].url)]



=== TEST 5: only a link with a form or a button takes POST
--- config
location /api/ { shortlink_api; }
location / { shortlink; }
--- more_headers
Authorization: Bearer secret
--- request eval
["POST /api/v1/links\nurl=example.com&code=plain", "POST /api/v1/links\nurl=example.com&code=locked&password=1234",
 "POST /plain\npassword=1234", "PUT /locked\npassword=1234", "POST /locked\npassword=1234"]
--- error_code eval
[201, 201, 405, 405, 302]
--- response_headers eval
['', '', 'Allow: GET, HEAD', 'Allow: GET, HEAD, POST', "Location: https://example.com\nCache-Control: no-store"]
