# What blocks and limits cost a redirect, and how fast a block and a revocation reach another node.
use v5.36;

use Bench           qw(alternate codes_file each_build fill_links median median_cpu_ratios private_bytes report scaled start_node zipf_file);
use List::Util      qw(max);
use Stack::Accounts qw(add_key must);
use Time::HiRes     qw(sleep time);

my $SETTINGS = 'shortlink_zone 64m; shortlink_clicks off;';
my $LIMITS   = 'shortlink_limit rate=10000000r/s ban=1s; shortlink_limit rate=10000000r/m;';
my $BLOCKS   = scaled(100_000);
my @ROLES    = qw(plain blocking limiting twin);

# Half are domains. The others are ranges of 17 lengths for each address family, none of which holds the client.
sub nth_block ($n) {
    return { domain => "bad-$n.example" } if $n % 2;
    return { ip => sprintf '2001:db8:%x:%x::/%d', $n >> 16, $n & 0xffff, 64 + $n % 17 } if $n % 4;
    return { ip => sprintf '%d.%d.%d.0/%d', 128 + $n % 89, ( $n >> 2 ) % 251, ( $n >> 10 ) % 256, 16 + $n % 17 };
}

sub milliseconds_until ($condition) {
    my $start = time;
    until ( $condition->() ) {
        die "a change did not arrive\n" if time > $start + 10;
        sleep 0.002;
    }
    return 1000 * ( time - $start );
}

# Blocks hold for a whole store, so the node with blocks gets a copy of the other's. The twin has none, and shows how
# far two equal servers differ.
sub start_fleet ($) {
    my ( $store, $copy ) = map { Stack::MariaDB->start } 1, 2;
    my %fleet = ( store => $store, copy => $copy, plain => start_node( store => $store, http => $SETTINGS ) );
    $fleet{codes} = [ fill_links( $fleet{plain}, scaled(100_000) ) ];
    $copy->sql( $store->backup . "\nDO 0" );
    $fleet{blocking} = start_node( store => $copy,  http => $SETTINGS );
    $fleet{limiting} = start_node( store => $store, http => "$SETTINGS $LIMITS" );
    $fleet{twin}     = start_node( store => $store, http => $SETTINGS );
    my @numbers = ( 1 .. $BLOCKS );
    while ( my @batch = splice @numbers, 0, 1000 ) {
        must $fleet{blocking}->api( POST => 'blocks/batch', { blocks => [ map { nth_block($_) } @batch ] }, raw => 1 );
    }
    return \%fleet;
}

# All nodes take turns in one run. Dividing by a build's plain node gives the ratios within that build.
sub report_costs (@fleets) {
    my @nodes = map { @{$_}{@ROLES} } @fleets;
    my $codes = $fleets[0]{codes};
    alternate( codes_file( @{$codes} ), scaled(6), $_ ) for @nodes;
    my @ratios = ( 1, median_cpu_ratios( zipf_file($codes), scaled(8) * @fleets, \@nodes ) );
    return each_build sub ($) {
        my ( $plain, $with_blocks, $with_limits, $alike ) = splice @ratios, 0, scalar @ROLES;
        report( "Hit in shared memory, $BLOCKS blocks against none", '%.3f (CPU)', $with_blocks / $plain );
        report( 'Hit in shared memory, two limits against none',     '%.3f (CPU)', $with_limits / $plain );
        report( 'Hit in shared memory, none against none',           '%.3f (CPU)', $alike / $plain );
    };
}

sub report_spread ($fleet) {
    my ( $blocking, $without ) = ( $fleet->{blocking}, private_bytes( $fleet->{limiting} ) );
    $_->stop for @{$fleet}{qw(plain limiting twin)};

    my $other = start_node( store => $fleet->{copy}, http => $SETTINGS );
    my $visit = sub ($status) { sub { $other->get("/$fleet->{codes}[0]")->{status} == $status } };
    report( 'A new node\'s first redirect, with those blocks', '%.0f ms', milliseconds_until( $visit->(302) ) );
    report( 'A worker\'s private memory without and with them', '%.1f MB, %.1f MB', $without / 1e6, private_bytes($other) / 1e6 );

    my ( @blocks, @revocations );
    for ( 1 .. scaled(50) ) {
        sleep rand 0.1;
        my $block = must $blocking->api( POST => 'blocks', { domain => 'example.com' } );
        push @blocks, milliseconds_until( $visit->(403) );
        must $blocking->api( DELETE => "blocks/$block->{id}" );
        milliseconds_until( $visit->(302) );

        my $key  = add_key( $blocking, 'admin' );
        my $call = sub { $other->api( GET => 'me', undef, key => $key->{key} ) };
        sleep 0.1 + rand 0.1;
        must $call->();
        must $blocking->api( DELETE => "users/admin/keys/$key->{id}" );
        push @revocations, milliseconds_until( sub { $call->()->{status} == 401 } );
    }
    report( 'A block reaches another node',       '%.0f ms (median), %.0f ms (most)', median(@blocks),      max @blocks );
    report( 'A revoked key reaches another node', '%.0f ms (median), %.0f ms (most)', median(@revocations), max @revocations );
    return;
}

my @fleets = each_build \&start_fleet;
report_costs(@fleets);
each_build sub ($build) { report_spread( $fleets[$build] ) };
