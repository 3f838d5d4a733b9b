use v5.36;
use lib 't/lib';

use Stack           qw(finish tally);
use Stack::Accounts qw(burst start_strict);
use Test::More;
use Time::HiRes qw(sleep);

my $store = Stack::SQLite->start;
my $node  = start_strict($store);
my $path  = q{/} . $node->create->{code};

my @statuses;
for ( 1 .. 50 ) {
    push @statuses, map { $_->{status} } burst( $node, '127.0.2.1', $path, 10 );
    sleep 1.05;
}
is_deeply tally(@statuses), { 302 => 500 }, 'under conf/strict.conf, ten requests a second are never banned';
like( ( burst( $node, '127.0.2.1', $path, 1 ) )[0]{content}, qr/\AHTTP\S+ 429 .*"title":"Too Many Requests"/s, 'the 501st of a day is refused' );
is $node->request( GET => $path, from => '127.0.2.2' )->{status}, 302, 'another address is served';

finish;
