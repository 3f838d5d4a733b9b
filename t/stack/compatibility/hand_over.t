use v5.36;
use lib 't/lib';

use Stack      qw(finish project_root read_file);
use Stack::Ctl qw(ctl file_of);
use Test::More;

my $store = Stack::MariaDB->start( lean => 1, patient => 1 );
my $old   = Stack::Nginx->start( store => Stack::SQLite->start, locations => <<'END' );
location /          { return 301 https://old.example/$host$request_uri; }
location = /unknown { return 404; }
END

my ($locations) = read_file( project_root() . '/docs/migrating.md' ) =~ /^```nginx\nserver \{\n.*?\n\n(.*?)^\}\n```/ms;
ok $locations =~ s/127[.]0[.]0[.]1:8081/$old->address/e, 'the guide has a configuration';
my $new = Stack::Nginx->start( store => $store, locations => $locations );

sub location_of ($path) { return $new->request( GET => $path, headers => { host => 's.example' } )->{location} }

is location_of($_), "https://old.example/s.example$_", "$_ reaches the old shortener as it was sent"
    for '/spring', '/spring?utm_source=a%20b', '/spring+', '/yourls-api.php?action=version', '/admin/index.php', q{/};
is $new->get('/unknown')->{status}, 404, 'a code that neither knows is not found';

ctl( $new, import => file_of("code,url\nspring,https://example.com/new\n") );
is location_of('/spring'), 'https://example.com/new', 'an imported code is served here at once';
is $new->api( GET => 'links/absent' )->{json}{error}, 'not_found', "the API's own refusals are not handed over";
$new->api( DELETE => 'links/spring' );
is $new->get('/spring')->{status}, 410, 'a link that was deleted here does not come back from there';

$store->stop;
is $new->get('/other')->{status}, 503, 'nor does any while the store is down';

finish;
