# Runs each libFuzzer target briefly, from a fixed seed. SHORTLINK_FUZZ_SECONDS runs each that long, from a new one.
use v5.36;
use lib 't/lib';

use Instrumented qw(build_instrumented);
use Packaging    qw(attempt);
use Stack        qw(finish scratch_folder);
use Test::More;

my $fuzzer = build_instrumented( 'fuzz', 'fuzz', '-DCMAKE_C_COMPILER=clang', '-DCMAKE_CXX_COMPILER=clang++',
    '-DSHORTLINK_SANITIZE=fuzzer-no-link,address,undefined' );

# clang 14's sanitizers do not fit the address space of kernels with more random bits.
my @fuzz    = ( 'setarch', '--addr-no-randomize', $fuzzer );
my @targets = split /\n/, ( attempt(@fuzz) )[1];
my @length  = $ENV{SHORTLINK_FUZZ_SECONDS} ? "-max_total_time=$ENV{SHORTLINK_FUZZ_SECONDS}" : qw(-seed=1 -runs=10000 -max_total_time=10);
cmp_ok scalar @targets, '>=', 11, 'the targets are listed';

for my $target (@targets) {
    local $ENV{FUZZ_TARGET} = $target;
    local $ENV{FUZZ_CORPUS} = scratch_folder();
    my ( $status, $output ) = attempt( @fuzz, @length, '-max_len=1000', "-artifact_prefix=$fuzzer-$target-", $ENV{FUZZ_CORPUS} );
    my ($runs) = $status == 0 ? $output =~ /^(Done \d+ runs.*)/m : ();
    ok $runs, "$target: " . ( $runs // 'failed' ) or diag substr $output, -4000;
}

finish;
