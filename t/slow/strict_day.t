use v5.36;
use lib 't/lib';

use Stack           qw(finish tally);
use Stack::Accounts qw(burst strict_node);
use Stack::Clock;
use Test::More;

# libfaketime lets the monotonic clock count from 1970, and the module's counters hold 34 years of it. So this is 1990.
my $clock = Stack::Clock->new( wakes_threads => 1 );
$clock->set_offset( 20 * 365 * 86_400 - time );

my $store = Stack::SQLite->start;
my $node  = $clock->start_node( strict_node($store) );
my $path  = q{/} . $node->create->{code};

my @statuses;
for ( 1 .. 50 ) {
    push @statuses, map { $_->{status} } burst( $node, '127.0.2.1', $path, 10 );
    $clock->advance(1.05);
}
is_deeply tally(@statuses), { 302 => 500 }, 'under conf/strict.conf, ten requests a second are never banned';
like( ( burst( $node, '127.0.2.1', $path, 1 ) )[0]{content}, qr/\AHTTP\S+ 429 .*"title":"Too Many Requests"/s, 'the 501st of a day is refused' );
is $node->request( GET => $path, from => '127.0.2.2' )->{status}, 302, 'another address is served';
$clock->advance(86_400);
is $node->request( GET => $path, from => '127.0.2.1' )->{status}, 302, 'and so is the first, a day later';

finish;
