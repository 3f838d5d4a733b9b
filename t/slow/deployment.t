use v5.36;
use lib 't/lib';

use Packaging qw(attempt need_programs output_of);
use Stack qw(build_folder finish read_file scratch_folder write_file);
use Test::More;

need_programs('docker-compose');
my @compose = ( 'docker-compose', '--env-file', write_file( scratch_folder() . '/empty', q{} ), qw(--file conf/compose.yaml config) );
like output_of( qw(env SHORTLINK_ADMIN_KEY=key MYSQL_PASSWORD=word), @compose ), qr/MARIADB_PASSWORD: word.*MYSQL_PASSWORD: word/s,
    'the Compose file is valid, and gives the database and nginx one password';
like( ( attempt( qw(env -u SHORTLINK_ADMIN_KEY MYSQL_PASSWORD=word), @compose ) )[1], qr/put it in [.]env/, 'it has no default key' );

my $prefix = scratch_folder();
output_of( 'cmake', '--install', build_folder(), '--prefix', $prefix );
ok -s "$prefix/$_", "cmake --install installs $_"
    for qw(share/man/man1/shortlinkctl.1 share/doc/ngx_shortlink/examples/minimal.conf);
like output_of( "$prefix/bin/shortlinkctl", '--help' ), qr/import/, 'the installed shortlinkctl runs';

my $nginx = Stack::Nginx->new( store => Stack::SQLite->start );
$nginx->{conf} = $nginx->configuration =~ s{load_module .*}{load_module $prefix/lib/nginx/modules/ngx_http_shortlink_module.so;}r;
is $nginx->start->get( q{/} . $nginx->create->{code} )->{status}, 302, 'the installed module redirects';

my %depends = map { $_ => 1 } read_file('debian/control') =~ /^(?:Build-Depends:)? +([\w.+-]+),$/mg;
is_deeply [ grep { !$depends{$_} && !/\A(?:#|g[+][+]\z|make\z|ninja-build\z)/ } split /\n/, read_file('scripts/packages/build.txt') ], [],
    'the Debian package asks for every library that scripts/build does';

finish;
