# Redirect maps go in as links, through shortlinkctl, v1/import and shortlink_link_file alike.
use v5.36;
use lib 't/lib';

use Stack              qw(each_store finish project_root);
use Stack::Ctl         qw(ctl ctl_json file_of);
use Stack::Environment qw(read_file);
use Stack::SQLite;
use Test::More;

my $SAMPLES = 't/data/redirects';
my %RIGHT   = (
    '_redirects' => {
        '/team'          => '301 /about/team',
        '/team?a=1'      => '301 /about/team?a=1',
        '/old/page.html' => '302 https://example.com/page',
        '/blog/2020/x'   => '301 https://blog.example/2020/x',
        '/blog/feed.xml' => '301 https://blog.example/rss',
        '/TEAM'          => '404',
    },
    'redirects.map' => {
        '/team'                => '302 /about/team',
        '/TEAM'                => '302 /about/team',
        '/Old/Page.php?id=7'   => '302 https://example.com/seven',
        '/old/page.PHP?ID=7'   => '302 https://example.com/seven',
        '/Old/Page.php?id=8'   => '404',
        '/Old/Page.php'        => '404',
        '/annual%20report.pdf' => '302 /files/report.pdf',
        '/docs/api/'           => '302 /reference/',
        '/docs/api'            => '404',
    },
    'source-destination.csv' => {
        '/docs/start/news.html' => '302 https://www.example.com/docs/new/news.html',
        '/docs/new/news.html'   => '302 https://www.example.com/docs/releases/news.html',
    },
);

sub answer ( $node, $path, $host = undef ) {
    return join q{ }, grep {defined} @{ $node->get( $path, $host ? ( host => $host ) : () ) }{qw(status location)};
}
sub posted ( $node, $text, $query = q{}, %headers ) { return $node->api( POST => "import?$query", $text, headers => \%headers )->{json} }
sub counts ($report) { return join q{ }, @{$report}{qw(created unchanged refused)} }

sub check_sample ( $node, $name ) {
    my $host  = ( $name =~ tr/_//dr ) . '.test';
    my $there = { env => { SHORTLINK_API => $node->url("/$host/api/") } };
    my $run   = ctl( $node, $there, import => "$SAMPLES/$name" );
    is $run->{status}, 0, "$name is recognised, and goes in whole" or diag $run->{err};
    like $run->{err}, qr/line 5: the file's order would have hidden "blog\/feed.xml"/, 'with a note on its order' if $name eq '_redirects';
    is_deeply { map { $_ => answer( $node, $_, $host ) } keys %{ $RIGHT{$name} } }, $RIGHT{$name}, "$name: each source reaches its target";
    like counts( posted( $node, read_file("$SAMPLES/$name"), q{}, host => $host ) ), qr/^0 [24] 0$/, "$name: v1/import finds the same links";
    return;
}

for my $name ( sort keys %RIGHT ) {
    my $node = Stack::Nginx->start( locations => 'location / { shortlink; }',
        server => "server_name www.example.com; shortlink_code_charset path; shortlink_link_file @{[ project_root() ]}/$SAMPLES/$name;" );
    is_deeply { map { $_ => answer( $node, $_ ) } keys %{ $RIGHT{$name} } }, $RIGHT{$name}, "$name: shortlink_link_file gives the right links";
    like $node->error_log, qr/\[warn\].*line 5: the file's order would have hidden/, 'and the note on its order' if $name eq '_redirects';
}

each_store sub ($store) {
    my @spaces = map { ( tr/_//dr ) . '.test' } keys %RIGHT;
    my $node   = Stack::Nginx->start(
        store     => $store,
        server    => 'server_name www.example.com; shortlink_code_charset path; shortlink_namespace $host;',
        locations => join "\n", 'location / { shortlink; } location /api/ { shortlink_api; }',
        map {"location /$_/api/ { shortlink_api; shortlink_namespace $_; }"} @spaces
    );
    check_sample( $node, $_ ) for sort keys %RIGHT;
    is counts( posted( $node, read_file("$SAMPLES/source-destination.csv"), q{}, host => 'www.example.com' ) ), '2 0 0',
        'a chain on the site itself goes in';

    my $file = "/help/* /help/index 302\n/page /page?v=2\n/page?v=2 /new\n/help/index /start\n/data/x /y\n/api/x /y\n";
    my $done = posted( $node, $file );
    is counts($done), '5 0 1', 'a link goes in although the row that keeps it from being a cycle comes later';
    like "$done->{problems}[0]{line} $done->{problems}[0]{detail}", qr/^6 .*reserved/, 'only a word that names a location is reserved';
};

subtest 'with default settings' => sub {
    my $node = Stack::Nginx->start( store => Stack::SQLite->start, server => 'server_name s.example;' );
    for my $flags ( ['--dry-run'], [] ) {
        my ( $problem, $report ) = ctl_json( $node, import => "$SAMPLES/own-site.csv", @{$flags} );
        like counts($report) . " $problem->{line} $problem->{detail}", qr/^4 0 1 6 .*cycle/, "import @{$flags}: only the cycle is refused";
    }
    is answer( $node, '/minutes' ), '302 https://s.example/notes', 'a link leads to another';

    my $report = posted( $node, "source,target\n/index.php?id=0,/a\n/folder/,/b\n" );
    like $report->{problems}[0]{detail}, qr/shortlink_code_charset path/, 'a query is refused, with the setting that would allow it';
    is_deeply [ map { answer( $node, $_ ) } qw(/index.php /folder/) ], [ '404', '302 /b' ], 'and is not dropped, as a final slash is';

    like ctl( $node, import => file_of("/a /b;\n~^/c /d;\n") )->{err}, qr/line 2: .*regular expression/, 'what no link can do is named';
    is posted( $node, "/e /f\n", 'format=nginx-map' )->{format}, 'nginx-map', 'the format can be named';
};

finish;
