package Stack::Dialect;

# An nginx with the configuration that docs/compatibility.md gives for the option `product`: yourls or shlink.

use v5.36;
use parent 'Stack::Nginx';

use Carp               qw(croak);
use JSON::PP;
use Stack::Accounts    qw(add_key must);
use Stack::Environment qw(project_root read_file wait_until);

sub new ( $class, %options ) {
    my ($documented) = grep {/shortlink_api $options{product};/} read_file( project_root() . '/docs/compatibility.md' ) =~ /^```nginx\n(.*?)^```/msg;
    return $class->SUPER::new( %options, locations => $documented . ( $options{locations} // q{} ) );
}

# Makes calls, each [method, argument...], through the product's npm client. A rejection comes back as {thrown}.
sub client ( $self, $key, @calls ) {
    my $json   = JSON::PP->new->utf8;
    my $output = $self->run_client( 'node', '--no-warnings', project_root() . '/t/stack/compatibility/call.mjs', $self->{product}, $self->port, $key, $json->encode( \@calls ) );
    return @{ $json->decode( $output // croak $self->{client_output} ) };
}

# Makes a user, whose password is `NAME's password`, with an existing token as a key.
sub add_user ( $self, $name, $token, %key ) {
    must $self->api( POST => 'users', { name => $name, password => "${name}'s password" } );
    add_key( $self, $name, key => $token, %key );
    return;
}

# Visits a link, and waits until the store has counted that.
sub click ( $self, $code, $times, %headers ) {
    my $wanted = $self->api( GET => "links/$code" )->{json}{clicks} + $times;
    $self->get( "/$code", %headers ) for 1 .. $times;
    return wait_until( 'the clicks to be counted', sub { $self->api( GET => "links/$code" )->{json}{clicks} == $wanted } );
}

1;
