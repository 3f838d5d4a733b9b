# The links and lists of the manual.
use v5.36;
use lib 't/lib';

use File::Basename     qw(dirname);
use File::Glob         qw(bsd_glob);
use List::Util         qw(any uniq);
use Stack              qw(finish project_root read_file);
use Stack::Environment qw(read_sources);
use Test::More;

my $root = project_root();

my @defined     = uniq sort( read_sources(qr/\A(?:directive_table|variables)[.]cpp\z/) =~ /"(shortlink\w*)"/g );
my $first_cells = join q{ }, read_file("$root/docs/directives.md") =~ /^[|] (.*?) [|]/mg;
my @documented  = uniq sort( $first_cells =~ /`\$?(shortlink\w*)/g );
ok scalar @documented, 'the reference lists directives';
is_deeply \@documented, \@defined, 'they are the directives and variables that the module defines';

# The anchors that GitHub gives a page's headings.
sub anchors_of ($page) {
    return map { lc =~ s/[^\w -]//gr =~ tr/ /-/r } ( read_file($page) =~ s/^```.*?^```//msgr ) =~ /^#+ (.*)/mg;
}

sub leads_somewhere ( $page, $target ) {
    my ( $file, $anchor ) = split /#/, $target;
    my $path = $file eq q{} ? $page : dirname($page) . "/$file";
    return -e $path && ( !defined $anchor || any { $_ eq $anchor } anchors_of($path) );
}

my ( @targets, @broken );
for my $page ( "$root/README.md", "$root/CHANGELOG.md", bsd_glob "$root/docs/*.md" ) {
    my @local = grep { !m{^\w+:} } read_file($page) =~ /\]\(([^)]+)\)/g;
    push @targets, @local;
    push @broken, map {"$page: $_"} grep { !leads_somewhere( $page, $_ ) } @local;
}
ok scalar @targets, 'the pages link to each other';
is_deeply \@broken, [], 'and every such link leads to a file, and to a heading if it names one';

finish;
