# A joiner that joins nothing is no part of a code, except of one that was stored with it.
use v5.36;
use lib 't/lib';

use Stack qw(finish);
use Test::More;

my $store = Stack::SQLite->start;
my $node  = Stack::Nginx->start( store => $store );
$node->create( code => $_, url => "https://example.com/$_" ) for qw(plain ab joined);
$store->sql(q{UPDATE shortlink_links SET code = 'a' || char(8205) || 'b' WHERE code = 'joined'});

is $node->get('/a%E2%80%8Db')->{location},     'https://example.com/joined', 'a stored code with a joiner reaches its own link';
is $node->get('/ab')->{location},              'https://example.com/ab',     'and so does its twin without one';
is $node->get('/plain%E2%80%8D')->{location},  'https://example.com/plain',  'any other joiner is dropped';
is $node->get('/missing%E2%80%8D')->{status}, 404,                          'also from an unknown code';

finish;
