use v5.36;
use lib 't/lib';

use Stack              qw(finish free_port);
use Stack::Certificate qw(make_certificate);
use Stack::Ctl         qw(ctl);
use Test::More;

my ( $tls, $stranger ) = map { make_certificate('IP:127.0.0.1') } 1, 2;
my $port = free_port();
my $node = Stack::Nginx->start(
    store  => Stack::SQLite->start,
    server => "listen 127.0.0.1:$port ssl; listen 127.0.0.2:$port ssl; ssl_certificate $tls->{cert}; ssl_certificate_key $tls->{key};"
);

# The exit status, and all that was printed.
sub create ( $host, $code, @flags ) {
    my $run = ctl( $node, '--api', "https://$host:$port/api/", @flags, create => 'https://example.com/', '--code', $code );
    return "$run->{status} $run->{out}$run->{err}";
}

is create( '127.0.0.1', 'trusted', '--ca-file', $tls->{ca} ), "0 https://127.0.0.1:$port/trusted\n", '--ca-file trusts a private authority';
like create( '127.0.0.1', 'refused' ), qr/\A1 .*certificate.*--ca-file/, 'without it the server is refused, and the error names the flag';
like create( '127.0.0.1', 'refused', '--ca-file', $stranger->{ca} ), qr/\A1 .*certificate/, 'another authority does not do';
like create( '127.0.0.2', 'refused', '--ca-file', $tls->{ca} ),      qr/\A1 .*subject name/, 'nor a certificate for another host';
is $node->get('/refused')->{status}, 404, 'and a server that is refused gets no request';

finish;
