use v5.36;
use lib 't/lib';

use JSON::PP  qw(decode_json);
use Packaging qw(copy_source);
use Packaging::Containers;
use Packaging::Nginx;
use Stack qw(finish free_port scratch_folder wait_until);
use Stack::Environment qw($BAD_LOG_LINE);
use Test::More;

my $containers = Packaging::Containers->new;
$containers->buildah( qw(build --pull-never --format=docker --build-arg DEB_BUILD_OPTIONS=noopt --tag shortlink),
    copy_source( scratch_folder() ) );
my $image     = decode_json( $containers->buildah(qw(inspect --type=image shortlink)) )->{Docker}{config};
my $container = $containers->from('shortlink');
my $shell     = sub ($script) { $containers->shell( $container, $script ) };

is $shell->('id -u'),    10_001,    'the image does not run as root';
is $image->{StopSignal}, 'SIGQUIT', 'it is stopped gracefully';
is $shell->('command -v g++ cmake || true; find /etc/shortlink /var/lib/shortlink -type f'), q{},
    'it holds no compiler, and no key that its containers would share';

my $status_port = free_port();

sub start_container (%variables) {
    $variables{SHORTLINK_STATUS_LISTEN} = "127.0.0.1:$status_port";
    return Packaging::Nginx->start(
        command => sub ($port) {
            $containers->command( 'run', "--env=SHORTLINK_LISTEN=127.0.0.1:$port", ( map {"--env=$_=$variables{$_}"} keys %variables ),
                $container, q{--}, @{ $image->{Entrypoint} } );
        },
        pid_of => sub { $shell->('cat /tmp/shortlink/nginx.pid') },
    );
}

subtest 'with nothing set, it runs on SQLite' => sub {
    my $nginx = start_container();
    my $code  = $nginx->shorten( $shell->('cat /var/lib/shortlink/admin.key'), 'https://example.com/image' )->{code};
    is $nginx->get("/$code")->{location}, 'https://example.com/image', 'a link is made with the key that it made, and followed';
    my ( undef, @check ) = map {s/:9145/:$status_port/r} @{ $image->{Healthcheck}{Test} };
    is $shell->("no_proxy=127.0.0.1 @check && echo healthy"), 'healthy', 'its health check passes';
    like $shell->( 'no_proxy=127.0.0.1 shortlinkctl --key-file /var/lib/shortlink/admin.key --api ' . $nginx->url('/api/') . ' list' ),
        qr/$code/, 'its shortlinkctl lists the link';
    is $nginx->stop, 0, 'it stops cleanly';
    unlike $nginx->error_log, $BAD_LOG_LINE, 'and logs no alert';
    is $nginx->start->get("/$code")->{status}, 302, 'the link is there after a restart';
    $nginx->stop;
};

subtest 'with MySQL and Redis set, it runs on them' => sub {
    my ( $store, $redis ) = ( Stack::MariaDB->start, Stack::Redis->start );
    my $nginx = start_container(
        SHORTLINK_MYSQL          => $store->address . ' database=shortlink user=shortlink',
        SHORTLINK_MYSQL_PASSWORD => 'secret',
        SHORTLINK_REDIS          => $redis->address,
        SHORTLINK_ADMIN_KEY      => 'from-outside',
    );
    my $code = $nginx->shorten( 'from-outside', 'https://example.com/tiers' )->{code};
    is $nginx->get("/$code")->{location},                   'https://example.com/tiers', 'a link is made and followed';
    is $store->sql('SELECT COUNT(*) FROM shortlink_links'), 1,                           'it is in MySQL';
    ok wait_until( 'Redis to be filled', sub { $redis->cli( EXISTS => "shortlink:default/$code" ) } ), 'and in Redis';
    $nginx->stop;
};

finish;
