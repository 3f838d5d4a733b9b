# With shortlink_try, whatever is no link reaches the site as it does in an nginx without the module.
use v5.36;
use lib 't/lib';

use File::Path     qw(make_path);
use Stack          qw(each_store eventually_is finish free_port scratch_folder write_file);
use Stack::Copy    qw(await_copy);
use Stack::Pending qw(send_bytes);
use Stack::Site;
use Test::More;

my $root = scratch_folder();
make_path("$root/docs");
write_file( "$root/$_", "the file $_" ) for qw(index.html docs/index.html page.html lost.html part.html);
write_file( "$root/whole.shtml", 'before <!--# include virtual="/part.html" --> after' );
my ( $http, $fastcgi ) = ( Stack::Site->start, Stack::Site->start( fastcgi => 1 ) );

my $proxy = 'proxy_http_version 1.1; proxy_set_header Upgrade $http_upgrade; proxy_pass http://' . $http->address . q{;};
my $php   = 'location = /index.php { fastcgi_pass ' . $fastcgi->address . q{;}
    . join( q{}, map {" fastcgi_param \U$_\E \$$_;"} qw(request_method request_uri content_length) ) . ' }';
my %sites = (
    files     => 'ssi on; ssi_types *; error_page 404 /lost.html;',
    try_files => "location / { try_files \$uri \$uri/ /index.php?\$args; } $php",
    rewrite   => "if (!-e \$request_filename) { rewrite ^ /index.php last; } $php",
    proxy     => "location / { auth_request /part.html; $proxy } location = /part.html { }",
);

# A server for each site, and the proxy's once more for HTTP/2.
sub start_sites ( $line, %options ) {
    my $port    = free_port();
    my $servers = join q{}, map {"server { listen PLAIN; server_name $_; $line $sites{$_} }\n"} sort keys %sites;
    my $nginx   = Stack::Nginx->new( %options, http2_port => $port );
    $nginx->{http} = "root $root; absolute_redirect off; client_max_body_size 4m;" . $servers =~ s/PLAIN/$nginx->address/ger
        . "server { listen 127.0.0.1:$port http2; $line $sites{proxy} }";
    $nginx->{server} = 'server_name 127.0.0.1;';
    return $nginx->start;
}

my $without = start_sites( q{}, plain => 1, quiet => 1, locations => q{} );

my @requests = (
    ( map { [ GET => $_ ] } qw(/ /page.html /docs /docs/ /whole.shtml /nothing /deleted /later /a/b/c?x=1&y=%zz /c++ /%ff%fe /%E2%80%8B //x//y) ),
    [ GET => q{/} . 'x' x 7000 ],
    [ GET => '/a' x 3000 ],
    ( map { [ $_ => '/nothing' ] } qw(HEAD OPTIONS DELETE PROPFIND) ),
    ( map { [ $_ => '/spring', 'a=1' ] } qw(POST PUT PATCH) ),
    [ POST => '/ended',   'a=1' ],
    [ POST => '/nothing', 'x' x 2_000_000 ],
    [ POST => '/cold',    'x' x 2_000_000 ],
);

sub answers ( $nginx, $site ) {
    my %answers;
    for my $request (@requests) {
        my ( $method, $path, $body ) = @{$request};
        my $reply = $nginx->request( $method, $path, body => $body, headers => { host => $site } );
        delete $reply->{headers}{date};
        $answers{ substr "$method $path", 0, 40 } = [ @{$reply}{qw(status headers content)} ];
    }
    return \%answers;
}

sub over_http2 ( $nginx, $path, @options ) {
    return $nginx->run_client( qw(curl -sS --noproxy * --http2-prior-knowledge -w), ' %{http_version} %{http_code} %{redirect_url}',
        @options, "http://127.0.0.1:$nginx->{http2_port}$path" );
}

sub through_websocket ($nginx) {
    my $socket = send_bytes( $nginx->address, "GET /chat HTTP/1.1\r\nHost: proxy\r\nConnection: upgrade\r\nUpgrade: websocket\r\n\r\n" );
    my $head   = do { local $/ = "\r\n\r\n"; <$socket> };
    print {$socket} "hello\n";
    return join q{ }, $head =~ /\A\S+ (\d+)/, scalar <$socket>;
}

my %usual = map { $_ => answers( $without, $_ ) } keys %sites;
like $usual{$_}{'POST /cold'}[2], qr{\Asite: POST /cold 2000000 }, "the application behind $_ gets a whole body" for qw(try_files rewrite proxy);
is $usual{files}{'GET /whole.shtml'}[2], 'before the file part.html after', 'a page includes another';

sub check_sites ( $node, $when ) {
    for my $site ( sort keys %sites ) {
        is_deeply answers( $node, $site ), $usual{$site}, "$site, $when: what is no link is answered as without the module";
        is $node->get( '/spring', host => $site )->{location}, 'https://example.com/spring', "$site, $when: a link redirects";
    }
    is through_websocket($node), "101 hello\n", "$when: a WebSocket goes through";
    like over_http2( $node, $_, '-d', 'a=1' ), qr{\Asite: POST $_ 3 \w+ 2 200 \z}, "$when: so does a POST to $_ over HTTP/2" for qw(/nothing /cold);
    is over_http2( $node, '/spring' ), ' 2 302 https://example.com/spring', "$when: where a link redirects too";
    return;
}

each_store sub ($store) {
    my $node = start_sites( 'shortlink_try; shortlink_cache_bypass $http_content_length;', store => $store );

    # Until the copy is whole, a link gives way to the site if the store is slow.
    await_copy( $node, 'ok' ) if $store->isa('Stack::MariaDB');

    # The sites send requests on to the last four.
    $node->create( code => $_, url => "https://example.com/$_" ) for qw(spring cold unvisited deleted index.html index.php lost.html part.html);
    $node->create( code => 'later', starts_at  => '2099-01-01T00:00:00Z' );
    $node->create( code => 'ended', expires_at => '2020-01-01T00:00:00Z' );
    $node->api( DELETE => 'links/deleted' );
    is $node->get( '/spring', host => 'files' )->{status}, 302, 'a link that was made on this node shows at once';
    check_sites( $node, 'with the store' );
    return if !$store->isa('Stack::MariaDB');

    my $other = Stack::Nginx->start( store => $store );
    $other->create( code => 'elsewhere' );
    eventually_is sub { $node->get( '/elsewhere', host => 'files' )->{status} }, 302, 'and one from another node soon after';
    $other->stop;
    await_copy( $node, 'ok' );

    $store->freeze;
    check_sites( $node, 'with the store frozen' );
    $store->thaw;
    $store->stop;
    check_sites( $node, 'with the store gone' );
    $node->stop;
    $node->start;
    check_sites( $node, 'after a restart without the store' );
    is $node->get( '/unvisited', host => 'files' )->{location}, 'https://example.com/unvisited', 'even a link that nobody has visited redirects';
};

my $unreached = start_sites( 'shortlink_try; shortlink_link spring https://example.com/spring;',
    store => 'shortlink_mysql 127.0.0.1:' . free_port() . ' database=a user=b;' );
check_sites( $unreached, 'on a node that has never reached its store' );

check_sites( start_sites( 'shortlink_try; shortlink_code_charset path; shortlink_link spring https://example.com/spring;', locations => q{} ),
    'without any store' );

finish;
