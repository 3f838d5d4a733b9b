package Stack::Accounts;

# For tests with users, keys, blocks and limits.

use v5.36;

use Carp               qw(croak);
use Exporter           qw(import);
use IO::Socket::INET;
use Stack::Environment qw(project_root read_file);
use Stack::Example;

our @EXPORT_OK = qw(must add_key add_user link_of log_in statuses burst strict_node $BEHIND_PROXY $CHEAP_HASH);

# Lets X-Forwarded-For stand for any client.
our $BEHIND_PROXY = 'set_real_ip_from 127.0.0.1; real_ip_header X-Forwarded-For;';

# The Argon2id hash of "hush-password" at the lowest costs, for tests that make a hundred guesses.
our $CHEAP_HASH = '$argon2id$v=19$m=8,t=1,p=1$VMsq/z0Y6eMYsKH/lNHrxA$jW5zPL8GIB3e+TxRryTh0XfYjZmdv1NX1SdY0qQo0bo';

# The JSON of a reply that has to be a success.
sub must ($reply) {
    croak "$reply->{url}: $reply->{status} $reply->{content}" if !$reply->{success};
    return $reply->{json};
}

sub add_key ( $node, $name, %fields ) { return must $node->api( POST => "users/$name/keys", \%fields ) }

# Returns a key of the new user.
sub add_user ( $node, $name, %fields ) {
    must $node->api( POST => 'users', { name => $name, %fields } );
    return add_key( $node, $name )->{key};
}

# Returns the path of a new link of the key's user.
sub link_of ( $node, $key, %fields ) {
    return q{/} . must( $node->api( POST => 'links', { url => 'https://example.com/', reuse => \0, %fields }, key => $key ) )->{code};
}

sub log_in ( $node, $name, $password, %options ) {
    return $node->api( POST => 'login', { name => $name, password => $password }, key => undef, %options );
}

# The distinct statuses of enough requests to reach every worker.
sub statuses ( $node, $path, %headers ) {
    my %seen = map { $node->get( $path, %headers )->{status} => 1 } 1 .. 8;
    return join q{ }, sort keys %seen;
}

# Sends requests in one packet, so that they arrive within a second however busy the machine is. Returns the replies.
sub burst ( $node, $from, $path, $count ) {
    my $socket  = IO::Socket::INET->new( PeerAddr => $node->address, LocalAddr => $from ) or croak "cannot connect: $!";
    my $request = "GET $path HTTP/1.1\r\nHost: localhost\r\nAccept: application/json\r\n";
    print {$socket} "$request\r\n" x ( $count - 1 ) . "${request}Connection: close\r\n\r\n";
    my $text = do { local $/ = undef; <$socket> };
    return map { +{ status => substr( $_, 9, 3 ), content => $_ } } split m{(?=HTTP/1[.]1 \d{3} )}, $text;
}

# A node, not yet started, with conf/strict.conf on the store. %changes is that option of Stack::Example.
# It polls seldom, since a late poll would send a burst to the store, where the burst may outlast its second.
sub strict_node ( $store, %changes ) {
    $changes{'shortlink_sqlite /var/lib/shortlink/links.db;'} = $store->directive . ' shortlink_poll_interval 1h;';
    return Stack::Example->new( text => read_file( project_root() . '/conf/strict.conf' ), changes => \%changes );
}

1;
