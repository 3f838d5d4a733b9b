package Stack::Pair;

# Two nodes on one store and one Redis, and visits that are served by a chosen tier.

use v5.36;

use Stack::Environment qw(wait_until);
use Stack::Nginx;
use Stack::Redis;
use Test::More ();

# Takes the options of Stack::Nginx.
sub start ( $class, %options ) {
    my $redis = Stack::Redis->start;
    my $http  = 'shortlink_cache_bypass $http_x_bypass; ' . ( $options{http} // q{} );
    return bless { redis => $redis, nodes => [ map { Stack::Nginx->start( %options, redis => $redis, http => $http ) } 1, 2 ] }, $class;
}

sub nodes ($self) { return @{ $self->{nodes} } }

# A PATCH on the first node. Returns once the second has heard of it, which a link edited afterwards shows.
sub edit ( $self, $code, %fields ) {
    my ( $one, $two ) = $self->nodes;
    my $marker = $one->create( reuse => \0 )->{code};
    $two->get("/$marker");
    my $reply = $one->api( PATCH => "links/$code", \%fields );
    $one->api( DELETE => "links/$marker" );
    wait_until( 'the edit to reach the other node', sub { $two->get("/$marker")->{status} == 410 } );
    return $reply;
}

# Sends the request on to one tier. A busy machine can make a node pass a tier by, so HEAD finds the moment.
sub request_from ( $self, $tier, $method, $path, %options ) {
    my $node   = $self->{nodes}[ $tier eq 'store' ? 0 : 1 ];
    my %bypass = $tier eq 'memory' ? () : ( 'x-bypass' => 1 );
    if ( $tier eq 'store' ) {
        $self->{redis}->cli('FLUSHALL');
    }
    else {
        wait_until( "the link to be in $tier", sub { $node->request( HEAD => $path, headers => \%bypass )->{source} eq $tier } );
    }
    return $node->request( $method, $path, %options, headers => { %{ $options{headers} // {} }, %bypass } );
}

# Checks that each tier answers with the wanted text: the status, and the Location if there is one.
sub every_tier_says ( $self, $path, $wanted, $title, %options ) {
    local $Test::Builder::Level = $Test::Builder::Level + 1;    ## no critic (ProhibitPackageVars)
    my @tiers = qw(store redis memory);
    my @got;
    for my $tier (@tiers) {
        my $reply = $self->request_from( $tier, $options{method} // 'GET', $path, %options );
        push @got, join q{ }, grep {defined} @{$reply}{qw(source status location)};
    }
    return Test::More::is_deeply( \@got, [ map {"$_ $wanted"} @tiers ], $title );
}

1;
