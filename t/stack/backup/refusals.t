# Files that are no whole backup, stores that are not empty, and callers who are no admins.
use v5.36;
use lib 't/lib';

use Backups            qw(blocks_of must_back_up send_block start_on);
use IO::Compress::Gzip qw(gzip);
use Stack              qw(finish is_problem read_file wait_until);
use Stack::Accounts    qw(add_user must);
use Stack::Ctl         qw(ctl file_of);
use Test::More;

my $store  = Stack::SQLite->start;
my $source = start_on( $store, workers => 1 );
my $key    = add_user( $source, 'ann' );
$source->create( code => 'abc' );
my $file = must_back_up($source);
my ( $bytes, @blocks ) = ( read_file($file), blocks_of($file) );
my @others = blocks_of( must_back_up($source) );

sub flipped ($place) { return $bytes ^. "\0" x $place . "\1" }
gzip( \$bytes, \my $packed );

my $empty  = Stack::SQLite->start;
my $target = Stack::Nginx->start( store => $empty, workers => 1, http => 'shortlink_purge history=2s;' );
for my $case (
    [ 'nothing',               q{},                                      'is empty' ],
    [ 'half a first line',     substr( $bytes, 0, 9 ),                   'is cut short' ],
    [ 'half a block',          substr( $bytes, 0, 200 ),                 'is cut short' ],
    [ 'no last block',         join( q{}, @blocks[ 0, 1 ] ),             'is cut short' ],
    [ 'no last byte',          substr( $bytes, 0, -1 ),                  'is cut short' ],
    [ 'a bit of the head',     flipped(100),                             'is damaged: the block at byte 0 ' ],
    [ 'a bit of the rows',     flipped( 50 + length $blocks[0] ),        'is damaged: the block at byte ' . length $blocks[0] ],
    [ 'a bit of a size',       flipped( 4 + length $blocks[0] ),         'is damaged' ],
    [ 'the last bit',          flipped( length($bytes) - 1 ),            'is damaged' ],
    [ 'a block left out',      join( q{}, @blocks[ 0, 2 ] ),             'is damaged: .* does not follow' ],
    [ 'another backup\'s end', join( q{}, $blocks[0], @others[ 1, 2 ] ), 'is damaged: .* does not follow' ],
    [ 'two backups',           $bytes x 2,                               'is damaged: it goes on after its end' ],
    [ 'Windows\' line ends',   $bytes =~ s/\n/\r\n/gr,                   'is damaged: its line ends were converted' ],
    [ 'a later format',        $bytes =~ s/backup 1/backup 2/r,          '.* needs a newer ngx_shortlink' ],
    [ 'gzip',                  $packed,                                  'is no backup.* unpack it' ],
    [ 'an export',             ctl( $source, 'export' )->{out},          'is no backup.* use import' ],
    )
{
    my ( $what, $content, $complaint ) = @{$case};
    my $path = file_of($content);
    my $run  = ctl( $target, restore => $path );
    like "$run->{status} $run->{err}", qr/^1 .*\Q$path\E $complaint/, "$what: refused by name";
}
like ctl( $target, { input => substr $bytes, 0, -1 }, qw(restore -) )->{err}, qr/standard input is cut short/, 'so is a pipe that ends early';
is_problem send_block( $target, substr flipped(100), 0, length $blocks[0] ), 400, 'invalid_request', 'the body is damaged', 'the server checks too';
is_problem send_block( $target, $bytes ), 400, 'invalid_request', 'more than one block', 'and says that it takes one block at a time';
is $target->get('/abc')->{status}, 404, 'none of these has touched the store';
unlike $target->error_log, qr/a restore has begun/, 'or begun a restore';

my $brief = must( $source->api( POST => 'users/admin/keys', { expires_at => '2100-01-01T00:00:00Z' } ) )->{key};
for my $route (qw(backup restore)) {
    is $source->api( POST => $route, $blocks[0], key => undef )->{status}, 401, "$route needs a key";
    is $source->api( POST => $route, $blocks[0], key => $key )->{status},  403, 'of an admin';
    is $source->api( POST => $route, $blocks[0], key => $brief )->{status}, 403, 'that does not expire';
}
is ctl( $source, 'backup' )->{status}, 2, 'a backup goes to no terminal unasked';

wait_until( 'a purge of history', sub { $empty->sql('SELECT COUNT(*) FROM shortlink_history_marks') } );
is ctl( $target, { input => ctl( $source, qw(backup -o -) )->{out} }, qw(restore -) )->{status}, 0, 'a backup can go through a pipe, into a store that has been purged';
is $target->get('/abc')->{status}, 302, 'and is whole';

my %use = (
    'a link in another namespace' => sub ($node) { must $node->api( POST => 'links', { url => 'https://example.com/' }, headers => { host => 'other.example' } ) },
    'a deleted link' => sub ($node) { must $node->api( DELETE => 'links/' . $node->create->{code} ) },
    'a user'         => sub ($node) { must $node->api( POST   => 'users',            { name => 'bob' } ) },
    'a key'          => sub ($node) { must $node->api( POST   => 'users/admin/keys', {} ) },
    'a block'        => sub ($node) { must $node->api( POST   => 'blocks',           { ip => '192.0.2.1' } ) },
);
for my $what ( sort keys %use ) {
    my $node = start_on( Stack::SQLite->start, workers => 1 );
    $use{$what}->($node);
    my $run = ctl( $node, restore => $file );
    like "$run->{status} $run->{err}", qr/^1 .*the store is not empty/, "a store with $what is refused";
    is $node->get('/abc')->{status}, 404, 'and goes on as it was';
}

$store->sql('INSERT INTO shortlink_migrations VALUES (999, 1, 0)');
is_problem $source->api( POST => 'backup' ), 409, 'conflict', 'migration 999', 'a node makes no backup that would lack the tables of a newer one';

finish;
