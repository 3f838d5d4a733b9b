# Runs the recipe of docs/redirect-maps.md as it stands, with only its addresses and paths changed.
use v5.36;
use lib 't/lib';

use Packaging qw(attempt);
use Stack     qw(build_folder finish project_root read_file scratch_folder write_file);
use Stack::SQLite;
use Test::More;

my $page = read_file( project_root() . '/docs/redirect-maps.md' );
my ( $server, $map, $functions, $transcript ) = $page =~ /^```\w+\n(.*?)^```/msg;
my $folder = scratch_folder();
write_file( "$folder/redirects.map", $map );
write_file( "$folder/index.html",    "The site\n" );
my $directives = $server =~ s/\Aserver [{]\n *listen 80;|[}]\n\z//gr =~ s{/var/www/site}{$folder}r;

my $node = Stack::Nginx->start( store => Stack::SQLite->start, locations => $directives );
my ( $script, $wanted ) = map { s{https://s[.]example}{$node->url(q{})}ger } join( q{}, $functions, $transcript =~ /^\$ (.*\n)/mg ),
    $transcript =~ s/^\$ .*\n//mgr;
local @ENV{qw(SHORTLINK_KEY PATH no_proxy)} = ( $Stack::Client::ADMIN_KEY, build_folder() . ":$ENV{PATH}", q{*} );
my ( $status, $output ) = attempt( 'bash', '-ec', qq{cd "\$0"\n$script}, $folder );
is "$status\n$output" =~ s/ +$//mgr, "0\n$wanted", 'the commands print what the page says';

my ($from_file) = $page =~ /`(shortlink_link_file [^`]+;)`/;
$node = Stack::Nginx->start( locations => $directives =~ s{location /links/.*}{$from_file =~ s/ / $folder\//r}er );
is_deeply [ map { $node->get($_)->{location} } qw(/TEAM /Old/Page.php?id=7 /index.html) ], [ '/about/team', 'https://example.com/seven', undef ],
    'the file gives the same links without a store';

finish;
