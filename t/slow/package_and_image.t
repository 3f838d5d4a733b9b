# The Debian package, and the image that is made of it. They are in one file so that they share one build.
use v5.36;
use lib 't/lib';

use JSON::PP  qw(decode_json);
use Packaging qw(attempt copy_source need_programs output_of @IN_SPARE_TIME);
use Packaging::Containers;
use Packaging::Nginx;
use Stack qw(eventually finish free_port read_file scratch_folder write_file);
use Stack::Environment qw($BAD_LOG_LINE);
use Test::More;

my $NAME = 'libnginx-mod-http-shortlink';

need_programs(qw(dpkg-source lintian));
my $containers = Packaging::Containers->new;
my $folder     = scratch_folder();
my $source     = copy_source("$folder/source");

my $log = $containers->build( qw(--build-arg DEB_BUILD_OPTIONS=noopt --target deb --output), "$folder/built/package", $source );
my ($package) = glob "$folder/built/package/${NAME}_*.deb";

# The package that was just built stands in for the stage that would build it again.
$containers->build( '--build-context', "package=$folder/built", qw(--tag shortlink), $source );

subtest 'the package is sound' => sub {
    like $log, qr{adding module in /build/source.*ngx_http_shortlink_module was configured}s,
        q{it is built by nginx's own configure and make, through `config`};
    unlike $log, qr/:\d+: warning:/, 'without a warning from the compiler';
    like output_of( 'dpkg-deb', '--field', $package, 'Depends' ), qr/\bnginx-abi-/, q{it depends on nginx's ABI};
    my ( $faulted, $tags ) = attempt( @IN_SPARE_TIME, qw(lintian --allow-root --fail-on error), $package );
    is $faulted, 0, 'lintian finds no error in it' or diag $tags;
    like output_of( 'env', '-C', $folder, qw(dpkg-source --build source) ), qr/in ${NAME}_\S+[.]dsc/, 'its source package builds';
};

subtest 'the package, in a clean Debian' => sub {
    my $root  = $containers->from($Packaging::Containers::BASE);
    my $shell = sub ($script) { $containers->shell( $root, "export DEBIAN_FRONTEND=noninteractive no_proxy=127.0.0.1; $script" ) };
    $containers->buildah( 'copy', $root, $package, '/tmp/shortlink.deb' );
    $shell->('apt-get update && apt-get install -y --no-install-recommends /tmp/shortlink.deb');

    like $shell->('nginx -T'), qr{^load_module modules/ngx_http_shortlink_module[.]so;}m, 'installing it loads the module';
    is $shell->('stat -c "%U %a %s" /etc/shortlink/admin.key'), 'root 600 40', 'and makes an admin key that only root can read';
    like $shell->('zcat /usr/share/man/man1/shortlinkctl.1.gz'), qr/^[.]TH SHORTLINKCTL/m, 'shortlinkctl has a manual page';
    is $shell->("cat /usr/share/doc/$NAME/CHANGELOG.md") . "\n", read_file('CHANGELOG.md'), 'the changelog is beside the manual';

    my $start  = 'exec nginx -g "daemon off;"';
    my $master = sub { $shell->('cat /run/nginx.pid') };
    my $nginx  = Packaging::Nginx->start(
        command => sub ($port) {
            $shell->( 'cd /etc/nginx && rm -f sites-enabled/* && ln -s ../sites-available/shortlink sites-enabled/'
                    . " && sed -i 's/listen 80;/listen 127.0.0.1:$port;/' sites-available/shortlink" );
            return $containers->command( 'run', $root, qw(-- sh -c), $start );
        },
        pid_of => $master,
    );
    $shell->( 'shortlinkctl --key-file /etc/shortlink/admin.key --api ' . $nginx->url('/api/') . ' create https://example.com/deb --code deb' );
    is $nginx->get('/deb')->{location}, 'https://example.com/deb', 'on the example site, a link is made with shortlinkctl and followed';
    is $shell->('stat -c %U /var/lib/shortlink/links.db'), 'www-data', q{the store belongs to the workers' user};
    is $nginx->stop,                                       0,          'nginx stops cleanly';

    # Only a daemon that knows its own path can be upgraded. The pipe keeps the command running while any master does.
    $start = '/usr/sbin/nginx 3>&1 | cat';
    $nginx->start;

    # A container's policy keeps packages from touching their servers. It is lifted, as on a real machine.
    my ( $key, $old_master ) = ( $shell->('cat /etc/shortlink/admin.key'), $master->() );
    $shell->('sed -i s/101/0/ /usr/sbin/policy-rc.d && dpkg --install /tmp/shortlink.deb');
    isnt $master->(), $old_master, 'an upgrade starts a new master';
    like output_of( qw(grep -m1 ngx_http_shortlink_module), '/proc/' . $master->() . '/maps' ), qr/[.]so\z/,
        'which runs the new file of the module, and not the deleted one';
    eventually sub { !-e "/proc/$old_master" }, 'the old master ends';
    is $nginx->get('/deb')->{location},         'https://example.com/deb', 'the link still redirects';
    is $shell->('cat /etc/shortlink/admin.key'), $key,                      'and the key is kept';
    $nginx->stop;
    unlike $shell->('cat /var/log/nginx/error.log'), $BAD_LOG_LINE, 'nginx logs no alert';

    $shell->("dpkg --purge $NAME");
    unlike $shell->('nginx -T; ls /etc'), qr/shortlink/, 'after a purge, nginx works as before';
    like $shell->('ls /var/lib/shortlink'), qr/^links[.]db$/m, 'and the links are kept';
};

my $image       = decode_json( $containers->buildah(qw(inspect --type=image shortlink)) )->{Docker}{config};
my $container   = $containers->from('shortlink');
my $shell       = sub ($script) { $containers->shell( $container, $script ) };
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

sub add_configuration ( $level, $text ) {
    return $containers->buildah( qw(copy --chmod 644), $container, write_file( "$folder/extra.conf", $text ), "/etc/shortlink/$level/" );
}

subtest 'the image is sound' => sub {
    is $shell->('id -u'),    10_001,    'it does not run as root';
    is $image->{StopSignal}, 'SIGQUIT', 'it is stopped gracefully';
    is $shell->('command -v g++ cmake || true; find /etc/shortlink /var/lib/shortlink -type f'), q{},
        'it holds no compiler, and no key that its containers would share';
};

subtest 'with nothing set, the image runs on SQLite' => sub {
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

subtest 'with MySQL and Redis set, the image runs on them' => sub {
    my ( $store, $redis ) = ( Stack::MariaDB->start, Stack::Redis->start );
    my $nginx = start_container(
        SHORTLINK_MYSQL          => $store->address . ' database=shortlink user=shortlink timeout=20s',
        SHORTLINK_MYSQL_PASSWORD => 'secret',
        SHORTLINK_REDIS          => $redis->address . ' timeout=20s',
        SHORTLINK_ADMIN_KEY      => 'from-outside',
    );
    my $code = $nginx->shorten( 'from-outside', 'https://example.com/tiers' )->{code};
    is $nginx->get("/$code")->{location},                   'https://example.com/tiers', 'a link is made and followed';
    is $store->sql('SELECT COUNT(*) FROM shortlink_links'), 1,                           'it is in MySQL';
    eventually sub { $redis->cli( EXISTS => "shortlink:default/$code" ) }, 'and in Redis';
    $nginx->stop;
};

subtest 'the image takes more configuration, and believes only the proxies that it is told of' => sub {
    add_configuration( 'http.d',   'map $uri $greeting { default hello; }' );
    add_configuration( 'server.d', 'location = /who { return 200 "$greeting $remote_addr"; }' );
    my $answer_with = sub (%variables) {
        my $nginx = start_container(%variables);
        my $reply = $nginx->request( GET => '/who', headers => { 'x-forwarded-for' => '192.0.2.1, 203.0.113.7, 198.51.100.9' } );
        $nginx->stop;
        return $reply->{content};
    };
    is $answer_with->(), 'hello 127.0.0.1', 'http.d and server.d are read, and by default X-Forwarded-For is ignored';
    is $answer_with->( SHORTLINK_TRUSTED_PROXIES => '198.51.100.0/24' ), 'hello 127.0.0.1', 'so is one from a peer that is not trusted';
    is $answer_with->( SHORTLINK_TRUSTED_PROXIES => '127.0.0.1 198.51.100.0/24' ), 'hello 203.0.113.7',
        'behind trusted proxies, the visitor is the last address that is not one of them';
};

finish;
