# The image's entrypoint, run on this machine with the settings of the Compose file and the Kubernetes manifests.
# t/slow/image.t runs it in the image.

use v5.36;
use lib 't/lib';

use Packaging qw(attempt);
use Packaging::Nginx;
use Stack qw(finish free_port scratch_folder wait_until write_file);
use Stack::Environment qw(module_path nginx_binary $BAD_LOG_LINE);
use Test::More;
use YAML::XS qw(LoadFile);

my ( $store, $redis ) = ( Stack::MariaDB->start, Stack::Redis->start );
my $status = Packaging::Nginx->new;

sub entrypoint ( $port, %variables ) {
    my $folder = scratch_folder();
    s/\b(?:mysql|mariadb):3306/$store->address/e or s/\bredis:6379/$redis->address/e for values %variables;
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
    ok wait_until( 'Redis to be filled', sub { $redis->cli( EXISTS => "shortlink:default/$link->{code}" ) } ), 'it reaches Redis';
    is $store->sql("SELECT url FROM shortlink_links WHERE code = '$link->{code}'"), $url, 'it is in MySQL';
    return ( $nginx, $link );
}

subtest 'compose.yaml' => sub {
    my %dot_env   = ( SHORTLINK_ADMIN_KEY => 'a "key"; $1', MYSQL_PASSWORD => 'secret', SHORTLINK_BASE_URL => q{} );
    my %variables = %{ LoadFile('conf/compose.yaml')->{services}{nginx}{environment} };
    s/\$\{(\w+):.*\}/$dot_env{$1}/ for values %variables;
    my ($nginx) = start_and_follow( $dot_env{SHORTLINK_ADMIN_KEY}, %variables );
    is_deeply [ map { $_->get('/metrics')->{status} } $nginx, $status ], [ 404, 200 ], 'the metrics are only on the status port';
    is $nginx->stop, 0, 'SIGQUIT stops it';
    unlike $nginx->error_log, $BAD_LOG_LINE, 'it logs no alert';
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

for my $case (
    [ qr/set SHORTLINK_ADMIN_KEY or SHORTLINK_ADMIN_KEY_FILE, not both/, SHORTLINK_ADMIN_KEY => 'a', SHORTLINK_ADMIN_KEY_FILE => 'b' ],
    [ qr/not both/, SHORTLINK_REDIS => 'redis:6379', SHORTLINK_REDIS_PASSWORD => 'a', SHORTLINK_REDIS_PASSWORD_FILE => 'b' ],
    [ qr/"shortlink_mysql" needs database=/,       SHORTLINK_MYSQL          => 'mysql:3306' ],
    [ qr/SHORTLINK_MYSQL is not/,                  SHORTLINK_MYSQL_PASSWORD => 'secret' ],
    [ qr/invalid value "big" in "shortlink_zone"/, SHORTLINK_ZONE           => 'big' ],
    [ qr{cannot write to /nonexistent},            SHORTLINK_DATA           => '/nonexistent' ],
    )
{
    my ( $cause, @variables ) = @{$case};
    my ( $code,  $output )    = attempt( entrypoint( free_port(), @variables ), '-t' );
    like "$code $output", qr/\A1 .*$cause/s, "@variables is refused with its cause";
}

finish;
