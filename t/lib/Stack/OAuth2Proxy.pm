package Stack::OAuth2Proxy;

# conda-forge's oauth2-proxy. Option: conf, the text of its configuration, which must name this object's address.

use v5.36;
use parent qw(Stack::Server Stack::Client);

use Stack::Conda       qw(conda_program why_not_installed);
use Stack::Environment qw(write_file);

my @PROGRAM = ('oauth2-proxy') x 2;

sub why_missing ($class) { return why_not_installed( 'oauth2-proxy=7', @PROGRAM ) }

sub command ($self) {
    return ( 'env', 'no_proxy=*', conda_program(@PROGRAM), '--config', write_file( $self->folder . '/oauth2-proxy.cfg', $self->{conf} ) );
}

sub is_ready ($self) { return $self->get('/ping')->{success} }

1;
