# The links and lists of the manual.
use v5.36;
use lib 't/lib';

use File::Basename qw(dirname);
use File::Glob qw(bsd_glob);
use Stack          qw(finish project_root read_file);
use Test::More;

my $root = project_root();

my $reference = read_file("$root/docs/directives.md");
is_deeply [ grep { $reference !~ /[`\$]$_\b/ } map { read_file("$root/src/nginx/$_.cpp") =~ /"(shortlink\w*)"/g } qw(directive_table variables) ],
    [], 'every directive and variable is in the reference';

my @broken;
for my $page ( "$root/README.md", bsd_glob "$root/docs/*.md" ) {
    push @broken, map {"$page: $_"} grep { !m{^\w+:} && !-e dirname($page) . "/$_" } read_file($page) =~ /\]\(([^)#]+)[^)]*\)/g;
}
is_deeply \@broken, [], 'every link between pages leads somewhere';

finish;
