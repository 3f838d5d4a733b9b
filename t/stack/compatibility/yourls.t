use v5.36;
use utf8;
use lib 't/lib';

use Digest::MD5 qw(md5_hex);
use Digest::SHA qw(sha256_hex sha512_hex);
use HTTP::Tiny;
use Stack qw(each_store finish);
use Stack::Dialect;
use Test::More;

my $TOKEN = '1002a612b4';
my $FORM  = { 'content-type' => 'application/x-www-form-urlencoded' };
my $nginx;

sub encode (%parameters) {
    return HTTP::Tiny->www_form_urlencode( { map { defined $parameters{$_} ? ( $_, $parameters{$_} ) : () } keys %parameters } );
}
sub call (%parameters) { return $nginx->get( '/yourls-api.php?' . encode( signature => $TOKEN, format => 'json', %parameters ) ) }
sub outcome ( $reply, @fields ) { return [ $reply->{status}, @{ $reply->{json} }{@fields} ] }

sub start ($store) {
    $nginx = Stack::Dialect->start(
        store     => $store,
        product   => 'yourls',
        locations => 'location = /open.php { shortlink_api yourls; shortlink_anonymous on; shortlink_limit rate=100r/s; }'
            . 'location = /many.php { shortlink_api yourls; shortlink_unique_urls off; }'
    );
    $nginx->add_user( alice => $TOKEN, timed_signatures => \1 );
    $nginx->add_user( bob => 'b0b0b0b0b0' );
    return;
}

sub ranked (%parameters) {
    return [ call( action => 'stats', %parameters )->{content} =~ m{"link_\d+":\{"shorturl":"https://sho[.]rt/(\w+)"}g ];
}

each_store sub ($store) {
    start($store);
    my ( $made, $again, $named, $taken, $expanded, $missing ) = $nginx->client(
        $TOKEN,
        [ shorten => 'https://example.com/a?x=1&y=2' ],
        [ shorten => 'https://example.com/a?x=1&y=2' ],
        [ vanity  => 'https://example.com/b', 'ozh' ],
        [ vanity  => 'https://example.com/c', 'ozh' ],
        [ expand  => 'https://sho.rt/ozh' ],
        [ expand  => 'nothing' ],
    );
    my $code = $made->{url}{keyword};
    is_deeply [ @{$made}{qw(status statusCode shorturl)} ], [ 'success', 200, "https://sho.rt/$code" ], 'the npm client shortens';
    like $made->{url}{date}, qr/\A\d{4}-\d\d-\d\d \d\d:\d\d:\d\d\z/, 'with a date as YOURLS writes it';
    is $nginx->request( HEAD => "/$code" )->{location}, 'https://example.com/a?x=1&y=2', 'and the link redirects';
    is_deeply [ @{$again}{qw(status code errorCode shorturl)} ], [ 'fail', 'error:url', 400, $made->{shorturl} ],
        'a duplicate URL fails, and gives the existing short URL';
    is $named->{shorturl}, 'https://sho.rt/ozh', 'a keyword is kept';
    is_deeply [ @{$taken}{qw(code message)} ], [ 'error:keyword', 'Short URL ozh already exists in database or is reserved' ], 'a taken keyword fails';
    is_deeply [ @{$expanded}{qw(keyword longurl message)} ], [ 'ozh', 'https://example.com/b', 'success' ], 'a short URL expands';
    is $missing->{errorCode}, 404, 'an unknown one does not';

    $nginx->click( ozh => 3 );
    $nginx->create( code => 'imported', clicks => 40 );
    my ( $stats, $totals ) = $nginx->client( $TOKEN, [ urlstats => 'ozh' ], ['dbstats'] );
    is_deeply [ @{ $stats->{link} }{qw(url clicks)} ], [ 'https://example.com/b', 3 ], 'url-stats counts clicks';
    is $totals->{'db-stats'}{total_links}, 2, 'db-stats counts only the links of the caller';

    my @admin = ( signature => $Stack::Client::ADMIN_KEY );
    is_deeply call( @admin, action => 'db-stats' )->{json}{'db-stats'}, { total_links => 3, total_clicks => 43 }, 'and for an admin all, with imported clicks';
    is_deeply ranked( @admin, limit  => 2 ),                           [qw(imported ozh)], 'stats ranks the top links by default';
    is_deeply ranked( @admin, filter => 'best', limit => 3 ), ranked( @admin, filter => 'top', limit => 3 ), 'an unknown filter means top';
    is_deeply ranked( @admin, filter => 'bottom', limit => 2 ),           [ $code, 'ozh' ],   'or the bottom ones';
    is_deeply ranked( @admin, filter => 'last', limit => 5, start => 1 ), [ 'ozh', $code ],   'or the newest, from any start';
    is_deeply [ sort @{ ranked( filter => 'rand', limit => 5 ) } ], [ sort 'ozh', $code ], 'or at random';
    is_deeply [ sort keys %{ call( action => 'stats' )->{json} } ], [qw(message stats statusCode)], 'and without a limit gives only totals';
    $nginx->stop;
};

start( Stack::SQLite->start );

subtest 'parameters and formats' => sub {
    my %fields    = ( signature => $TOKEN, action => 'shorturl', format => 'simple', url => 'https://example.com/x', keyword => 'sharex', title => q{} );
    my $multipart = join( q{}, map {qq{--cut\r\nContent-Disposition: form-data; name="$_"\r\n\r\n$fields{$_}\r\n}} keys %fields ) . "--cut--\r\n";
    my @posts     = map { $nginx->request( POST => '/yourls-api.php', body => $multipart, headers => { 'content-type' => 'multipart/form-data; boundary=cut' } ) } 1, 2;
    is_deeply [ map { @{$_}{qw(status content)} } @posts ], [ 200, 'https://sho.rt/sharex', 400, 'https://sho.rt/sharex' ],
        'multipart with format=simple gives the bare short URL, also for a duplicate';

    my $form = encode( action => 'shorturl', url => 'https://example.com/y', keyword => 'café', title => '<b> & é' );
    my $xml  = $nginx->request( POST => "/yourls-api.php?signature=$TOKEN&keyword=loses", body => $form, headers => $FORM );
    utf8::decode( $xml->{content} );
    like $xml->{headers}{'content-type'}, qr{\Aapplication/xml}, 'XML is the default';
    like $xml->{content}, qr{\A<[?]xml .*<root>.*<url><keyword>café</keyword>.*<title>&lt;b&gt; &amp; é</title>.*</root>}s, 'a form wins over the query, and text stays text';
    is call( action => 'expand', shorturl => 'http://sho.rt/caf%C3%A9', format => 'simple' )->{content}, 'https://example.com/y', 'an encoded short URL expands';
    like $nginx->get("/yourls-api.php?signature=$TOKEN&action=expand&shorturl=a%01%FF%3C")->{content}, qr{<keyword>a(?:\xef\xbf\xbd){2}&lt;</keyword>},
        'bytes that XML cannot hold are replaced';

    like call( action => 'version', format => 'jsonp', callback => 'app.done' )->{content}, qr/\Aapp[.]done[(][{]"version":"1[.]\d+[.]\d+",.*[}][)]\z/, 'JSONP calls back';
    is_deeply outcome( call( action => 'shorturl', url => 'https://example.com/z', keyword => 'z', format => 'jsonp', callback => 'a(1);b' ), 'message' ),
        [ 400, 'Invalid callback parameter' ], 'but only a plain name';
    is $nginx->get('/z')->{status}, 404, 'and nothing is made then';
    like call( action => 'version', db => 1 )->{json}{db_version}, qr/\A\d+\z/, 'version gives that of the schema on request';
    is call( action => 'version', expiry => 'clock' )->{json}{ignored}, 'expiry', 'a parameter for a plugin is named as ignored';

    $nginx->create( code => "n$_", clicks => $_ ) for 1 .. 11;
    is_deeply ranked( signature => $Stack::Client::ADMIN_KEY, limit => 11 ), [ map {"n$_"} reverse 1 .. 11 ], 'link_10 comes after link_9';
};

subtest refusals => sub {
    for my $case (
        [ 'error:nourl',   url => undef ],
        [ 'error:nourl',   url => 'javascript:alert(1)' ],
        [ 'error:noloop',  url => 'https://sho.rt/sharex' ],
        [ 'error:keyword', url => 'https://example.com/r', keyword => 'api' ],
        [ 'error:keyword', url => 'https://example.com/r', keyword => 'a b' ],
        )
    {
        my ( $error, %parameters ) = @{$case};
        is_deeply outcome( call( action => 'shorturl', %parameters ), qw(status code) ), [ 400, 'fail', $error ], "bad input gives $error";
    }
    is_deeply outcome( call( action => 'delete' ), 'message' ), [ 400, 'Unknown or missing "action" parameter' ], 'an unknown action is refused';
    is_deeply outcome( call( action => 'url-stats', shorturl => 'nothing' ), 'statusCode' ), [ 404, 404 ], 'an unknown keyword has no stats';
    is call( action => 'expand', shorturl => 'sharex', signature => 'b0b0b0b0b0' )->{status}, 404, 'the link of another user is not found';
    is $nginx->request( HEAD => "/yourls-api.php?signature=$TOKEN&action=version" )->{status}, 405, 'HEAD does nothing';
};

subtest 'imported links' => sub {
    my $file = "keyword,url,max_clicks\nold1,https://example.com/old,\nold2,https://example.com/old,\nonce,https://example.com/old,1\n";
    is $nginx->api( POST => 'import', $file, key => $TOKEN )->{json}{created}, 3, 'an import keeps several keywords for one URL';
    for my $keyword ( undef, 'fresh' ) {
        is_deeply outcome( call( action => 'shorturl', url => 'https://example.com/old', keyword => $keyword ), qw(code shorturl) ),
            [ 400, 'error:url', 'https://sho.rt/old1' ], 'and that URL is then a duplicate';
    }
    $nginx->api( POST => 'links', { url => 'https://example.com/earlier', code => 'earlier' }, key => $TOKEN );
    $nginx->api( POST => 'import', "keyword,url\nearlier,https://example.com/earlier\n", key => $TOKEN );
    is call( action => 'shorturl', url => 'https://example.com/earlier' )->{json}{shorturl}, 'https://sho.rt/earlier', 'also if the import found its link in place';
    is call( action => 'shorturl', url => 'https://example.com/old', signature => 'b0b0b0b0b0' )->{status}, 200, 'but not for another user';
};

subtest 'shortlink_unique_urls off' => sub {
    my $shorten = sub (%more) {
        $nginx->get( '/many.php?' . encode( signature => $TOKEN, format => 'json', action => 'shorturl', url => 'https://example.com/many', %more ) );
    };
    is_deeply [ map { $shorten->( keyword => $_ )->{json}{shorturl} } qw(many1 many2) ], [ map {"https://sho.rt/many$_"} 1, 2 ], 'one URL takes several keywords';
    isnt $shorten->()->{json}{shorturl}, $shorten->()->{json}{shorturl}, 'and gets a new one each time';
    is $shorten->( keyword => 'many1' )->{json}{code}, 'error:keyword', 'a keyword is still taken only once';
    my @again = map { $shorten->( source => 'plugin' )->{json} } 1, 2;
    is_deeply [ @{ $again[1] }{qw(code shorturl)} ], [ 'error:url', $again[0]{shorturl} ], q{WordPress's plugin gets its link again};
};

subtest 'signing in' => sub {
    my $now   = time;
    my @guest = ( action => 'expand', shorturl => 'sharex', signature => undef );
    is call( @guest, username => 'alice', password => "alice's password" )->{status}, 200, 'a name and a password work';
    is call( @guest, timestamp => $now, signature => md5_hex("$now$TOKEN") )->{status},    200, 'a timed signature works with md5';
    is call( @guest, timestamp => $now, signature => sha256_hex("$TOKEN$now") )->{status}, 200, 'with sha256, in either order';
    is call( @guest, timestamp => $now, signature => sha512_hex("$now$TOKEN"), hash => 'sha512' )->{status}, 200, 'and with a named hash';

    is_deeply outcome( call(@guest), qw(errorCode message) ), [ 403, 403, 'Please log in' ], 'no credentials are refused';
    is_deeply outcome( call( @guest, username => 'alice', password => 'wrong' ), 'message' ), [ 403, 'Invalid username or password' ], 'and a wrong password';
    is call( @guest, signature => 'ffffffffff' )->{status}, 403, 'and a wrong token';
    my $then = $now - 13 * 3600;
    like call( @guest, timestamp => $then, signature => md5_hex("$then$TOKEN") )->{json}{message}, qr/within 12 hours/, 'and an old signature';
    is call( @guest, timestamp => $now + 1, signature => md5_hex("$now$TOKEN") )->{status}, 403, 'and one for another time';
    is call( @guest, timestamp => $now, signature => md5_hex("${now}b0b0b0b0b0") )->{status}, 403, 'and one from a key that did not opt in';

    my $open = '/open.php?url=https://example.com/open&action';
    is_deeply [ map { $nginx->get("$open=$_")->{status} } 'shorturl', 'db-stats', 'shorturl&signature=ffffffffff' ], [ 200, 403, 403 ],
        'shortlink_anonymous opens only creation, and not to a wrong token';
};

finish;
