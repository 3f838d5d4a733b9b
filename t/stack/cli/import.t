use v5.36;
use lib 't/lib';

use Stack      qw(each_store finish is_problem project_root read_file);
use Stack::Ctl qw(ctl ctl_json file_of);
use Test::More;

my $SAMPLES = project_root() . '/t/data/import';
my %TITLE   = ( title      => "Spring sale \x{1f389}" );
my %TAGS    = ( tags       => [qw(sms promo)] );
my %TIME    = ( created_at => '2024-03-05T10:00:00Z' );
my %KEPT    = (
    'bitly.csv'         => { %TITLE, %TIME },
    'dub.csv'           => { %TAGS,  %TIME },
    'one-bad-row.csv'   => {},
    'shlink.csv'        => { %TITLE, %TAGS, %TIME },
    'spreadsheet.csv'   => {%TITLE},
    'unicode-text.txt'  => {%TITLE},
    'yourls-plugin.csv' => {},
    'yourls-table.csv'  => { %TITLE, %TIME },
);

# Each /NAME/api/ has a space of codes to itself.
sub spaces (@names) {
    return join "\n", 'location / { shortlink; } location /api/ { shortlink_api; }',
        map {"location /$_/api/ { shortlink_api; shortlink_namespace $_; }"} @names;
}

sub in_space ( $node, $name ) { return { env => { SHORTLINK_API => $node->url("/$name/api/") } } }
sub counts ($report) { return join q{ }, @{$report}{qw(created unchanged overwritten refused)} }
sub imported ( $node, $text, @flags ) { return counts( scalar ctl_json( $node, import => file_of($text), @flags ) ) }

sub check_samples ($node) {
    for my $name ( sort keys %KEPT ) {
        my $there = in_space( $node, $name );
        my $run   = ctl( $node, $there, import => "$SAMPLES/$name" );
        is $run->{status}, $name eq 'one-bad-row.csv' ? 1 : 0, "$name: the exit status tells whether a row was refused";
        my %links  = map { $_->{code} => $_ } @{ ctl_json( $node, $there, 'list' )->{links} };
        my %wanted = ( url => 'https://example.com/a,b?x=1', clicks => 12, %{ $KEPT{$name} } );
        is_deeply { %{ $links{spring} }{ keys %wanted } }, \%wanted, "$name: what the file has is kept";
        is $links{Ab1}{url}, 'https://example.com/two', "$name: and so is a code's case";
        is_deeply [ sort keys %links ], [ $name eq 'bitly.csv' ? '3xYz9' : (), qw(Ab1 spring) ], "$name: nothing else is made";
        my $again = $node->request( POST => "/$name/api/v1/import", body => read_file("$SAMPLES/$name"),
            headers => { 'x-api-key' => $Stack::Client::ADMIN_KEY, 'content-type' => 'text/csv' } )->{json};
        is_deeply [ @{$again}{qw(created unchanged)} ], [ 0, scalar keys %links ], "$name: v1/import then finds the same links";
    }
    return;
}

sub check_conflicts ($node) {
    my $first = "code,url,clicks\nkept,https://example.com/1,5\nmoved,https://example.com/2,5\n";
    is imported( $node, $first, '--dry-run' ), '2 0 0 0', 'a dry run counts';
    is $node->get('/kept')->{status},          404,       'and stores nothing';
    is imported( $node, $first ),              '2 0 0 0', 'a file goes in';
    $node->api( PATCH => 'links/kept', { title => 'added here' } );
    is imported( $node, $first ), '0 2 0 0', 'a field that the file lacks makes no conflict';

    my $later = "code,url,clicks\nkept,https://example.com/1,9\nmoved,https://example.com/3,5\n";
    my $run   = ctl( $node, import => file_of($later) );
    like $run->{err}, qr{line 3: the code "moved" is taken by a link to "https://example.com/2".*url.*--overwrite}s,
        'a different link is a conflict, with its line and the way out';
    is imported( $node, $later, qw(--overwrite --dry-run) ), '0 0 2 0', 'a dry run foresees what is overwritten';
    is $node->get('/moved')->{location}, 'https://example.com/2', 'neither changes the link';
    is imported( $node, $later, '--overwrite' ), '0 0 2 0', 'overwriting changes it';
    is $node->get('/moved')->{location}, 'https://example.com/3', 'also in the cache';
    is_deeply [ @{ $node->api( GET => 'links/kept' )->{json} }{qw(clicks title)} ], [ 9, 'added here' ],
        'it raises click totals, and leaves other fields alone';
    is imported( $node, $later, '--overwrite' ), '0 2 0 0', 'and changes nothing a second time';

    $node->api( DELETE => 'links/moved' );
    is imported( $node, $later, '--overwrite' ), '0 1 0 1', 'a deleted code is not issued again';
    my $twice = "code,url\ntwice,https://example.com/1\ntwice,https://example.com/1\ntwice,https://example.com/2\n";
    is imported( $node, $twice, @{$_} ), '1 1 0 1', "of rows with one code, the first wins (@{$_})" for ['--dry-run'], [];
    return;
}

each_store sub ($store) {
    my $node = Stack::Nginx->start( store => $store, locations => spaces( keys %KEPT ) );
    check_samples($node);
    check_conflicts($node);

    my $list = "https://example.com/x,y\n\n# a comment\nexample.com/z\nhttps://example.com/x,y\n";
    is imported( $node, $list, '--dry-run' ), '2 1 0 0', 'a dry run of a list sees a repeated URL';
    my $run   = ctl( $node, { input => $list }, qw(import -) );
    my @pairs = map { [ split /\t/ ] } split /\n/, $run->{out};
    is_deeply [ map { $node->get( $_->[0] =~ s{.*/}{/}r )->{location} } @pairs ],
        [ map {"https://example.com/$_"} 'x,y', 'z', 'x,y' ], 'a list of URLs prints its short URLs';
    is ctl( $node, import => file_of($list) )->{out}, $run->{out}, 'and the same ones again';
    is imported( $node, $list, '--dry-run' ), '0 3 0 0', 'as a dry run foresees';
    my $expired = "url,expires_at\nhttps://example.com/over," . ( time - 60 ) . "\n";
    is_deeply [ map { imported( $node, $expired ) } 1, 2 ], [ '1 0 0 0', '0 1 0 0' ], 'an expired link without a code is made once';
};

my $node = Stack::Nginx->start( store => Stack::SQLite->start,
    locations => spaces() . ' location /small/api/ { shortlink_api; client_max_body_size 4k; }'
        . ' location /paced/api/ { shortlink_api; shortlink_limit rate=1r/s; client_max_body_size 200; }' );

subtest 'refused rows' => sub {
    my @rows = ( 'api,https://example.com/', 'script,javascript:alert(1)', 'loop,' . $node->url('/loop'), 'wide,https://example.com/,1,b',
        'count,https://example.com/,many', 'open,"https://example.com/', 'good,https://example.com/' );
    my @problems = ctl_json( $node, import => file_of( join "\n", 'code,url,clicks', @rows, q{} ) );
    is counts( pop @problems ), '1 0 0 6', 'the rest go in';
    my @causes = ( 'reserved', 'scheme', 'loop', '4 cells for 3 columns', '"many"', 'quote is not closed' );
    like "$problems[$_]{line} $problems[$_]{detail}", qr/^@{[ $_ + 2 ]} .*$causes[$_]/, "each has its line and cause: $causes[$_]" for keys @causes;
};

subtest 'ambiguous files' => sub {
    my $dates = "code,url,created\nplain,https://example.com/,2024-01-01\nwhen,https://example.com/,01/07/2024 12:00\n";
    my $run   = ctl( $node, import => file_of($dates) );
    like "$run->{status} $run->{err}", qr{^1 .*line 3.*"01/07/2024 12:00".*--date-order dmy or --date-order mdy}, 'the message names the flag';
    is_problem $node->api( POST => 'import', $dates ), 400, 'invalid_request', qr/date_order=dmy/, 'or the parameter';
    is $node->get('/plain')->{status}, 404, 'and nothing goes in';
    ctl( $node, import => file_of($dates), qw(--date-order dmy --timezone Europe/Berlin) );
    is $node->api( GET => 'links/when' )->{json}{created_at}, '2024-07-01T10:00:00Z', 'flags settle the order and the zone';

    my $latin = "code,url,title\ncafe,https://example.com/,Caf\xe9\n";
    like ctl( $node, import => file_of($latin) )->{err}, qr/line 2 is not UTF-8.*--encoding/, 'an encoding is not guessed';
    $node->api( POST => 'import?encoding=windows-1252', $latin );
    is $node->api( GET => 'links/cafe' )->{json}{title}, "Caf\x{e9}", 'but can be named';
    is ctl( $node, import => file_of($latin), @{$_} )->{status}, 2, "@{$_} is wrong usage"
        for [qw(--encoding klingon)], [qw(--timezone Mars/Olympus)], [qw(--date-order any)];
};

subtest 'large files' => sub {
    my @rows = map {"n$_,https://example.com/$_\n"} 1 .. 4500;
    $rows[4200] = "bad,nowhere\n";
    is imported( $node, join q{}, "code,url\n", @rows[ 0 .. 999 ] ), '1000 0 0 0', 'a part goes in, as before an interruption';
    my ( $problem, $report ) = ctl_json( $node, import => file_of( join q{}, "code,url\n", @rows ) );
    is_deeply [ $problem->{line}, counts($report) ], [ 4202, '3499 1000 0 1' ], 'the whole file adds the rest, and lines count across chunks';

    my $file = join q{}, "code,url\n", map { "s$_,https://example.com/" . 'x' x ( $_ == 50 ? 5000 : 50 ) . "\n" } 1 .. 100;
    ( $problem, $report ) = ctl_json( $node, in_space( $node, 'small' ), import => file_of($file) );
    is_deeply [ @{$problem}{qw(line error)}, counts($report) ], [ 51, 'too_large', '99 0 0 1' ], 'chunks shrink to the size that the server takes';

    $file = join q{}, "code,url\n", map { "p$_,https://example.com/\n" } 1 .. 6;
    is counts( scalar ctl_json( $node, in_space( $node, 'paced' ), import => file_of($file) ) ), '6 0 0 0', 'a busy server is waited for';

    my @on_terminal = ( 'bash', '-c', 'exec script -qec "${*@Q}" /dev/null', 'bash' );
    like ctl( $node, { under => \@on_terminal }, import => "$SAMPLES/dub.csv" )->{out}, qr/\[#+\] 100% 2 created/, 'a terminal shows a bar';
    is ctl( $node, import => "$SAMPLES/dub.csv" )->{err}, q{}, 'and a file does not';
};

is_problem $node->api( POST => 'import', "url\nhttps://example.com/", key => undef ), 401, 'missing_key', qr/./, 'importing needs a key';
is_problem $node->api( POST => 'import', q{} ), 400, 'invalid_request', qr/empty/, 'an empty file is refused';
is_problem $node->api( POST => 'import', "a.example\n" x 100_001 ), 413, 'too_large', qr/limit is 100000/, 'and so is one of too many rows';

finish;
