package Stack::RedisTier;

# An nginx with one worker and no use of its memory tier, so that every visit shows what Redis does. It polls
# seldom, since a late poll would send visits to the store.

use v5.36;
use parent 'Stack::Nginx';

use Carp               qw(croak);
use Stack::Environment qw(poll wait_until);
use Stack::SQLite;

sub new ( $class, %options ) {
    my %usual = ( workers => 1, http => 'shortlink_poll_interval 1h;', server => 'shortlink_cache_bypass 1;' );
    return $class->SUPER::new( store => Stack::SQLite->start, %usual, %options );
}

# Returns once the node has read the change log, before which it does not trust Redis.
sub start ( $self, %options ) {
    $self = $self->SUPER::start(%options);
    wait_until( 'the first poll', sub { $self->get('/health')->{json}{store}{status} eq 'ok' } );
    return $self;
}

# Makes links, each to https://example.com/CODE, and returns their codes.
sub make_links ( $self, $count ) {
    my @codes = map { 'link' . ++$self->{links_made} } 1 .. $count;
    my $reply = $self->api( POST => 'batch', { links => [ map { { code => $_, url => "https://example.com/$_" } } @codes ] } );
    croak "cannot create links: $reply->{content}" if !$reply->{success};
    return @codes;
}

# Visits each link, and counts the tiers that answered. A wrong answer counts as `wrong`.
sub sources ( $self, @codes ) {
    my %count;
    for my $code (@codes) {
        my $reply = $self->get("/$code");
        $count{ ( $reply->{location} // q{} ) eq "https://example.com/$code" ? $reply->{source} : 'wrong' }++;
    }
    return \%count;
}

# Visits the links until Redis serves them all. False if it never does, or if any answer was wrong meanwhile.
sub settles ( $self, @codes ) {
    my $wrong   = 0;
    my $settled = poll(
        sub {
            my $count = $self->sources(@codes);
            $wrong += $count->{wrong} // 0;
            return ( $count->{redis} // 0 ) == @codes;
        }
    );
    return !!( $settled && !$wrong );
}

1;
