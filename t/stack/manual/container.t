# The image's entrypoint, run on this machine with the settings of the Compose file and the Kubernetes manifests.
# t/slow/package_and_image.t runs it in the image.

use v5.36;
use lib 't/lib';

use Packaging          qw(attempt);
use Packaging::Nginx;
use Stack              qw(eventually finish free_port read_file scratch_folder write_file);
use Stack::Environment qw(module_path nginx_binary $BAD_LOG_LINE);
use Test::More;
use YAML::XS           qw(LoadFile);

my ( $store, $redis ) = ( Stack::MariaDB->start( lean => 1 ), Stack::Redis->start );
my $status = Packaging::Nginx->new;

sub entrypoint ( $port, %variables ) {
    my $folder = scratch_folder();

    # A busy machine is no outage, and a Redis that is skipped would never get the link.
    my ( $mysql_at, $redis_at ) = map { $_->address . ' timeout=20s' } $store, $redis;
    s/\b(?:mysql|mariadb):3306/$mysql_at/ or s/\bredis:6379/$redis_at/ for values %variables;
    %variables = (
        TMPDIR                  => $folder,
        SHORTLINK_DATA          => $folder,
        SHORTLINK_MODULE        => module_path(),
        SHORTLINK_NGINX         => nginx_binary(),
        SHORTLINK_LISTEN        => "127.0.0.1:$port",
        SHORTLINK_STATUS_LISTEN => $status->address,
        %variables,
    );
    return ( 'env', ( map {"$_=$variables{$_}"} keys %variables ), 'conf/container/entrypoint' );
}

sub start_and_follow ( $key, %variables ) {
    my $nginx = Packaging::Nginx->start( command => sub ($port) { entrypoint( $port, %variables ) } );
    my $url   = 'https://example.com/' . $nginx->port;
    my $link  = $nginx->shorten( $key, $url );
    is $nginx->get("/$link->{code}")->{location}, $url, 'a link is made and followed';
    eventually sub { $redis->has_link( $link->{code} ) }, 'it reaches Redis';
    is $store->sql("SELECT url FROM shortlink_links WHERE code = '$link->{code}'"), $url, 'it is in MySQL';
    return ( $nginx, $link );
}

subtest 'compose.yaml' => sub {
    my %dot_env   = ( SHORTLINK_ADMIN_KEY => 'a "key"; $1', MYSQL_PASSWORD => 'secret', SHORTLINK_TRUSTED_PROXIES => '127.0.0.1' );
    my %variables = %{ LoadFile('conf/compose.yaml')->{services}{nginx}{environment} };
    s/\$\{(\w+):.*\}/$dot_env{$1} \/\/ q{}/e for values %variables;
    my ($nginx) = start_and_follow( $dot_env{SHORTLINK_ADMIN_KEY}, %variables );
    is_deeply [ map { $_->get('/metrics')->{status} } $nginx, $status ], [ 404, 200 ], 'the metrics are only on the status port';
    $nginx->api( POST => 'blocks', { ip => '192.0.2.7' }, key => $dot_env{SHORTLINK_ADMIN_KEY} );
    eventually sub { $nginx->get( '/any', 'x-forwarded-for' => '192.0.2.7' )->{status} == 403 }, 'a trusted proxy from .env names the visitor';
    is $nginx->stop, 0, 'SIGQUIT stops it';
    unlike $nginx->error_log, $BAD_LOG_LINE, 'it logs no alert';
};

subtest 'the edges of compose.yaml and kubernetes-edge.yaml' => sub {
    my %services = %{ LoadFile('conf/compose.yaml')->{services} };
    my %dot_env  = ( SHORTLINK_ADMIN_KEY => 'admin-key', SHORTLINK_EDGE_KEY => 'edge-key', MYSQL_PASSWORD => 'secret' );
    s/\$\{(\w+):.*\}/$dot_env{$1} \/\/ q{}/e for values %{ $services{nginx}{environment} }, values %{ $services{edge}{environment} };
    my ( $centre, $link ) = start_and_follow( 'admin-key', %{ $services{nginx}{environment} } );

    my %object   = map { $_->{kind} => $_ } LoadFile('conf/kubernetes-edge.yaml');
    my ($secret) = @{ $object{StatefulSet}{spec}{template}{spec}{containers}[0]{env} };
    for my $variables ( $services{edge}{environment}, { %{ $object{ConfigMap}{data} }, $secret->{name} => write_file( scratch_folder() . '/key', 'edge-key' ) } ) {
        my %near = ( SHORTLINK_ORIGIN => $variables->{SHORTLINK_ORIGIN} =~ s{\A\w+://[^/]+}{$centre->url(q{})}er, SHORTLINK_STATUS_LISTEN => '127.0.0.1:' . free_port() );
        my $edge = Packaging::Nginx->start( command => sub ($port) { entrypoint( $port, %{$variables}, %near ) } );
        is_deeply [ map { $edge->get($_)->{status} } "/$link->{code}", '/api/v1/me', '/health' ], [ 302, 404, 200 ], 'an edge redirects, and has no API';
        $edge->stop;
    }
    $centre->stop;
};

subtest 'kubernetes.yaml' => sub {
    my %object    = map { $_->{kind} => $_ } LoadFile('conf/kubernetes.yaml');
    my $container = $object{StatefulSet}{spec}{template}{spec}{containers}[0];
    my $secrets   = scratch_folder();
    write_file( "$secrets/admin-key",      "from-a-file\n" );
    write_file( "$secrets/mysql-password", 'secret' );
    my ($mount) = map { $_->{mountPath} } grep { $_->{name} eq 'secrets' } @{ $container->{volumeMounts} };
    my ( $nginx, $link ) = start_and_follow( 'from-a-file', %{ $object{ConfigMap}{data} },
        map { $_->{name} => $_->{value} =~ s/\A\Q$mount\E/$secrets/r } @{ $container->{env} } );
    is $link->{url}, "https://s.example/$link->{code}", 'short URLs start with the base URL';
    ok $status->get( $container->{$_}{httpGet}{path} )->{success}, "the $_ passes" for qw(readinessProbe livenessProbe);
    $store->stop;
    ok $status->get( $container->{livenessProbe}{httpGet}{path} )->{success}, 'the pod stays alive without the store';
    $nginx->stop;
};

# The entrypoint only writes the file here, so that nothing listens beyond loopback.
subtest 'addresses' => sub {
    plan skip_all => 'this kernel has no IPv6' if !-e '/proc/net/if_inet6';
    my $listens = sub (%variables) {
        my $folder = scratch_folder();
        attempt( entrypoint( 0, %variables, TMPDIR => $folder, SHORTLINK_NGINX => 'true' ) );
        return [ read_file("$folder/shortlink/nginx.conf") =~ /listen (.*?);/g ];
    };
    is_deeply $listens->( SHORTLINK_LISTEN => q{}, SHORTLINK_STATUS_LISTEN => q{} ), [qw(8080 [::]:8080 9145 [::]:9145)], 'by default, both families are served';
    is_deeply $listens->( SHORTLINK_LISTEN => '81 reuseport', SHORTLINK_STATUS_LISTEN => '127.0.0.1:82' ), [ '81 reuseport', '[::]:81 reuseport', '127.0.0.1:82' ],
        'an address is taken as it is';
};

for my $case (
    [ qr/set SHORTLINK_ADMIN_KEY or SHORTLINK_ADMIN_KEY_FILE, not both/, SHORTLINK_ADMIN_KEY => 'a', SHORTLINK_ADMIN_KEY_FILE => 'b' ],
    [ qr/not both/, SHORTLINK_REDIS => 'redis:6379', SHORTLINK_REDIS_PASSWORD => 'a', SHORTLINK_REDIS_PASSWORD_FILE => 'b' ],
    [ qr/"shortlink_mysql" needs database=/,       SHORTLINK_MYSQL          => 'mysql:3306' ],
    [ qr/SHORTLINK_MYSQL is not/,                  SHORTLINK_MYSQL_PASSWORD => 'secret' ],
    [ qr/an edge needs SHORTLINK_ORIGIN_KEY/,      SHORTLINK_ORIGIN         => 'http://127.0.0.1:1/' ],
    [ qr/SHORTLINK_ORIGIN is not/,                 SHORTLINK_ORIGIN_KEY     => 'secret' ],
    [ qr/invalid value "big" in "shortlink_zone"/, SHORTLINK_ZONE           => 'big' ],
    [ qr{cannot write to /nonexistent},            SHORTLINK_DATA           => '/nonexistent' ],
    )
{
    my ( $cause, @variables ) = @{$case};
    my ( $code,  $output )    = attempt( entrypoint( free_port(), @variables ), '-t' );
    like "$code $output", qr/\A1 .*$cause/s, "@variables is refused with its cause";
}

finish;
