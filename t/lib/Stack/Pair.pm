package Stack::Pair;

# Two nodes on one store and one Redis, and visits that are served by a chosen tier.

use v5.36;

use Fleet              qw(started_node);
use List::Util         qw(uniq);
use Stack::Environment qw(poll wait_until);
use Stack::Redis;
use Test::More ();

# Takes the options of Stack::Nginx. A node distrusts Redis's copy of a link that was being made while it first read
# the change log, so both have read it by the time that this returns.
sub start ( $class, %options ) {
    my $redis = Stack::Redis->start;
    $options{redis} = $redis->directive('timeout=10s');
    $options{http}  = 'shortlink_cache_bypass $http_x_bypass; ' . ( $options{http} // q{} );
    return bless { redis => $redis, nodes => [ map { started_node(%options) } 1, 2 ] }, $class;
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

# Sends the request until that tier answers it, and returns all replies. A node passes a tier by while that is being
# filled, and its caches while a poll is late.
sub replies_up_to ( $self, $tier, $method, $path, %options ) {
    my $node    = $self->{nodes}[ $tier eq 'store' ? 0 : 1 ];
    my %headers = ( %{ $options{headers} // {} }, $tier eq 'memory' ? () : ( 'x-bypass' => 1 ) );
    my @replies;
    poll sub {
        $self->{redis}->cli('FLUSHALL') if $tier eq 'store';
        push @replies, $node->request( $method, $path, %options, headers => \%headers );
        return ( $replies[-1]{source} // q{} ) eq $tier;
    };
    return @replies;
}

sub text_of ($reply) { return join q{ }, grep {defined} @{$reply}{qw(status location)} }

# Checks that each tier answers with the wanted text: the status, and the Location if there is one. So must the replies
# on the way there. Returns how many requests it has made.
sub every_tier_says ( $self, $path, $wanted, $title, %options ) {
    local $Test::Builder::Level = $Test::Builder::Level + 1;    ## no critic (ProhibitPackageVars)
    my @tiers = qw(store redis memory);
    my ( $requests, @got ) = (0);
    for my $tier (@tiers) {
        my @replies = $self->replies_up_to( $tier, $options{method} // 'GET', $path, %options );
        push @got, join q{ }, $replies[-1]{source} // (), uniq map { text_of($_) } @replies;
        $requests += @replies;
    }
    Test::More::is_deeply( \@got, [ map {"$_ $wanted"} @tiers ], $title );
    return $requests;
}

1;
