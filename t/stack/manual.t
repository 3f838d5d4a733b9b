# Runs the examples in docs/api.md and docs/testing.md as they stand, and checks the manual's links and lists.
use v5.36;
use lib 't/lib';

use File::Basename qw(dirname);
use Packaging      qw(attempt);
use JSON::PP;
use Stack qw(finish project_root read_file scratch_folder write_file);
use Test::More;

my $root = project_root();

sub examples ( $page, $language ) { return read_file("$root/docs/$page") =~ /^```$language\n(.*?)^```/msg }

my $node   = Stack::Nginx->start( store => Stack::SQLite->start );
my $script = join( q{}, examples( 'api.md', 'sh' ) ) =~ s/127.0.0.1:8080/$node->address/ger =~ s{var/admin.key}{$node->folder . '/admin.key'}er;
my @lines  = split /\n/, ( attempt( 'sh', '-ec', $script =~ s/^curl/curl -sS --noproxy '*' --fail-with-body/gmr ) )[1];
is decode_json( $lines[2] )->{links}[0]{title}, 'Spring sale', 'the API\'s examples create, edit and list a link';
is $node->get( $lines[3] =~ s{^http://[^/]+}{}r )->{location}, 'https://example.com/?a=1&b=2', 'and shorten a URL';

my ($blocks) = examples( 'testing.md', 'perl' );
my $test = write_file( scratch_folder() . '/links.t', $blocks =~ s/use Test::Nginx::Socket 'no_plan';/use Test::Shortlink;/r =~ s/no_root_location\(\);//r );
my ( $status, $output ) = attempt( $^X, '-I', "$root/t/lib", $test );
like "$status\n$output", qr/\A0\n.*^ok 4 /ms, 'the example of a Test::Nginx suite passes';

my $reference = read_file("$root/docs/directives.md");
is_deeply [ grep { $reference !~ /[`\$]$_\b/ } map { read_file("$root/src/nginx/$_.cpp") =~ /"(shortlink\w*)"/g } qw(directive_table variables) ],
    [], 'every directive and variable is in the reference';

my @broken;
for my $page ( "$root/README.md", glob "$root/docs/*.md" ) {
    push @broken, map {"$page: $_"} grep { !m{^\w+:} && !-e dirname($page) . "/$_" } read_file($page) =~ /\]\(([^)#]+)[^)]*\)/g;
}
is_deeply \@broken, [], 'every link between pages leads somewhere';

finish;
