# Where shortlink_try applies, and what a link gets there.
use v5.36;
use lib 't/lib';

use Stack           qw(finish scratch_folder write_file);
use Stack::Accounts qw(must);
use Stack::Clicks   qw(stats_at);
use Test::More;

my $root = scratch_folder();
write_file( "$root/site.txt", 'site' );
my $node = Stack::Nginx->start(
    store     => Stack::SQLite->start,
    server    => "root $root; shortlink_try; shortlink_reserved none; error_page 410 /site.txt;",
    locations => <<'END' );
location /          { try_files $uri /site.txt; }
location /off/      { shortlink_try off; try_files /site.txt =500; }
location /denied/   { deny all; }
location /hidden/   { deny all; error_page 403 = /site.txt; }
location /limited/  { shortlink_limit rate=1r/d; try_files /site.txt =500; }
location = /go      { shortlink_try $arg_to; try_files /site.txt =500; }
location /old/      { rewrite ^/old(/.*) $1 break; shortlink_try $uri; try_files /site.txt =500; }
location /after/    { shortlink_try off; try_files $uri @links; }
location @links     { shortlink_try; try_files /site.txt =500; }
location /rewritten { rewrite ^ /site.txt?from=rewrite last; }
location /api/      { shortlink_api; }
location /far/      { shortlink_api; shortlink_base_url https://far.example/?c=; }
location = /health  { shortlink_health; }
END

sub answer ( $path, %options ) {
    my $reply = $node->request( $options{method} // 'GET', $path, %options );
    return $reply->{location} // ( $reply->{status} == 200 ? $reply->{content} : $reply->{status} );
}

$node->create( code => $_, url => "https://example.com/$_" ) for qw(spring off/a denied/a hidden/a limited/a after/a blocked);

# The API of this site would refuse the alias as shadowed.
my %health = ( code => 'health', url => 'https://example.com/health' );
is $node->request( POST => '/far/v1/links', body => \%health, headers => { 'x-api-key' => $Stack::Client::ADMIN_KEY } )->{status}, 201, 'a link is called health';
is answer('/spring'),       'https://example.com/spring',  'a link goes before try_files';
is answer('/spring).'),     'https://example.com/spring',  'also as it is pasted';
is answer($_), 'site', "but $_ is a page of the site" for qw(/spring%20report.pdf /spring%E3%80%81a /spring%22);
is answer('/off/a'),        'site',                        'a location can turn it off';
is answer('/off/spring'),   'site',                        q{the code is the whole path, whatever the location's prefix};
is answer('/denied/a'),     403,                           'access checks go first';
is answer('/hidden/a'),     'site',                        'and their error page does not bring the link back';
is answer('/go?to=spring'), 'https://example.com/spring',  'the code may come from a variable';
is answer('/go'),           'site',                        'which may be empty';
is answer('/old/spring'),   'https://example.com/spring',  'or hold a rewritten path';
is answer('/after/a'),      'https://example.com/after/a', 'links can also come after the files';
like answer('/health'), qr/"status":/, q{a location with one of the module's handlers is left alone};

$node->create( code => 'rewritten', url => 'https://example.com/', forward_query => \1 );
is answer('/rewritten?a=1'), 'https://example.com/?a=1', q{the visitor's own path and query count, whatever rewrite makes of them};

$node->create( code => 'hook', url => 'https://example.com/hook', redirect_status => 307 );
is answer( '/hook', method => 'PUT', body => 'a' ), 'https://example.com/hook', 'a link with the status 307 takes every method';

$node->create( code => 'locked', url => 'https://example.com/locked', password => 'secret' );
is answer('/locked'), 401, 'a link with a password shows its form';
is answer( '/locked', method => 'POST', body => 'password=secret', headers => { 'content-type' => 'application/x-www-form-urlencoded' } ),
    'https://example.com/locked', 'and takes the password';

$node->create( code => 'once', url => 'https://example.com/once', max_clicks => 1 );
is answer('/once'), 'https://example.com/once', 'a limited link redirects';
my $used_up = $node->get('/once');
is_deeply [ @{$used_up}{qw(status content result)}, $used_up->{headers}{'cache-control'} ], [ 410, 'site', 'gone', 'no-store' ],
    'and then gets the error page, which is not to be stored';

is answer('/limited/page'), 'site', "the site's page $_ costs no part of a rate limit" for 1 .. 2;
is_deeply [ map { answer('/limited/a') } 1, 2 ], [ 'https://example.com/limited/a', 429 ], 'but a link does';

must $node->api( POST => 'blocks', { ip => '127.0.0.9' } );
is_deeply [ map { answer( $_, from => '127.0.0.9' ) } qw(/blocked /page) ], [ 403, 'site' ], 'a blocked client is kept from links only';

is stats_at( $node, 'links/after%2Fa/stats', 1 )->{clicks}, 1, 'a visit counts once';

finish;
