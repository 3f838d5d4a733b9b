use v5.36;
use lib 't/lib';

use List::Util qw(uniq);
use Packaging  qw(output_of);
use Stack      qw(build_folder finish read_file);
use Test::More;

sub help (@command) { return output_of( build_folder() . '/shortlinkctl', @command, '--help' ) }

my $page     = read_file('docs/shortlinkctl.1') =~ s/\\-/-/gr;
my @commands = ( split /^Subcommands:/m, help() )[1] =~ /^  (\w+)/mg;
my @entries  = $page =~ /^[.]TP\n[.]B[IR]? ([a-z]+)/mg;
ok scalar @commands, 'shortlinkctl lists its commands';
is_deeply [ sort @entries ], [ sort @commands ], 'the manual page has an entry for each command of shortlinkctl';

my $help    = join "\n", help(), map { help( split q{ } ) } @commands, 'key create', 'block create';
my @options = uniq $page =~ /(--[a-z][a-z-]+)/g;
ok scalar @options, 'the page names options';
is_deeply [ grep { $help !~ /\Q$_\E(?![\w-])/ } @options ], [], 'and each of them exists';

finish;
