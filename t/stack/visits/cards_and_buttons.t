# The fields `preview` and `confirm`, and the pages of links that do not redirect.
use v5.36;
use utf8;
use lib 't/lib';

use Encode          qw(decode);
use Stack           qw(finish);
use Stack::Clicks   qw(%AGENT stats_at);
use Stack::Copy   qw(await_copy each_origin);
use Test::More;

my $SECRET = 'https://secret.example/page';
my %CARD   = ( title => '春季 "<b>" sale', description => "Two\nlines & more", image => 'https://img.example/a.png?x=1&y=2' );

my $node = Stack::Nginx->start( store => Stack::SQLite->start, locations => <<"END" );
location /       { shortlink; expires 1h; }
location /api/   { shortlink_api; }
location /fixed/ { shortlink; shortlink_link card $SECRET 'preview={"title":"Fixed"}'; shortlink_link ask $SECRET confirm=true; }
location /look   { shortlink_lookup \$arg_c; return 200 "target=\$shortlink_target"; }
location /site/  { shortlink_try \$arg_c; try_files /none =418; }
END

sub link_with (%fields) { return $node->create( url => $SECRET, reuse => \0, %fields )->{code} }
sub as        ( $agent, $path, $at = $node ) { return $at->get( $path, 'user-agent' => $AGENT{$agent} ) }
sub whole     ($reply)                       { return decode 'UTF-8', join "\n", $reply->{content} // q{}, values %{ $reply->{headers} } }

sub press ( $path, $body = q{}, $at = $node ) {
    my %headers = ( 'user-agent' => $AGENT{chrome}, 'content-type' => 'application/x-www-form-urlencoded' );
    my $reply   = $at->request( POST => $path, body => $body, headers => \%headers );
    return join q{ }, $reply->{status}, $reply->{location} // ();
}

subtest 'a card' => sub {
    my $code = link_with( preview => \%CARD, redirect_status => 308 );
    is_deeply $node->api( GET => "links/$code" )->{json}{preview}, \%CARD, 'is read back as it was set';
    my $card = as( chat => "/$code" );
    is "$card->{status} $card->{result}", '200 preview', 'is what a crawler gets';
    like whole($card), qr/\Q$_\E/, 'with its texts as text'
        for 'og:title" content="春季 &quot;&lt;b&gt;&quot; sale"', qq{og:description" content="Two\nlines &amp; more"},
        'og:image" content="https://img.example/a.png?x=1&amp;y=2"';
    my $person = as( chrome => "/$code" );
    is "$person->{status} $person->{location}", "308 $SECRET", 'a person is redirected';
    is_deeply [ map { @{ $_->{headers} }{qw(cache-control expires)} } $card, $person ], [ ( 'no-store', undef ) x 2 ], 'and a cache keeps neither answer';
    is press("/$code"), "302 $SECRET", 'its button opens the link';
    is_deeply [ @{ stats_at( $node, "links/$code/stats", 3 ) }{qw(clicks bot_clicks)} ], [ 2, 1 ], 'a card counts for a bot';

    is as( chat   => "/look?c=$code" )->{content},  'target=',        'a lookup gives a crawler no target';
    is as( chrome => "/look?c=$code" )->{content},  "target=$SECRET", 'and a person the destination';
    like as( chat => "/site/?c=$code" )->{content}, qr/og:title/,     'shortlink_try shows the card';
    like as( chat => '/fixed/card' )->{content}, qr/og:title" content="Fixed"/, 'and so does a configured link';

    $node->api( PATCH => "links/$code", { enabled => \0 } );
    unlike whole( as( chat => "/$code" ) ), qr/og:title/, 'a disabled link has none';
    $node->api( PATCH => "links/$code", { enabled => \1, preview => undef } );
    is as( chat => "/$code" )->{location}, $SECRET, 'null removes it';
};

subtest 'a card opens no gate' => sub {
    my @gates = (
        [ { password   => 'open' },  401 ],
        [ { viewers    => ['ann'] }, 401 ],
        [ { max_clicks => 1 },       302 ],
        [ { confirm    => \1 },      200 ],
        [ { rules      => [ { url => "$SECRET/2" } ] }, 302 ],
    );
    for my $gate (@gates) {
        my ( $fields, $status ) = @{$gate};
        my ($name) = keys %{$fields};
        my $code   = link_with( preview => \%CARD, %{$fields} );
        my $card   = whole( as( chat => "/$code" ) );
        ok $card =~ /og:title/ && $card !~ /secret[.]example/, "with $name, it is shown without the destination";
        is as( chrome => "/$code" )->{status}, $status, 'and a person meets the link as before';
        is press("/$code"),                    401,     'also after pressing its button' if $status == 401;
    }
};

subtest 'confirm' => sub {
    my $code = link_with( confirm => \1, max_clicks => 1, redirect_status => 307 );
    my @looks = ( as( chrome => "/$code" ), $node->get("/$code"), map { $node->request( $_ => "/$code" ) } qw(HEAD OPTIONS) );
    is_deeply [ map {"$_->{status} $_->{result} $_->{headers}{'cache-control'}"} @looks ], [ ('200 confirm no-store') x 4 ], 'a scanner gets a page';
    unlike whole( $looks[0] ), qr/secret[.]example/, 'without the destination';
    is press("/$code"), "302 $SECRET", 'the button gets the one click';
    is press("/$code"), 410,           'and spends it';
    is_deeply [ @{ stats_at( $node, "links/$code/stats", 1 ) }{qw(clicks bot_clicks)} ], [ 1, 0 ], 'only the button is counted';

    $code = link_with( confirm => \1, forward_query => \1 );
    is press("/$code?a=1"),                        "302 $SECRET?a=1", 'the query is forwarded';
    is as( chrome => "/look?c=$code" )->{content}, 'target=',         'a lookup gives no target';
    is as( chrome => "/site/?c=$code" )->{result}, 'confirm',         'shortlink_try shows the page';
    is press("/site/?c=$code"),                    "302 $SECRET?c=$code", 'and takes its button';
    is_deeply [ as( chrome => '/fixed/ask' )->{result}, press('/fixed/ask') ], [ 'confirm', "302 $SECRET" ], 'a configured link can ask too';
    is press( q{/} . link_with( confirm => \1, password => 'open' ), 'password=open' ), "302 $SECRET", 'a password is asked for in its place';
    is press( q{/} . link_with( confirm => \1, viewers => ['ann'] ) ), 401, 'the button lets no stranger in';
};

subtest 'pages tell why a link does not open' => sub {
    my $key   = $node->api( POST => 'users/admin/keys', { quota => { redirects => 1 } } )->{json}{key};
    my $spent = $node->api( POST => 'links', { url => $SECRET }, key => $key )->{json}{code};
    $node->get("/$spent");
    my @cases = (
        [ link_with( starts_at => '2999-01-01' ), 404, 'scheduled',  'isn’t active yet',      '尚未生效' ],
        [ link_with( enabled   => \0 ),           410, 'disabled',   'is disabled',           '已停用' ],
        [ $spent,                                 429, 'over_quota', 'has reached its quota', '配额已用完' ],
        [ link_with( expires_at => '2020-01-01' ), 410, 'expired',   'is no longer active',   '已失效' ],
    );
    for my $case (@cases) {
        my ( $code, $status, $reason, $english, $chinese ) = @{$case};
        is_deeply [ @{ $node->get( "/$code", accept => 'application/json' )->{json} }{qw(status reason)} ], [ $status, $reason ], $reason;
        like whole( $node->get("/$code") ),                              qr/<h1>[^<]*$english/, 'in English';
        like whole( $node->get( "/$code", 'accept-language' => 'zh' ) ), qr/<h1>[^<]*$chinese/, 'and in Chinese';
    }
};

each_origin sub ($origin) {
    $origin->centre->create( code => 'card', url => $SECRET, preview => \%CARD, password => 'open' );
    $origin->centre->create( code => 'ask',  url => $SECRET, confirm => \1 );
    my $far = $origin->start_node( workers => 1 );
    await_copy( $far, 'ok', 2 );
    my $card = as( chat => '/card', $far );
    ok $card->{source} eq 'copy' && whole($card) =~ /og:title" content="春季/, 'the copy holds the card of a sealed link';
    is press( '/card', 'password=open', $far ), "302 $SECRET", 'whose password still opens it';
    is_deeply [ as( chrome => '/ask', $far )->{result}, press( '/ask', q{}, $far ) ], [ 'confirm', "302 $SECRET" ], 'and knows which link asks';
};

finish;
