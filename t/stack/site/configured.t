# Links that live in the configuration.
use v5.36;
use lib 't/lib';

use Stack           qw(each_store finish free_port in_parallel is_problem scratch_folder tally write_file);
use Stack::Accounts qw(add_user must);
use Stack::Clicks   qw(metric stats_at %AGENT);
use Test::More;

my $url = 'https://example.com';

sub answer ( $node, $path, @headers ) {
    my $reply = $node->get( $path, @headers );
    return join q{ }, $reply->{status}, $reply->{location} // ();
}

subtest 'without a store' => sub {
    my $node = Stack::Nginx->start(
        http => "shortlink_link everywhere $url/http; shortlink_link nearest $url/http;"
            . " shortlink_link twice $url/; shortlink_link twice $url/;",
        server => <<"END",
shortlink_link nearest  $url/server;
shortlink_link moved    $url/?a=1&b=2 redirect_status=301 forward_query=true "title=A title" tags=a,b campaign=spring;
shortlink_link off      $url/ enabled=false;
shortlink_link later    $url/ starts_at=2099-01-01T00:00:00Z;
shortlink_link over     $url/ expires_at=2020-01-01T00:00:00Z expired_url=$url/over;
shortlink_link app      $url/ 'rules=[{"if":{"device":"ios"},"url":"$url/ios"}]';
shortlink_link cafe\xcc\x81 https://b\xc3\xbccher.example/;
shortlink_link Ab       $url/one;
shortlink_link aB       $url/two;
shortlink_link home     /about;
shortlink_link chain    /home;
END
        locations => <<"END" );
location /          { shortlink; }
location /inner/    { shortlink; shortlink_link nearest $url/location; }
location /any_case/ { shortlink; shortlink_ignore_case on; }
location = /metrics { shortlink_metrics; }
location = /health  { shortlink_health; }
END
    my %expected = (
        '/everywhere'       => "302 $url/http",
        '/nearest'          => "302 $url/server",
        '/inner/nearest'    => "302 $url/location",
        '/inner/everywhere' => "302 $url/http",
        '/twice'            => "302 $url/",
        '/moved?c=3'        => "301 $url/?a=1&b=2&c=3",
        '/off'              => 410,
        '/later'            => 404,
        '/over'             => "302 $url/over",
        '/caf%C3%A9'        => '302 https://xn--bcher-kva.example/',
        '/nearest).'        => "302 $url/server",
        '/NEAREST'          => 404,
        '/any_case/NEAREST' => "302 $url/server",
        '/any_case/CAF%C3%89' => '302 https://xn--bcher-kva.example/',
        '/any_case/aB'      => "302 $url/two",
        '/any_case/ab'      => 404,
        '/chain'            => '302 /home',
        '/unknown'          => 404,
        '/c++'              => 400,
    );
    is answer( $node, $_ ), $expected{$_}, "$_ gives $expected{$_}" for sort keys %expected;
    is answer( $node, '/app', 'user-agent' => $AGENT{iphone} ), "302 $url/ios", 'rules apply';
    is $node->get('/moved')->{source}, 'config', 'the source is the configuration';
    cmp_ok metric( $node, 'requests_total', tier => 'config' ), '>', 10, 'also in the metrics';
    is $node->get('/health')->{status}, 200, 'the node is healthy';
    ok !-e $node->folder . '/shortlink_temp', 'and keeps no state';
};

subtest 'from a file' => sub {
    my $file = write_file( scratch_folder() . '/links.csv', "\xef\xbb\xbfcode;url;notes\r\nspring;$url/old;x\r\n" );
    my $bare = write_file( scratch_folder() . '/bare.txt',  "caf\xe9|$url/cafe|01/02/2020\n" );
    my $node = Stack::Nginx->start( locations => 'location / { shortlink; }', server => "shortlink_link_file $file;"
            . " shortlink_link_file $bare encoding=windows-1252 separator=bar columns=code,url,starts_at date_order=mdy timezone=Europe/Berlin;" );
    is answer( $node, '/spring' ),    "302 $url/old",  'a sheet is read as it was saved';
    is answer( $node, '/caf%C3%A9' ), "302 $url/cafe", q{the importer's flags are options};
    like $node->error_log, qr/\[warn\].*not read: "notes" in \Q$file\E/, 'its notes are warnings';

    write_file( $file, join q{}, "code,url\n", map {"c$_,$url/$_\n"} 1 .. 2000 );
    is answer( $node, '/spring' ), "302 $url/old", 'an edit waits for a reload';
    $node->reload;
    is_deeply [ map { answer( $node, $_ ) } qw(/spring /c1 /c777 /c2000 /c2001) ], [ 404, ( map {"302 $url/$_"} 1, 777, 2000 ), 404 ], 'which brings it';
};

subtest 'among path codes' => sub {
    my $store = Stack::MariaDB->start( lean => 1, patient => 1 );
    my $node  = Stack::Nginx->start( store => $store, server => "shortlink_code_charset path; shortlink_link /blog/* $url/all/*;"
            . " shortlink_link /blog/soon $url/ starts_at=2099-01-01T00:00:00Z; shortlink_link /page?id=1 $url/one;" );
    $node->create( code => $_, url => "$url/stored" ) for qw(blog/feed page);
    is answer( $node, '/blog/a%20b' ), "302 $url/all/a%20b", 'a prefix passes the rest on';
    is answer( $node, '/blog/soon' ),  "302 $url/all/soon",  'and stands in for a link that has not started';
    is answer( $node, '/blog/feed' ),  "302 $url/stored",    'a stored link goes before a configured prefix';
    is answer( $node, '/page?id=1' ),  "302 $url/one",       'and after a configured query';
    $store->stop;
    is answer( $node, '/blog/new' ), "302 $url/all/new", 'the prefix goes on without the store';
    $node->stop;
    $node = Stack::Nginx->start( %{$node}{qw(store server)} );
    is_deeply [ map { answer( $node, $_ ) } qw(/blog/new /page) ], [ "302 $url/all/new", 503 ], 'even on a node that has never reached it';
};

each_store sub ($store) {
    my $node = Stack::Nginx->start( store => $store );
    $node->create( code => 'stored', url => "$url/stored" );
    $node->create( code => 'both',   url => "$url/stored" );
    $node->get('/both');
    my $generated = join q{ }, map {"shortlink_link $_ $url/;"} grep { $_ ne 'q' } 0 .. 9, 'a' .. 'z', 'A' .. 'Z';
    my %options   = (
        server => "shortlink_link both $url/configured; shortlink_link hop /next; $generated",
        http   => 'server { listen 127.0.0.1:' . free_port() . "; shortlink_namespace other; shortlink_link foreign $url/; location / { shortlink; } }",
        locations => <<"END" );
location /api/ { shortlink_api; }
location / {
    shortlink;
    shortlink_link inner   $url/;
    shortlink_link locked  $url/locked password=secret;
    shortlink_link private $url/private viewers=alice;
    shortlink_link three   $url/three max_clicks=3;
    shortlink_link once    $url/once max_clicks=1 expired_url=$url/over;
    shortlink_link bad     https://bad.example/;
}
END
    $node->reload(%options);
    is answer( $node, '/stored' ), "302 $url/stored",     'stored links go on beside them';
    is answer( $node, '/both' ),   "302 $url/configured", 'but come second, even from memory';

    my $create = sub (%fields) { $node->api( POST => 'links', { url => "$url/new", %fields } ) };
    is_problem $create->( code => $_ ), 409, 'code_taken', qr/configuration/, "the code $_ is taken" for qw(hop inner);
    is $create->( code        => 'foreign' )->{status}, 201, q{but not that of another namespace};
    is $create->( code_length => 1, generator => 'sequence' )->{json}{code}, 'q', 'no such code is generated';
    is_problem $create->( code => 'next', url => '/hop' ), 400, 'invalid_url', qr/cycle/, 'a stored link cannot close a cycle with one';
    like $node->api( POST => 'import', "code,url\ninner,$url/x\n", headers => { 'content-type' => 'text/csv' } )->{content},
        qr/configuration/, 'an import says why it cannot take the code';

    $node->get('/inner') for 1 .. 2;
    is stats_at( $node, 'stats', 5 )->{clicks}, 5, 'their clicks are counted';

    my %form = ( headers => { 'content-type' => 'application/x-www-form-urlencoded' } );
    is answer( $node, '/locked' ), 401, 'a password is asked for';
    is_deeply [ map { $node->request( POST => '/locked', %form, body => "password=$_" )->{location} } qw(wrong secret) ], [ undef, "$url/locked" ], 'and checked';
    my $alice = add_user( $node, 'alice' );
    is_deeply [ answer( $node, '/private' ), answer( $node, '/private', 'x-api-key' => $alice ) ], [ 401, "302 $url/private" ], 'so are viewers';
    is_deeply tally( in_parallel( 6, sub ($) { answer( $node, '/three' ) } ) ), { "302 $url/three" => 3, 410 => 3 }, 'a limit on clicks is exact';
    is answer( $node, '/once' ), "302 $url/once", 'a link is used';
    $node->reload;
    is answer( $node, '/once' ), "302 $url/over", 'and stays used up after a reload';

    must $node->api( POST => 'blocks', { domain => 'bad.example' } );
    is answer( $node, '/bad' ), 403, 'blocks hold for them';
};

finish;
