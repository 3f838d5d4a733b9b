use v5.36;
use lib 't/lib';

use List::Util qw(uniq);
use Stack qw(each_store finish scratch_folder wait_until write_file);
use Test::More;

my ($LIBRARY) = glob '/usr/lib/*/faketime/libfaketimeMT.so.1' or BAIL_OUT('libfaketime is not installed');
my $CLOCK = scratch_folder() . '/clock';

sub set_clock ($offset) { return rename write_file( "$CLOCK.new", "$offset\n" ), $CLOCK }

# A node whose wall clock follows set_clock().
sub start_shifted (%options) {
    my %faked = ( FAKETIME_TIMESTAMP_FILE => $CLOCK, FAKETIME_NO_CACHE => 1, FAKETIME_DONT_FAKE_MONOTONIC => 1, FAKETIME_FORCE_MONOTONIC_FIX => 0 );
    local @ENV{ 'LD_PRELOAD', keys %faked } = ( $LIBRARY, values %faked );
    return Stack::Nginx->start( %options, workers => 1, main => join q{}, map {"env $_;"} keys %faked );
}

each_store sub ($store) {
    my ( %codes, @times );
    for my $restart ( 1, 2 ) {
        set_clock('+0');
        my $node = start_shifted( store => $store );
        for my $offset (qw(+0 -1h +0 -400d)) {
            set_clock($offset);
            for my $generator (qw(random sequence hash snowflake)) {
                my @links = map { $node->create( generator => $generator, reuse => \0 ) } 1 .. 3;
                push @{ $codes{$generator} }, map { $_->{code} } @links;
                push @times, $links[0]{created_at};
            }
        }
        $node->stop;
    }
    ok $times[-1] lt $times[0], 'the clock has stepped back';
    is scalar( uniq @{ $codes{$_} } ), 24, "$_ stays unique" for sort keys %codes;
    my @flakes = map {tr/0-9a-zA-Z/0-9A-Za-z/r} @{ $codes{snowflake} }[ 0 .. 11 ];
    is_deeply \@flakes, [ sort @flakes ], 'and a worker\'s snowflakes keep rising';

    # SQLite has no clock but the node's.
    return if $store->name eq 'SQLite';
    set_clock('+0');
    my $node = start_shifted( store => $store, http => 'shortlink_purge expired=1s;' );
    my $live = $node->create( expires_in => 3600 )->{code};
    my $dead = $node->create( expires_in => 2 )->{code};
    set_clock('+400d');
    wait_until( 'a purge', sub { $node->api( GET => "links/$dead" )->{status} == 404 } );
    is $node->api( GET => "links/$live" )->{status}, 200, 'a node whose clock runs ahead purges no live link';
};

finish;
