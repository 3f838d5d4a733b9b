# The store's tests on Spider. With SHORTLINK_MYSQLD, the path of Oracle's mysqld, they run on that too.
use v5.36;
use lib 't/lib';

use Stack qw(build_folder finish project_root write_file);
use Stack::MySQL;
use Stack::Spider;
use Test::More;

my @STORE_TESTS = map { project_root() . "/t/stack/$_.t" } qw(links search bloom stats click_log click_limits purge generators export);

diag 'not testing on MySQL, as SHORTLINK_MYSQLD is not set' if !$ENV{SHORTLINK_MYSQLD};

sub passes ( $title, @command ) {
    my $runner = Stack::Server->new;
    return like( $runner->run_client(@command) // "failed:\n$runner->{client_output}", qr/\A(?!failed).*^ok /ms, $title );
}

sub unit_tests_pass_on ($store) {
    local $ENV{SHORTLINK_TEST_MYSQL} = $store->address;
    return passes( 'the unit tests of the store pass on ' . $store->name, build_folder() . '/unit_store' );
}

# A shell command that puts the server's database back as it is now.
sub reloading ($server) {
    return join( q{ }, map {quotemeta} $server->client, 'shortlink' ) . ' <' . quotemeta write_file( $server->folder . '/empty.sql', $server->backup );
}

{
    my $spider = Stack::Spider->start;
    local $ENV{SHORTLINK_TEST_MYSQL_SET_UP} = join ' && ', map { reloading($_) } $spider->shards, $spider;
    unit_tests_pass_on($spider);
    is $spider->sql(q{SELECT engine FROM information_schema.tables WHERE table_name = 'shortlink_links'}), 'SPIDER', 'with their tables sharded';
}
unit_tests_pass_on( Stack::MySQL->start ) if $ENV{SHORTLINK_MYSQLD};

for my $engine ( 'Spider', $ENV{SHORTLINK_MYSQLD} ? 'MySQL' : () ) {
    local $ENV{SHORTLINK_STORES} = $engine;
    passes( ( $_ =~ s{.*/}{}r ) . " passes on $engine", $^X, $_ ) for @STORE_TESTS;
}

finish;
