# The file of admin keys, and the headers that a key may come in.
use v5.36;
use lib 't/lib';

use Stack           qw(finish);
use Stack::Accounts qw(add_user log_in);
use Test::More;

local $Stack::Client::ADMIN_KEY = "\xef\xbb\xbffirst-key\r\n\r\n# the deploy job\r\n  second-key  ";
my $node = Stack::Nginx->start( store => Stack::SQLite->start );

sub caller_with (%headers) { return $node->get( '/api/v1/me', %headers )->{json}{name} // 'nobody' }

is caller_with( 'x-api-key' => $_ ),                 'admin',  "$_ of a file saved on Windows is the admin's" for qw(first-key second-key);
is caller_with( 'x-api-key' => '# the deploy job' ), 'nobody', 'a comment is no key';

my %login = map { $_ => log_in( $node, 'admin', $_ )->{json}{key} } qw(first-key second-key);
is caller_with( 'x-api-key' => $login{$_} ), 'admin', "$_ logs in" for sort keys %login;

local $Stack::Client::ADMIN_KEY = '#third-key';
is_deeply [ grep { caller_with( 'x-api-key' => $_ ) eq 'admin' } '#third-key' ], [], 'the file counts only from a reload';
$node->reload;
is caller_with( 'x-api-key' => '#third-key' ), 'admin', q{a file's only line is a key, whatever it starts with};

local $Stack::Client::ADMIN_KEY = 'second-key';
$node->reload;
is caller_with( 'x-api-key' => $login{'first-key'} ),  'nobody', 'a login ends with the key that made it';
is caller_with( 'x-api-key' => $login{'second-key'} ), 'admin',  'and outlasts the others';

my $key = add_user( $node, 'alice' );
is caller_with( authentication => $_ ), 'alice', 'a key may come as Authentication: ' . s/\Q$key\E/KEY/r for $key, "Bearer $key", "bearer  $key";
is caller_with( authentication => $key, authorization => 'Basic YTpi' ),        'alice',  q{also beside a proxy's own Authorization};
is caller_with( authentication => $key, authorization => 'Bearer second-key' ), 'admin',  'but a bearer there goes first';
is caller_with( authentication => 'Bearer wrong' ),                             'nobody', 'and a wrong one is refused';

for my $case ( [ "\n# none\n# at all\n", qr/holds no key/ ], [ "one\nt\0w\0o", qr/line 2 is no key/ ] ) {
    local $Stack::Client::ADMIN_KEY = $case->[0];
    like( Stack::Nginx->new( store => 'shortlink_sqlite links.db;' )->test_configuration, $case->[1], "nginx -t says: $case->[1]" );
}

finish;
