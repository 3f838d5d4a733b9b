package Chaos::Client;

# Makes, edits, deletes and visits links on nodes chosen at random, syncs now and then, and
# records all that it asks and is told.

use v5.36;

use Stack::Clicks qw(%AGENT);
use Time::HiRes   qw(clock_gettime CLOCK_MONOTONIC);

sub now () { return clock_gettime(CLOCK_MONOTONIC) }

# Only the first $centres of the nodes have an API.
sub new ( $class, $name, $centres, @nodes ) {
    return bless { name => $name, centres => $centres, nodes => \@nodes, count => 0, map { $_ => [] } qw(codes writes visits syncs) }, $class;
}

sub step ($self) {
    my ( $dice, $codes ) = ( rand, $self->{codes} );

    # Mostly one of the newest few, so that edited links are cached ones. All clients race for the same aliases.
    my $own   = $codes->[ rand() < 0.8 && @{$codes} > 6 ? -1 - int rand 6 : rand @{$codes} ];
    my $alias = 'race' . int rand 2 + $self->{count} / 10;
    return $self->create                                              if $dice < 0.03 || !@{$codes};
    return $self->create( code => $alias )                            if $dice < 0.06;
    return $self->change( PATCH => $own, { url => $self->new_url } ) if $dice < 0.16;
    return $self->change( DELETE => $own )                            if $dice < 0.17;
    return $self->sync && $self->visit($own)                          if $dice < 0.19;
    return $self->visit( $dice < 0.27 ? $alias : $own );
}

sub new_url ($self) { return "https://example.com/$self->{name}/" . ++$self->{count} }

sub create ( $self, %fields ) {
    my ( $reply, $write ) = $self->send_write( POST => 'links', { url => $self->new_url, %fields } );
    @{$write}{qw(creates code)} = ( 1, $fields{code} // $reply->{json}{code} // return );
    push @{ $self->{writes} }, $write;
    push @{ $self->{codes} },  $write->{code} if !$fields{code};
    return $self->visit( $write->{code} );
}

sub change ( $self, $method, $code, $body = undef ) {
    my ( undef, $write ) = $self->send_write( $method, "links/$code", $body );
    push @{ $self->{writes} }, { %{$write}, code => $code };
    return;
}

sub send_write ( $self, $method, $path, $body ) {
    my %write = ( node => int rand $self->{centres}, start => now(), value => $body ? $body->{url} : 'gone' );
    my $reply = $self->{nodes}[ $write{node} ]->api( $method, $path, $body, timeout => 1 );
    return ( $reply, { %write, end => now(), outcome => $reply->{success} ? 'done' : $reply->{status} < 500 ? 'refused' : 'unknown' } );
}

# Records one that succeeds.
sub sync ( $self, $seconds = 0.4 ) {
    my $start = now();
    my $reply = $self->{nodes}[ rand $self->{centres} ]->api( POST => 'sync', { timeout => $seconds }, timeout => $seconds + 0.6 );
    return $reply->{json}{synced} && push @{ $self->{syncs} }, { start => $start, end => now() };
}

sub visit ( $self, $code, $node = int rand @{ $self->{nodes} } ) {
    my $start = now();

    # HTTP::Tiny sends a GET again if its connection closes, so one visit could count twice without this.
    no warnings qw(redefine once);    ## no critic (ProhibitNoWarnings)
    my $request = \&HTTP::Tiny::_request;    ## no critic (ProtectPrivateVars)
    my $sent    = 0;
    local *HTTP::Tiny::_request = sub { $sent++ ? die "no answer\n" : goto &{$request} };    ## no critic (ProtectPrivateVars)

    my $reply = $self->{nodes}[$node]->request( GET => "/$code", headers => { 'user-agent' => $AGENT{chrome} }, timeout => 1 );
    my $value = { 302 => $reply->{location}, 404 => 'absent', 410 => 'gone', 503 => 'unavailable', 599 => 'unknown' }->{ $reply->{status} };
    push @{ $self->{visits} },
        { code => $code, value => $value // "status $reply->{status}", stale => ( $reply->{result} // q{} ) eq 'stale',
        node => $node, worker => $reply->{headers}{'x-worker'}, start => $start, end => now() };
    return $value;
}

1;
