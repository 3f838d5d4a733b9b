package Stack::Client;

# Requests to a server that has port(). Each opens a connection of its own, so any worker may take it.
# A reply is HTTP::Tiny's hash, plus `json` for a JSON body and `location`, `source` and `result` from headers.

use v5.36;

use Carp qw(croak);
use Cpanel::JSON::XS ();
use HTTP::Tiny;

our $ADMIN_KEY = 'admin-secret';

my $JSON = Cpanel::JSON::XS->new->utf8->canonical->allow_nonref;

sub url ( $self, $path = q{/} ) { return 'http://127.0.0.1:' . $self->port . $path }

# Options: headers; body, which is sent as JSON if it is a reference; from, a loopback address; timeout;
# raw, which leaves a JSON reply undecoded.
sub request ( $self, $method, $path, %options ) {
    my %headers = map { lc $_ => $options{headers}{$_} } keys %{ $options{headers} // {} };
    my $body    = $options{body};
    if ( ref $body ) {
        $body = $JSON->encode($body);
        $headers{'content-type'} //= 'application/json';
    }
    my $http = HTTP::Tiny->new( max_redirect => 0, keep_alive => 0, timeout => $options{timeout} // 60, local_address => $options{from},
        proxy => undef, http_proxy => undef, https_proxy => undef );
    my $host  = delete $headers{host};
    my $url   = defined $host ? "http://$host:" . $self->port . $path : $self->url($path);
    my $reply = $http->request( $method, $url, { headers => \%headers, peer => '127.0.0.1', defined $body ? ( content => $body ) : () } );
    my $got   = $reply->{headers};
    @{$reply}{qw(location source result)} = @{$got}{qw(location x-source x-result)};
    $reply->{json} = $JSON->decode( $reply->{content} )
        if !$options{raw} && ( $got->{'content-type'} // q{} ) =~ m{[/+]json} && length $reply->{content};
    return $reply;
}

sub get ( $self, $path, %headers ) { return $self->request( GET => $path, headers => \%headers ) }

# $path follows /api/v1/. One more option: key, which is the admin's unless given, and none if undef.
sub api ( $self, $method, $path, $body = undef, %options ) {
    my $key = exists $options{key} ? $options{key} : $ADMIN_KEY;
    my %headers = ( defined $key ? ( authorization => "Bearer $key" ) : (), %{ $options{headers} // {} } );
    return $self->request( $method, "/api/v1/$path", %options, headers => \%headers, body => $body );
}

# Follows next_cursor, and returns the JSON of every page. $path has a query.
sub pages ( $self, $path ) {
    my ( $cursor, @pages ) = (q{});
    while ( defined $cursor ) {
        my $reply = $self->api( GET => "$path&cursor=$cursor" );
        croak "cannot list $path: $reply->{status} $reply->{content}" if !$reply->{success};
        push @pages, $reply->{json};
        $cursor = $reply->{json}{next_cursor};
    }
    return @pages;
}

# Makes a link as the admin and returns it, or dies.
sub create ( $self, %fields ) {
    my $reply = $self->api( POST => 'links', { url => 'https://example.com/', %fields } );
    croak "cannot create a link: $reply->{status} $reply->{content}" if !$reply->{success};
    return $reply->{json};
}

1;
