use v5.36;
use lib 't/lib';

use Packaging qw(output_of);
use Stack qw(finish project_root read_file wait_until write_file);
use Stack::Environment qw(module_path $TEMP_PATHS);
use Test::More;

# Runs conf/NAME.conf as it is, but for its paths and addresses, and any other text in %changes.
sub start_example ( $name, %changes ) {
    my $nginx  = Stack::Nginx->new;
    my $folder = $nginx->folder;
    my $conf   = read_file( project_root() . "/conf/$name.conf" ) =~ s/^ *#.*//gmr;
    %changes = (
        'modules/ngx_http_shortlink_module.so' => module_path(),
        'worker_processes auto'                => 'worker_processes 2',
        'listen 80'                            => 'listen ' . $nginx->address,
        '/etc/shortlink'                       => $folder,
        '/var/lib/shortlink'                   => "$folder/data",
        '/var/log/nginx'                       => $folder,
        'http {'                               => "http { $TEMP_PATHS" . ( $conf =~ /access_log/ ? q{} : ' access_log off;' ),
        %changes,
    );
    my $any = join q{|}, map {quotemeta} sort { length $b <=> length $a } keys %changes;
    $conf =~ s/($any)/$changes{$1}/g;

    # A machine's hard limit on open files may be lower than what an example asks for.
    $conf =~ s/worker_rlimit_nofile \d+;//;
    $nginx->{conf} = $conf . 'pid nginx.pid; error_log error.log info;' . ( $> == 0 ? ' user root;' : q{} );
    write_file( "$folder/mysql", "secret\n" );
    return $nginx->start;
}

subtest 'minimal.conf' => sub {
    my $nginx = start_example('minimal');
    my $code  = $nginx->create( url => 'https://example.com/minimal' )->{code};
    is $nginx->get("/$code")->{location}, 'https://example.com/minimal', 'a link is made and followed';
};

my $tls = Stack::Server->new->folder;
output_of( qw(openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=127.0.0.1 -addext subjectAltName=IP:127.0.0.1),
    '-keyout', "$tls/key.pem", '-out', "$tls/ca.pem" );
my $store   = Stack::MariaDB->start( arguments => [ "--ssl-cert=$tls/ca.pem", "--ssl-key=$tls/key.pem" ] );
my $redis   = Stack::Redis->start;
my $central = start_example( 'three-tier', '127.0.0.1:3306' => $store->address, '127.0.0.1:6379' => $redis->address );
my $link    = $central->create( url => 'https://example.com/tiers' );
my $code    = $link->{code};

subtest 'three-tier.conf' => sub {
    is $link->{short_url},                  "https://s.example/$code",   'short URLs start with the base URL';
    is $central->get("/$code")->{location}, 'https://example.com/tiers', 'a link is followed';
    ok wait_until( 'Redis to be filled', sub { $redis->cli( EXISTS => "shortlink:default/$code" ) } ), 'and kept in Redis';
    ok wait_until( 'the access log', sub { read_file( $central->folder . '/shortlink.log' ) =~ / 302 $code store ok$/m } ),
        'the access log names the code and the tier';
    is_deeply [ map { $central->request( GET => '/metrics', from => $_ )->{status} } '127.0.0.1', '127.0.0.2' ], [ 200, 403 ],
        'the metrics are for the node itself';
};

subtest 'edge.conf' => sub {
    my $near = Stack::Redis->start;
    my $edge = start_example( 'edge', 'db.example:3306' => $store->address, '127.0.0.1:6379' => $near->address,
        '/etc/shortlink/ca.pem' => "$tls/ca.pem" );
    is $edge->get("/$code")->{location}, 'https://example.com/tiers', 'a link from the central node is followed, with TLS to the store';
    ok !$edge->api( GET => 'links' )->{success}, 'there is no API';
    $store->stop;
    is $edge->get("/$code")->{location}, 'https://example.com/tiers', 'the link outlasts the store';
};

$central->stop;
finish;
