use v5.36;
use lib 't/lib';

use Stack      qw(finish);
use Stack::Ctl qw(ctl);
use Test::More;

my $node = Stack::Nginx->start( store => Stack::SQLite->start );
my $port = $node->port;

# It passes nothing on. Its log shows what it was asked.
my $proxy = Stack::Nginx->start( plain => 1, quiet => 1, server => 'access_log error.log;', locations => 'location / { return 403; }' );
my %env   = ( no_proxy => q{}, NO_PROXY => q{}, map { $_ => $proxy->url } qw(http_proxy https_proxy all_proxy) );

sub list_at ($api) { return ctl( $node, { env => { %env, SHORTLINK_API => $api } }, 'list' ) }

is list_at("http://$_:$port/api/")->{status}, 0, "http://$_ is reached directly" for qw(127.0.0.1 localhost);
for my $host (qw(127.0.0.1 127.1 LOCALHOST api.localhost [::ffff:127.0.0.1])) {
    unlike list_at("https://$host:$port/api/")->{err}, qr/(?<!TLS )CONNECT|proxy|tunnel/i, "so is https://$host";
}

# Linux takes this address for the machine itself, though it is no loopback address.
is list_at("http://0.0.0.0:$port/api/")->{status}, 0, 'plain HTTP goes to any other address directly too';
list_at('https://api.example/api/');
$proxy->stop;
is_deeply [ $proxy->error_log =~ /\] "([A-Z]+ \S+)/g ], ['CONNECT api.example:443'], 'the proxy is asked only for a tunnel to another host';

finish;
