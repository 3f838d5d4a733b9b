use v5.36;
use lib 't/lib';

use Packaging qw(attempt copy_source need_programs output_of);
use Packaging::Containers;
use Packaging::Nginx;
use Stack qw(finish scratch_folder);
use Stack::Environment qw($BAD_LOG_LINE);
use Test::More;

my $NAME = 'libnginx-mod-http-shortlink';

need_programs(qw(dpkg-buildpackage lintian));
my $containers = Packaging::Containers->new;
my $folder     = scratch_folder();
my $log        = output_of( 'env', '-C', copy_source("$folder/source"), 'DEB_BUILD_OPTIONS=noopt noautodbgsym',
    qw(dpkg-buildpackage --no-sign) );
my ($package) = glob "$folder/${NAME}_*.deb";

like $log, qr/adding module in \Q$folder\E.*ngx_http_shortlink_module was configured/s,
    q{the package is built by nginx's own configure and make, through `config`};
unlike $log, qr/:\d+: warning:/, 'without a warning from the compiler';
like output_of( 'dpkg-deb', '--field', $package, 'Depends' ), qr/\bnginx-abi-/, q{it depends on nginx's ABI};
my ( $faulted, $tags ) = attempt( qw(lintian --allow-root --fail-on error), $package );
is $faulted, 0, 'lintian finds no error in it' or diag $tags;

my $root  = $containers->from($Packaging::Containers::BASE);
my $shell = sub ($script) { $containers->shell( $root, "export DEBIAN_FRONTEND=noninteractive no_proxy=127.0.0.1; $script" ) };
$containers->buildah( 'copy', $root, $package, '/tmp/shortlink.deb' );
$shell->('apt-get update && apt-get install -y --no-install-recommends /tmp/shortlink.deb');

like $shell->('nginx -T'), qr{^load_module modules/ngx_http_shortlink_module[.]so;}m, 'in a clean Debian, installing it loads the module';
is $shell->('stat -c "%U %a %s" /etc/shortlink/admin.key'), 'root 600 40', 'and makes an admin key that only root can read';
like $shell->('zcat /usr/share/man/man1/shortlinkctl.1.gz'), qr/^[.]TH SHORTLINKCTL/m, 'shortlinkctl has a manual page';

my $nginx = Packaging::Nginx->start(
    command => sub ($port) {
        $shell->( 'cd /etc/nginx && rm sites-enabled/default && ln -s ../sites-available/shortlink sites-enabled/'
                . " && sed -i 's/listen 80;/listen 127.0.0.1:$port;/' sites-available/shortlink" );
        return $containers->command( 'run', $root, qw(-- nginx -g), 'daemon off;' );
    },
    pid_of => sub { $shell->('cat /run/nginx.pid') },
);
$shell->( 'shortlinkctl --key-file /etc/shortlink/admin.key --api ' . $nginx->url('/api/') . ' create https://example.com/deb --code deb' );
is $nginx->get('/deb')->{location}, 'https://example.com/deb', 'on the example site, a link is made with shortlinkctl and followed';
is $shell->('stat -c %U /var/lib/shortlink/links.db'), 'www-data', q{the store belongs to the workers' user};
is $nginx->stop,                                       0,          'nginx stops cleanly';
unlike $shell->('cat /var/log/nginx/error.log'), $BAD_LOG_LINE, 'and logs no alert';

my $key = $shell->('cat /etc/shortlink/admin.key');
$shell->('dpkg --install /tmp/shortlink.deb');
is $shell->('cat /etc/shortlink/admin.key'), $key, 'an upgrade keeps the key';

$shell->("dpkg --purge $NAME");
unlike $shell->('nginx -T; ls /etc'), qr/shortlink/, 'after a purge, nginx works as before';
like $shell->('ls /var/lib/shortlink'), qr/^links[.]db$/m, 'and the links are kept';

finish;
