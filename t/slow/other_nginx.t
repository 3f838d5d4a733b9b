# Building for an nginx that is installed, and loading into one that the module was not built for.
use v5.36;
use lib 't/lib';

use Packaging qw(attempt output_of);
use Stack     qw(finish project_root read_file scratch_folder write_file);
use Test::More;

my $SOURCE = '/usr/share/nginx/src';

sub arguments_for ($configured) {
    return output_of( 'bash', '-c', '. scripts/lib/nginx-version.sh; layout_arguments_in "$0"',
        "nginx version: nginx/1.28.0\nbuilt by gcc\nconfigure arguments: $configured" ) =~ s/\n/|/gr;
}

subtest 'of what nginx -V says, the script keeps what decides the layout' => sub {
    is arguments_for( q{--prefix=/etc/nginx --with-compat --with-file-aio --with-threads --with-http_v3_module --with-mail }
            . q{--with-cc-opt='-g -O2 -ffile-prefix-map=/a=. -Wp,-D_FORTIFY_SOURCE=2 -DNGX_X=1' --with-ld-opt='-Wl,-z,now -pie'} ),
        '--with-compat|--with-threads|--with-cc-opt=-DNGX_X=1', 'with --with-compat, no module matters';
    is arguments_for(q{--with-http_ssl_module --with-openssl=/gone --add-module=/gone --with-mail=dynamic --without-http_gzip_module}),
        '--with-http_ssl_module|--without-http_gzip_module', q{without it they do, but not the builder's folders};
    is arguments_for(q{--with-cc-opt='$(exit 1) `x`'}), '--with-cc-opt=', 'and nothing in it is run';
};

subtest 'the script names what is wrong' => sub {
    my $other = write_file( scratch_folder() . '/nginx', "#!/bin/sh\necho nginx version: nginx/1.0.15 >&2\n" );
    chmod 0755, $other;
    my $says = sub (@arguments) { join q{ }, attempt( 'scripts/build-for-nginx', @arguments ) };
    like $says->('/no/such/nginx'),              qr/\A1 .*no such nginx/,                    'a program that is not there';
    like $says->('/bin/true'),                   qr/\A1 .*names no version of nginx/,        'another program';
    like $says->( '--source', $SOURCE, $other ), qr/\A1 .*not the source of nginx 1[.]0[.]15/, 'the source of another version';
};

# A module that holds only the check is enough, and much quicker to build than the whole.
my $CHECK_ALONE = <<'END';
#include "nginx/base/layout_check.cpp"
static ngx_http_module_t hooks{shortlink::check_layout};
ngx_module_t ngx_http_shortlink_module = {NGX_MODULE_V1, &hooks, nullptr, NGX_HTTP_MODULE};
extern "C" {
ngx_module_t* ngx_modules[] = {&ngx_http_shortlink_module, nullptr};
char* ngx_module_names[] = {const_cast<char*>("ngx_http_shortlink_module"), nullptr};
}
END

my $folder = scratch_folder();
output_of( 'cp', '-r', $SOURCE, "$folder/nginx" );
output_of( 'env', '-C', "$folder/nginx", 'bash', '-c', '. ./conf_flags; sh configure "${NGX_CONF_FLAGS[@]}"' );

# What `nginx -t` says of a module that was built with a field added to a header, before the given text.
sub loading_with ( $header, $field, $place ) {
    my ( $path, $text ) = ( "$folder/nginx/src/$header", read_file("$SOURCE/src/$header") );
    write_file( $path, $text =~ s/^(?=.*\Q$place\E)/$field\n/mr );
    output_of( qw(g++ -std=c++20 -shared -fPIC -I), project_root() . '/src',
        ( map {"-I$folder/nginx/$_"} qw(objs src/core src/event src/os/unix src/http src/http/modules src/http/v2 src/http/v3 src/event/quic) ),
        '-o', "$folder/check.so", write_file( "$folder/check.cpp", $CHECK_ALONE ) );
    write_file( $path, $text );
    my $paths = join q{ }, map {"${_}_temp_path temporary;"} qw(client_body proxy fastcgi uwsgi scgi);
    write_file( "$folder/nginx.conf", "load_module check.so; pid nginx.pid; events {} http { access_log off; $paths }" );
    return join q{ }, attempt( qw(nginx -t -e stderr -p), $folder, '-c', "$folder/nginx.conf" );
}

like loading_with( 'core/ngx_connection.h', q{}, 'idle:1' ), qr/\A0 /, 'a module that was built for this nginx loads';
like loading_with( 'core/ngx_connection.h', 'unsigned added:1;', 'idle:1' ), qr/\A1 .*built for another nginx.*ngx_connection_t differs/s,
    q{one more flag, which is how Debian's nginx differs from upstream's, is noticed};
like loading_with( 'http/ngx_http_request.h', 'void *added;', '*if_modified_since;' ), qr/\A1 .*ngx_http_request_t differs/s,
    'so is one more header in a request';
like loading_with( 'http/ngx_http_core_module.h', 'void *added;', 'ignore_invalid_headers;' ), qr/\A1 .*ngx_http_core_srv_conf_t differs/s,
    'and one more setting of a server';

finish;
