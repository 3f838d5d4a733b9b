# What Shlink does for visitors, beyond the redirect.
use v5.36;
use lib 't/lib';

use Stack           qw(finish);
use Stack::Clicks   qw(settle);
use Stack::Dialect;
use Stack::QrReader qw(scan);
use Test::More;

my $store = Stack::SQLite->start;
my $node  = Stack::Dialect->start( store => $store, product => 'shlink', locations => <<'END' );
location = /metrics { shortlink_metrics; }
location /plain/  { shortlink; shortlink_shlink_images off; }
location /strict/ { shortlink; shortlink_code_charset base62; }
location /paths/  { shortlink; shortlink_code_charset path; }
END

sub shlink ( $method, $path, %body ) {
    return $node->request( $method, "/rest/v3/$path", body => \%body, headers => { 'x-api-key' => $Stack::Client::ADMIN_KEY } );
}

sub kind ($reply) { return "$reply->{status} $reply->{headers}{'content-type'}" }

subtest 'the pixel' => sub {
    $node->create( code => $_ ) for qw(mail own deleted);
    $node->create( code => 'own/track', url        => 'https://example.com/parcel' );
    $node->create( code => 'once',      max_clicks => 1 );
    $node->create( code => 'locked',    password   => 'open sesame' );
    $node->create( code => 'off',       enabled    => \0 );
    $node->api( DELETE => 'links/deleted' );

    is kind( $node->get("/$_/track") ), '200 image/gif', "$_ has a pixel" for qw(once locked off deleted unknown strict/mail paths/mail);
    $node->request( HEAD => '/mail/track' );
    my $pixel = $node->get('/mail/track');
    is_deeply [ unpack( 'a6 v v', $pixel->{content} ), $pixel->{headers}{'cache-control'} ], [ 'GIF89a', 1, 1, 'no-store' ], 'of one by one, which is not cached';
    is $node->get('/own/track')->{location}, 'https://example.com/parcel', 'a link with such a code wins';
    settle( $node, 4 );
    is_deeply [ map { $node->api( GET => "links/$_" )->{json}{clicks} } qw(mail once locked off own) ], [ 3, 0, 0, 0, 0 ], 'only an open, live link counts it';
    is $node->get('/once')->{status}, 302, 'so it uses no link up';
};

subtest 'the QR code' => sub {
    my $size = sub ($query) { join 'x', unpack 'x16 N N', $node->get("/mail/qr-code?$query")->{content} };
    is scan( $node, $node->get("/mail/qr-code?$_") ), 'https://s.example/mail', "a reader finds the short URL with '$_'"
        for q{}, 'format=SVG', 'format=svg&margin=30&errorCorrection=H&color=%23004', 'format=gif&margin=10&color=800000&bgColor=ffd';
    is_deeply [ map { $size->($_) } q{}, qw(size=500 size=1 size=99999 size=200&margin=10 margin=x) ], [ map {"${_}x$_"} 300, 500, 50, 1000, 220, 300 ],
        q{sizes have Shlink's default and bounds};
    like $node->get('/mail/qr-code?format=svg&color=1a2&bgColor="><a')->{content}, qr/fill="#ffffff".*fill="#11aa22"/, 'what is no colour is passed over';
    $node->create( code => 'later', starts_at => '2090-01-01T00:00:00Z' );
    is_deeply [ map { $node->get("/$_/qr-code")->{status} } qw(off once locked unknown later deleted mail/track) ], [ 200, 200, 200, 404, 404, 410, 404 ],
        'it is there for each link that a visitor may know of';
};

subtest 'where the images are off' => sub {
    my ( $without, $asked ) = map { Stack::Nginx->start( store => $store, http => $_ ) } q{}, 'shortlink_shlink_images on;';
    is_deeply [ map { $_->{status} } $node->get('/plain/mail/track'), $without->get('/mail/track'), $without->get('/mail/qr-code') ], [ 404, 404, 404 ],
        q{they are unknown codes, as without Shlink's API};
    is kind( $asked->get('/mail/qr-code') ), '200 image/png', 'the directive turns them on';
};

subtest 'a period without visits' => sub {
    my $quiet  = Stack::Nginx->start( store => $store, workers => 1, server => 'location /rest/ { shortlink_api shlink; }' );
    my $visits = sub ($path) { $quiet->get( "/rest/v3/short-urls/$path", 'x-api-key' => $Stack::Client::ADMIN_KEY ) };
    $node->create( code => $_ ) for qw(logged unlogged);
    $node->click( 'logged', 1 );
    $quiet->get('/unlogged');
    settle( $quiet, 1 );
    is scalar @{ $visits->('logged/visits')->{json}{visits}{data} }, 1, 'a node without the log lists the visits that another has logged';
    is_deeply $visits->('logged/visits?startDate=2090-01-01T00:00:00Z')->{json}{visits}{data}, [], 'and none for a later time';
    is $visits->('unlogged/visits')->{status}, 501, 'but not those of a link without a log';
};

subtest 'a forwarded query' => sub {
    my $url = 'https://example.com/?a=1&my+k=1&b=1&a=2#top';
    shlink( POST => 'short-urls', longUrl => $url, customSlug => 'merged' );
    my %wanted = (
        'c=3'              => 'a=1&my+k=1&b=1&a=2&c=3',
        'c=3&b=%2b'        => 'a=1&my+k=1&b=%2b&a=2&c=3',
        'a=8&&my%20k&a=9'  => 'a=8&a=9&my%20k&b=1',
    );
    is $node->get("/merged?$_")->{location}, "https://example.com/?$wanted{$_}#top", "$_ replaces what has its names" for sort keys %wanted;

    $node->create( code => 'added', url => 'https://example.com/?a=1', forward_query => \1 );
    is $node->get('/added?a=2')->{location}, 'https://example.com/?a=1&a=2', 'a link of the REST API still only adds';
    shlink( PATCH => 'short-urls/added', forwardQuery => \1 );
    is $node->get('/added?a=2')->{location}, 'https://example.com/?a=2', q{until Shlink's API sets forwardQuery};
};

finish;
