# The units that threads share, under ThreadSanitizer.
use v5.36;
use lib 't/lib';

use Instrumented qw(build_instrumented);
use Packaging    qw(attempt);
use Stack        qw(finish project_root);
use Test::More;

my $program = build_instrumented( 'threads', 'unit_node', '-DSHORTLINK_SANITIZE=thread' );
my $mariadb = Stack::MariaDB->start;
local $ENV{SHORTLINK_TEST_MYSQL} = $mariadb->address;
local $ENV{SHORTLINK_TEST_DATA}  = project_root() . '/t/data';
local $ENV{TSAN_OPTIONS}         = 'halt_on_error=1';

# GCC 12's ThreadSanitizer does not fit the address space of kernels with more random bits.
my ( $status, $output ) = attempt( 'setarch', '--addr-no-randomize', $program );
like $output,   qr/^ok \d+ .*many_threads/m, 'the tests with threads ran';
unlike $output, qr/ThreadSanitizer/,         'without a race';
is $status, 0, 'and passed' or diag $output;

finish;
