# The Check suites in t/unit/, one program for each folder.
use v5.36;
use lib 't/lib';

use File::Basename qw(basename);
use File::Glob qw(bsd_glob);
use Stack qw(build_folder finish project_root);
use Test::More;

my $mariadb = Stack::MariaDB->start( lean => 1 );
local $ENV{SHORTLINK_TEST_MYSQL} = $mariadb->address;
local $ENV{SHORTLINK_TEST_DATA}  = project_root() . '/t/data';

for my $layer ( map { basename $_ } grep {-d} bsd_glob project_root() . '/t/unit/*' ) {
    open my $program, '-|', 'env', build_folder() . "/unit_$layer" or die "cannot run unit_$layer: $!\n";
    my @lines = <$program>;
    ok close($program), "the $layer suite ends well";
    ok scalar( grep {/^(?:not )?ok /} @lines ), 'and has run tests';
    for my $line (@lines) {
        my ( $verdict, $title ) = $line =~ /^(ok|not ok) \d+ - (?:\S*unit\/)?(.*)/ or next;
        ok $verdict eq 'ok', $title;
    }
}

finish;
