use v5.36;
use lib 't/lib';

use JSON::PP;
use Stack      qw(finish free_port project_root read_file wait_until);
use Stack::Ctl qw(ctl ctl_json file_of);
use Test::More;

my $node = Stack::Nginx->start( store => Stack::SQLite->start );

sub fails ( $status, $message, $title, @arguments ) {
    my $run = ctl( $node, @arguments );
    return like "$run->{status} $run->{err}", qr/\A$status .*$message/s, $title;
}

# The words of every command, from --help, with the flags that it shows.
sub commands_below (@words) {
    my $help = ctl( $node, @words, '--help' )->{out};
    my @inner = ( $help =~ /^Subcommands:\n((?:  .*\n)+)/m ? $1 : q{} ) =~ /^  ([\w-]+)/mg;
    return ( [ "@words", $help =~ /^  (?:-\w,)?(--[\w-]+)/mg ], map { commands_below( @words, $_ ) } @inner );
}

subtest 'help' => sub {
    my $manual = read_file( project_root() . '/docs/shortlinkctl.md' );
    my ( undef, @commands ) = commands_below();
    is "@{[ grep { !/ / } map { $_->[0] } @commands ]}",
        'create get edit delete batch list rename undelete history events shorten clicks stats import export user team key block backup restore domains nodes sync webhook',
        'lists every subcommand';
    for my $command (@commands) {
        my ( $words, @flags ) = @{$command};
        is_deeply [ grep { $manual !~ /`(?:shortlinkctl )?\Q$_\E[ `]/ } $words, @flags ], [], "the manual has $words and its flags";
    }
};

subtest 'links' => sub {
    my @settings = qw(--code sale/1 --title Spring --tag a --tag b --status 301 --forward-query --expires-at 2099-01-01 --max-clicks 9);
    is ctl( $node, create => 'https://example.com/a', @settings )->{out}, $node->url("/sale/1\n"), 'create prints the short URL';
    is_deeply [ @{ ctl_json( $node, get => 'sale/1' ) }{qw(title tags redirect_status forward_query expires_at max_clicks)} ],
        [ 'Spring', [qw(a b)], 301, JSON::PP::true, '2099-01-01T00:00:00Z', 9 ], 'with the settings that were given';
    like ctl( $node, get => 'sale/1' )->{out}, qr/^tags +a, b$/m, 'get shows a field on each line';
    is_deeply [ @{ ctl_json( $node, qw(edit sale/1 --url example.com/b --clear tags --clear expires-at --disable) ) }{qw(url tags expires_at enabled title)} ],
        [ 'https://example.com/b', [], undef, JSON::PP::false, 'Spring' ], 'edit sets and clears what is named';

    my $run   = ctl( $node, { input => "\xef\xbb\xbfhttps://example.com/1\r\nnowhere\r\n\r\nhttps://example.com/2" }, qw(create --tag piped) );
    my @lines = split /\n/, $run->{out};
    is_deeply [ map { $_ && $node->get(s{.*/}{/}r)->{location} } @lines ], [ 'https://example.com/1', q{}, 'https://example.com/2' ],
        'URLs from standard input get a line each';
    like "$run->{status} $run->{err}", qr/^1 .*line 2: .*"nowhere"/, 'and a refused one is named';
    is scalar( () = ctl_json( $node, create => 'example.com/3', 'example.com/4' ) ), 2, 'several URLs can be operands';

    ctl( $node, { input => join q{}, map {"https://example.com/many/$_\n"} 1 .. 1100 }, qw(create --tag many) );
    is scalar @{ ctl_json( $node, qw(list --tag many --all) )->{links} }, 1100, 'list --all goes through all pages';
    my $page = ctl_json( $node, qw(list --tag piped -n 1) );
    is ctl_json( $node, qw(list --tag piped --cursor), $page->{next_cursor} )->{links}[0]{url}, 'https://example.com/1', 'a list goes on at its cursor';
    $node->create( code => 'lines', title => "two\nlines" );
    like ctl( $node, qw(list -n 1) )->{out}, qr/\ACODE +CLICKS .* TITLE\nlines +0 .* two%0Alines\n\z/, 'a table keeps a link on one line';

    fails 1, 'no link with the code "absent"', 'delete names what it cannot find', qw(delete absent sale/1);
    is $node->get('/sale/1')->{status}, 410, 'and deletes the rest';
};

subtest 'stats' => sub {
    $node->create( code => 'seen' );
    $node->get( '/seen', referer => 'https://news.example/' );
    wait_until( 'the click to be stored', sub { ctl_json( $node, qw(stats seen) )->{clicks} } );
    like ctl( $node, qw(stats seen --interval hour) )->{out}, qr/^clicks +1\n.*^REFERRERS +CLICKS\nnews.example +1$/ms, 'of a link';
    like ctl( $node, 'stats' )->{out}, qr/^seen +1 +https/m, 'and of all';
};

subtest 'users, keys and blocks' => sub {
    is ctl( $node, { input => "a long password\n" }, qw(user create ann --password-file -) )->{status}, 0, 'a user is created';
    is $node->api( POST => 'login', { name => 'ann', password => 'a long password' }, key => undef )->{status}, 200, 'with the password';
    like ctl( $node, qw(user list) )->{out}, qr/^ann +no +no +yes/m, 'and listed';

    my $key = ctl_json( $node, qw(key create ann --label mail --creates 1 --period month) );
    my @as_ann = ( '--key-file', file_of("$key->{key}\r\n") );
    is ctl_json( $node, @as_ann, create => 'example.com/ann' )->{owner}, 'ann', 'a new key works, from a file';
    fails 1, 'quota', 'within its quota', create => 'example.com/more', @as_ann;
    like ctl( $node, qw(key list ann) )->{out}, qr/^$key->{id} +mail .*creates 1, period month/m, 'keys are listed';
    ctl( $node, qw(key revoke ann), $key->{id} );
    fails 1, '--key-file or SHORTLINK_KEY', 'and revoked', 'list', @as_ann;
    ctl( $node, qw(key add ann --token-file), file_of("old-token-123\n") );
    is $node->api( GET => 'links', undef, key => 'old-token-123' )->{status}, 200, 'an old token becomes a key';

    ctl( $node, qw(user edit ann --block) );
    ok ctl_json( $node, qw(user get ann) )->{blocked}, 'a user is blocked';
    ctl( $node, qw(user delete ann --links delete) );
    is ctl_json( $node, qw(user get ann) )->{error}, 'not_found', 'and deleted; --json prints the problem';

    my $block = ctl_json( $node, qw(block add --domain bad.example --reason spam) );
    fails 1, 'blocked', 'a domain is blocked', create => 'https://www.bad.example/';
    like ctl( $node, qw(block list) )->{out}, qr/^$block->{id} +- +bad.example .*spam$/m, 'blocks are listed';
    ctl( $node, qw(block delete), $block->{id} );
    is ctl( $node, create => 'https://www.bad.example/' )->{status}, 0, 'and lifted';
};

subtest 'errors say what to do' => sub {
    fails 2, 'Subcommands',            'no command';
    fails 2, 'revoke',                 'half a command',     'key';
    fails 2, 'frobnicate.*--help',     'an unknown command', 'frobnicate';
    fails 2, 'CODE is required',       'a missing operand',  'get';
    fails 2, '--url',                  'an edit of nothing', qw(edit seen);
    fails 2, 'whole number',           'a bad number',       qw(edit seen --max-clicks lots);
    fails 2, 'no code',                'a path for a code',  qw(delete ../users/admin);
    fails 2, 'No such file',           'a missing file',     qw(import /nonexistent.csv);
    fails 2, '--api or SHORTLINK_API', 'no address',         { env => { SHORTLINK_API => q{} } }, 'list';
    fails 1, 'key is needed.*SHORTLINK_KEY', 'no key',       { env => { SHORTLINK_KEY => q{} } }, 'list';
    fails 1, 'location of shortlink_api', 'a wrong prefix',  'list', '--api', $node->url('/elsewhere');
    fails 1, 'check that nginx runs',     'no server',       'list', '--api', 'http://127.0.0.1:' . free_port() . '/api';
};

finish;
