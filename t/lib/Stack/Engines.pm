package Stack::Engines;

# Runs the store's tests again on an engine other than SQLite and MariaDB.

use v5.36;

use Exporter           qw(import);
use Packaging          qw(attempt);
use Stack::Environment qw(build_folder project_root);
use Test::More ();

our @EXPORT_OK = qw(unit_tests_pass_on stack_tests_pass_on);

my @STACK_TESTS = qw(links/links links/search links/generators cache/bloom clicks/stats clicks/click_log visits/click_limits store/purge cli/export);

sub passes ( $title, $proof, @command ) {
    my ( $status, $output ) = attempt(@command);
    return Test::More::like( "$status\n$output", qr/\A0\n.*^$proof/ms, $title );
}

sub unit_tests_pass_on ($store) {
    local $ENV{SHORTLINK_TEST_MYSQL} = $store->address;
    return passes( 'the unit tests of the store pass on ' . $store->name, qr/ok 1 /, build_folder() . '/unit_store' );
}

# $engine names a class under Stack::. @more are further files of t/stack/.
sub stack_tests_pass_on ( $engine, @more ) {
    local $ENV{SHORTLINK_STORES} = $engine;
    passes( "$_.t passes on $engine", qr/ok \d+ - on $engine$/m, $^X, project_root() . "/t/stack/$_.t" ) for @STACK_TESTS, @more;
    return;
}

1;
