package Stack::Site;

# An application for nginx to pass requests to. It answers with the method, the target, and the body's size and digest.
# Over HTTP it also accepts an Upgrade, and then sends back each line that it gets.
#
# Option: fastcgi, in place of HTTP.

use v5.36;
use parent 'Stack::Server';

use Carp        qw(croak);
use Digest::MD5 qw(md5_hex);
use FCGI;
use IO::Socket::INET;
use Stack::Environment qw(project_root);

sub command ($self) {
    my $serve = $self->{fastcgi} ? 'serve_fastcgi' : 'serve_http';
    return ( $^X, '-I', project_root() . '/t/lib', '-MStack::Site', '-e', "Stack::Site::$serve(shift)", $self->address );
}

sub is_ready ($self) { return IO::Socket::INET->new( $self->address ) }

sub echo ( $method, $target, $body ) { return join q{ }, 'site:', $method, $target, length $body, md5_hex($body) }

sub serve_fastcgi ($address) {
    my ( $in, $out, $errors ) = map { IO::Handle->new } 1 .. 3;
    my $request = FCGI::Request( $in, $out, $errors, \my %sent, FCGI::OpenSocket( $address, 64 ) );
    while ( $request->Accept >= 0 ) {
        read $in, my $body, $sent{CONTENT_LENGTH} || 0;
        print {$out} "Content-Type: text/plain\r\n\r\n", echo( @sent{qw(REQUEST_METHOD REQUEST_URI)}, $body // q{} );
    }
    return;
}

sub answer ($client) {
    my $head = do { local $/ = "\r\n\r\n"; <$client> } // return;
    if ( $head =~ /^Upgrade: (\S+)/mi ) {
        print {$client} "HTTP/1.1 101 Switching Protocols\r\nConnection: upgrade\r\nUpgrade: $1\r\n\r\n";
        while ( my $line = <$client> ) { print {$client} $line }
        return;
    }
    read $client, my $body, ( $head =~ /^Content-Length: (\d+)/mi )[0] // 0;
    my $text = echo( ( split q{ }, $head )[ 0, 1 ], $body );
    print {$client} "HTTP/1.0 200 OK\r\nContent-Type: text/plain\r\nContent-Length: @{[ length $text ]}\r\n\r\n$text";
    return;
}

sub serve_http ($address) {
    my $listener = IO::Socket::INET->new( LocalAddr => $address, Listen => 64, ReuseAddr => 1 ) or croak "cannot listen: $!";
    while ( my $client = $listener->accept ) { answer($client) }
    return;
}

1;
