# The store's tests on MariaDB Spider.
use v5.36;
use lib 't/lib';

use Stack          qw(finish write_file);
use Stack::Engines qw(stack_tests_pass_on unit_tests_pass_on);
use Stack::Spider;
use Test::More;

# A shell command that puts the server's database back as it is now.
sub reloading ($server) {
    return join( q{ }, map {quotemeta} $server->client, 'shortlink' ) . ' <' . quotemeta write_file( $server->folder . '/empty.sql', $server->backup );
}

{
    my $spider = Stack::Spider->start( lean => 1 );
    local $ENV{SHORTLINK_TEST_MYSQL_SET_UP} = join ' && ', map { reloading($_) } $spider->shards, $spider;
    unit_tests_pass_on($spider);
    is $spider->sql(q{SELECT engine FROM information_schema.tables WHERE table_name = 'shortlink_links'}), 'SPIDER', 'with their tables sharded';
}
stack_tests_pass_on('Spider');

finish;
