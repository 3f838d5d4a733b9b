# Bad input gets the documented error with its cause, and changes nothing.
use v5.36;
use lib 't/lib';

use Stack qw(finish is_problem);
use Test::More;

my $store = Stack::SQLite->start;
my $node  = Stack::Nginx->start( store => $store, server => 'error_page 502 /down.html; location /big/ { shortlink_api; client_max_body_size 0; }' );
my $url   = '"url":"https://example.com/"';
my %json  = ( headers => { 'content-type' => 'application/json' } );

for my $case (
    [ qq({$url,"colour":1}),                    qr/"colour" is not a field/ ],
    [ q({"url":7}),                             qr/"url" must be a string/ ],
    [ qq({$url,"tags":"a"}),                    qr/"tags" must be a list/ ],
    [ qq({$url,"tags":[1]}),                    qr/"tags" must hold only strings/ ],
    [ qq({$url,"enabled":"yes"}),               qr/"enabled" must be true or false/ ],
    [ qq({$url,"code":5}),                      qr/"code" must be a string/ ],
    [ qq({$url,"code_length":1.5}),             qr/"code_length" must be a whole number/ ],
    [ qq({$url,"clicks":18446744073709551615}), qr/"clicks" must be a whole number/ ],
    [ qq({$url,"clicks":1e300}),                qr/"clicks" must be a whole number/ ],
    [ qq({$url,"title":"a\\u0000b"}),           qr/"title" must be UTF-8 text/ ],
    [ qq({$url,"campaign":"a\\r\\nX: 1"}),      qr/"campaign" must be UTF-8 text/ ],
    [ qq({$url,"title":") . 'x' x 2001 . '"}',  qr/"title" has more than 2000/ ],
    [ qq({$url,"title":"\xff"}),                qr/not valid JSON.*UTF-8/ ],
    [ qq({$url,}),                              qr/not valid JSON.*column 31/ ],
    [ qq({$url}\0junk),                         qr/NUL/ ],
    [ '[]',                                     qr/must be a JSON object/ ],
    [ '[' x 100_000,                            qr/deeper than 16/ ],
    )
{
    is_problem $node->api( POST => 'links', $case->[0], %json ), 400, 'invalid_request', $case->[1], "refused: $case->[1]";
}

is_problem $node->api( POST => 'links', $_, %json ), 400, 'invalid_url', qr/"url" is required/, 'a URL is required' for '{}', q{};
is_problem $node->api( POST => 'links', 'url=https://example.com/?a=1&b=2' ), 400, 'invalid_request', qr/"b".*%26/, 'a URL that was not escaped in a form';
is_problem $node->api( POST => 'links', q('{password:hunter2}') ), 400, 'invalid_request', qr/neither JSON nor a form; check its quoting\z/, 'mangled quotes';
unlike $node->error_log, qr/hunter2/, 'put no password into the log';
is_problem $node->api( POST => 'links', 'url=a.example&url=b.example' ), 400, 'invalid_request', qr/"url" is given twice/, 'two URLs in a form';
is_problem $node->api( POST => 'links', "{$url}", key => undef ), 401, 'missing_key', qr/Authorization/, 'no key';
is_problem $node->api( POST => 'links', "{$url}", key => 'admin-secreT' ), 401, 'wrong_key', qr/key/, 'a wrong key';
is_problem $node->api( GET => 'nothing' ), 404, 'not_found', qr/openapi.json/, 'an unknown route';
is_problem $node->api( PUT => 'links', '{}' ), 405, 'method_not_allowed', qr/POST, GET/, 'a wrong method';
is_problem $node->api( POST => 'batch', '{"links":{}}' ), 400, 'invalid_request', qr/"links" must be a list/, 'a batch without a list';
is_problem $node->api( POST => 'batch', '{"links":[' . '0,' x 500_001 . '0]}' ), 413, 'too_large', qr/500000 values/, 'too many JSON values';

my $large = qq({$url) . q{ } x 1_100_000 . '}';
is_problem $node->api( POST => 'links', $large ), 413, 'too_large', qr/client_max_body_size/, 'a body over nginx\'s limit';
my %admin = ( headers => { 'x-api-key' => $Stack::Client::ADMIN_KEY } );
is_problem $node->request( POST => '/big/v1/links', %admin, body => q{ } x ( 2**24 + 1 ) ), 413, 'too_large', qr/16777216/, 'a body over 16 MiB';

is $store->sql('SELECT COUNT(*) FROM shortlink_links'), 0, 'none of this stored anything';
is $node->request( POST => '/big/v1/links', %admin, body => $large )->{status}, 201, 'a large body is read from its temporary file';
is $node->api( POST => 'links', "\xEF\xBB\xBF{$url}\r\n" )->{status}, 200, 'a BOM is passed over';
is $node->api( POST => 'links', "{$url}", headers => { $_ => q{"x"} } )->{status}, 200, "$_ does not hide the answer to a write"
    for qw(If-Match If-Unmodified-Since);
is_deeply [ @{ $node->api( POST => 'links', qq({$url,"max_clicks":1e3,"redirect_status":307.0}) )->{json} }{qw(max_clicks redirect_status)} ],
    [ 1000, 307 ], 'a whole number may be written as a float';

finish;
