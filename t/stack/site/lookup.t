# shortlink_lookup, and the variables.
use v5.36;
use lib 't/lib';

use Stack           qw(finish);
use Stack::Accounts qw(add_key add_user link_of must);
use Stack::Clicks   qw(stats_at %AGENT);
use Stack::Site;
use Test::More;

my $site = Stack::Site->start;
my $node = Stack::Nginx->start( store => Stack::SQLite->start, server => <<'SERVER', locations => <<'LOCATIONS' );
shortlink_lookup $arg_early;
shortlink_link both https://example.com/server;
if ($shortlink_campaign = closed) { return 451; }
set $variables "$shortlink_result $shortlink_state $shortlink_target";
SERVER
location /              { shortlink; add_header X-State $shortlink_state always; }
location /api/          { shortlink_api; }
location = /early       { return 200 $variables; }
location = /own         { shortlink_link both https://example.com/own; return 200 $shortlink_target; }
location = /apart       { shortlink_namespace apart; return 200 $shortlink_result; }
location = /more        { shortlink_link more https://example.com/more; return 200 $shortlink_target; }
location = /bot         { return 200 "bot=$shortlink_bot"; }
location = /again       { try_files /none /early?$args; }
location ~ ^/show/(.*)  { shortlink_lookup $1; return 200 "$shortlink_result $shortlink_state $shortlink_target"; }
location ~ ^/guard/(.*) { shortlink_lookup $1; if ($shortlink_state = expired) { return 418; } shortlink $1; }
location ~ ^/few/(.*)   { shortlink_limit rate=2r/d; shortlink_lookup $1; shortlink $1; }
location ~ ^/fetch/(.*) {
    shortlink_lookup $1;
    shortlink_cache_bypass 1;
    if ($shortlink_target = "") { return 404; }
    proxy_pass $shortlink_target;
}
LOCATIONS

sub shown ( $code, @options ) { return $node->request( GET => "/show/$code", @options )->{content} =~ s/ +\z//r }

my $url = 'https://example.com/';
$node->create( code => $_ ) for qw(live deleted counted twice);
$node->api( DELETE => 'links/deleted' );
$node->create( code => 'scheduled', starts_at  => '2099-01-01T00:00:00Z' );
$node->create( code => 'expired',   expires_at => '2020-01-01T00:00:00Z' );
$node->create( code => 'moved_on',  expires_at => '2020-01-01T00:00:00Z', expired_url => "${url}over" );
$node->create( code => 'disabled',  enabled    => \0 );
$node->create( code => 'blocked',   url        => 'https://bad.example/' );
$node->create( code => 'locked',    password   => 'secret' );
$node->create( code => 'private',   viewers    => ['admin'] );
$node->create( code => $_,          max_clicks => 1, expired_url => "${url}over" ) for qw(once used_up);
must $node->api( POST => 'blocks', { domain => 'bad.example' } );
add_user( $node, 'alice' );
link_of( $node, add_key( $node, 'alice', quota => { redirects => 1, period => 'month' } )->{key}, code => 'over_quota' );
$node->get($_) for qw(/used_up /over_quota);

my %expected = (
    live       => "ok live $url",
    unknown    => 'not_found',
    'c++'      => 'invalid',
    deleted    => 'gone deleted',
    scheduled  => 'not_found scheduled',
    expired    => 'gone expired',
    moved_on   => "gone expired ${url}over",
    disabled   => 'gone disabled',
    blocked    => 'blocked blocked',
    over_quota => 'limited over_quota',
    locked     => 'unauthorized live',
    private    => 'unauthorized live',
    once       => 'unauthorized live',
    used_up    => 'gone used_up',
);
is shown( $_, headers => { 'x-api-key' => $Stack::Client::ADMIN_KEY } ), $expected{$_}, "$_ gives: $expected{$_}" for sort keys %expected;
is $node->get("/$_")->{headers}{'x-state'}, $_, "shortlink sets the state $_ too" for qw(live scheduled expired used_up disabled blocked over_quota deleted);
is $node->get('/once')->{location}, $url, 'a lookup spends no limited click';
is $node->request( PUT => '/show/live' )->{content}, 'invalid live ', 'a method that the link does not take gets no target';

$node->create( code => 'app', rules => [ { if => { device => 'ios' }, url => "${url}ios" } ], forward_query => \1 );
is shown( 'app?a=1', headers => { 'user-agent' => $AGENT{iphone} } ), "ok live ${url}ios?a=1", q{the target is this visitor's};

$node->create( code => 'hook', url => 'http://' . $site->address . '/hook', redirect_status => 307 );
like $node->request( POST => '/fetch/hook', body => 'x' x 100_000 )->{content}, qr{\Asite: POST /hook 100000 }, 'it feeds proxy_pass, after a wait for the store';
is $node->get('/fetch/unknown')->{status}, 404, 'and if';

$node->create( code => 'closed', campaign => 'closed' );
is $node->get('/early?early=closed')->{status}, 451,            q{in a server, it is in time for the server's own if};
is $node->get('/early?early=live')->{content},  "ok live $url", 'and set';

is $node->get('/own?early=both')->{content},   "${url}own", q{a location's own link wins over what the server found};
is $node->get('/apart?early=live')->{content}, 'not_found', 'and so does its namespace';
$node->create( code => 'again' );
is $node->get('/more?early=again')->{content}, $url, 'a location with other links finds the same one again';

is $node->get('/again?early=counted')->{content}, "ok live $url", 'the variables outlast an internal redirect';
is $node->get('/twice?early=twice')->{location},  $url,           'shortlink may follow a lookup';
is_deeply [ map { $node->get("/guard/$_")->{status} } qw(live expired) ], [ 302, 418 ], 'also in one location';
is_deeply [ map { $node->get('/few/live')->{status} } 1 .. 3 ], [ 302, 302, 429 ], 'the two are charged to a limit once';
link_of( $node, add_key( $node, 'alice', quota => { redirects => 2, period => 'month' } )->{key}, code => 'rationed' );
is_deeply [ map { $node->get('/guard/rationed')->{status} } 1 .. 3 ], [ 302, 302, 429 ], 'and to a quota';
$node->get('/show/twice?early=twice');
$node->create( code => 'last' );
$node->get('/last');
stats_at( $node, 'links/last/stats', 1 );
is stats_at( $node, 'links/counted/stats', 1 )->{clicks}, 1, 'a lookup counts as one click, however often the phases run';
is stats_at( $node, 'links/again/stats',   1 )->{clicks}, 1, 'or a location looks again';
is stats_at( $node, 'links/twice/stats',   2 )->{clicks}, 2, 'and however many directives find the link';

is $node->get( '/bot', 'user-agent' => $AGENT{crawler} )->{content}, 'bot=1', '$shortlink_bot tells a crawler, in any location';
is $node->get( '/bot', 'user-agent' => $AGENT{chrome} )->{content},  'bot=',  'from a browser';

finish;
