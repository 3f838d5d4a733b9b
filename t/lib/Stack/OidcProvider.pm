package Stack::OidcProvider;

# An OpenID Connect provider for oauth2-proxy to talk to. Its sign-in page answers 200, until the query has one more
# parameter, `claims`: the JSON of whoever signs in.

use v5.36;
use parent qw(Stack::Server Stack::Client);

use Carp qw(croak);
use HTTP::Tiny;
use IO::Socket::INET;
use JSON::PP;
use MIME::Base64       qw(decode_base64url encode_base64url);
use Stack::Environment qw(project_root write_file);

sub openssl (@arguments) {
    open my $output, '-|', 'openssl', @arguments or croak "cannot run openssl: $!";
    my $text = do { local $/ = undef; <$output> };
    close $output or croak "openssl @arguments failed";
    return $text;
}

sub command ($self) {
    openssl( qw(genpkey -quiet -algorithm RSA -out), $self->folder . '/key.pem' );
    return ( $^X, '-I', project_root() . '/t/lib', '-MStack::OidcProvider', '-e', 'Stack::OidcProvider::serve(@ARGV)', $self->address, $self->folder );
}

sub is_ready ($self) { return IO::Socket::INET->new( $self->address ) }

sub fields_of ($form) {
    return map { tr/+/ /r =~ s/%(\w\w)/chr hex $1/ger } map { ( split /=/, "$_=", 3 )[ 0, 1 ] } split /&/, $form;
}

sub signed_token ( $folder, %claims ) {
    my $text = join q{.}, map { encode_base64url( encode_json($_) ) } { alg => 'RS256', kid => 'one' }, \%claims;
    return "$text." . encode_base64url( openssl( qw(dgst -sha256 -sign), "$folder/key.pem", write_file( "$folder/token", $text ) ) );
}

sub public_keys ($folder) {
    my ($modulus) = openssl( qw(rsa -noout -modulus -in), "$folder/key.pem" ) =~ /=(\w+)/;
    return { keys => [ { kty => 'RSA', kid => 'one', use => 'sig', alg => 'RS256', e => 'AQAB', n => encode_base64url( pack 'H*', $modulus ) } ] };
}

# Returns JSON, or where to redirect. A code is simply the claims.
sub answer ( $issuer, $folder, $path, %sent ) {
    return public_keys($folder) if $path eq '/keys';
    if ( $path eq '/authorize' ) {
        return { page => 'sign in' } if !$sent{claims};
        my %claims = ( %{ decode_json( $sent{claims} ) }, aud => $sent{client_id}, $sent{nonce} ? ( nonce => $sent{nonce} ) : () );
        return "$sent{redirect_uri}?" . HTTP::Tiny->www_form_urlencode( { state => $sent{state}, code => encode_base64url( encode_json( \%claims ) ) } );
    }
    if ( $path eq '/token' ) {
        my %claims = ( %{ decode_json( decode_base64url( $sent{code} ) ) }, iss => $issuer, iat => time, exp => time + 3600 );
        return { access_token => 'unused', token_type => 'Bearer', expires_in => 3600, id_token => signed_token( $folder, %claims ) };
    }
    return { issuer => $issuer, authorization_endpoint => "$issuer/authorize", token_endpoint => "$issuer/token", jwks_uri => "$issuer/keys",
        id_token_signing_alg_values_supported => ['RS256'], code_challenge_methods_supported => ['S256'] };
}

sub serve ( $address, $folder ) {
    my $listener = IO::Socket::INET->new( LocalAddr => $address, Listen => 64, ReuseAddr => 1 ) or croak "cannot listen: $!";
    while ( my $client = $listener->accept ) {
        my $head = do { local $/ = "\r\n\r\n"; <$client> } // next;
        read $client, my $body, ( $head =~ /^Content-Length: (\d+)/mi )[0] // 0;
        my ( $path, $query ) = $head =~ /\A\w+ ([^? ]+)[?]?(\S*)/;
        my $answer = answer( "http://$address", $folder, $path, fields_of($query), fields_of($body) );
        print {$client} ref $answer
            ? "HTTP/1.0 200 OK\r\nContent-Type: application/json\r\n\r\n" . encode_json($answer)
            : "HTTP/1.0 302 Found\r\nLocation: $answer\r\n\r\n";
    }
    return;
}

1;
