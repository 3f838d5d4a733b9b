use v5.36;
use lib 't/lib';

use Carp      qw(croak);
use Packaging qw(attempt copy_source output_of);
use Stack qw(finish free_port read_file scratch_folder wait_until);
use Stack::Environment qw($BAD_LOG_LINE);
use IO::Socket::INET;
use Test::More;

my $AS_USER = $> == 0 ? [qw(setpriv --reuid=nobody --regid=nogroup --clear-groups env HOME=/nonexistent)] : [];

# It has a space in its path, and starts with nothing built. ccache makes that quick once this checkout has been built.
my $CHECKOUT = copy_source( scratch_folder() . '/my checkout' );

subtest 'scripts/build --nginx-src' => sub {
    my $folder = scratch_folder();
    my $build  = "$CHECKOUT/scripts/build";
    my $nginx  = "$folder/my nginx";
    my $object = 'src/nginx/CMakeFiles/ngx_http_shortlink_module.dir/standalone/modules.c.o';
    my $used   = sub { output_of( 'ninja', '-C', "$CHECKOUT/build-debug", qw(-t deps), $object ) };
    like( ( attempt( $build, '--nginx-src', $folder ) )[1], qr/holds\s+no\s+nginx\s+source/, 'refuses a folder without nginx' );

    output_of( qw(cp -r /usr/share/nginx/src), $nginx );
    output_of( 'env', '-C', $folder, $build, '--debug', '--nginx-src', 'my nginx', $object );
    like $used->(), qr{my nginx/src/core/ngx_core[.]h}, q{compiles with that tree's headers};
    ok !-e "$nginx/objs", 'and writes nothing there';

    output_of( 'env', '-C', $nginx, qw(sh configure --with-compat) );
    output_of( $build, '--debug', '--nginx-src', $nginx, $object );
    like $used->(), qr{my nginx/objs/ngx_auto_config[.]h}, 'takes the options of a tree that is configured';
};

like output_of("$CHECKOUT/scripts/build-for-nginx"), qr{^Built .*/my checkout/build/ngx_http_shortlink_module[.]so for /usr/sbin/nginx}m,
    q{scripts/build-for-nginx builds for Debian's nginx, which loads the module};

# Returns the process and the curl line that it prints.
sub start_run ( $log, @command ) {
    unlink $log;
    my $run = Stack::Process->start( $log, @command );
    wait_until( 'scripts/run', sub { !$run->is_running || -e $log && read_file($log) =~ /Ctrl-C/ }, 7200 );
    my ($curl) = read_file($log) =~ /^ *(curl .*)$/m or croak read_file($log);
    return ( $run, $curl );
}

sub descendants ($pid) {
    return map { ( $_, descendants($_) ) } split q{ }, eval { read_file("/proc/$pid/task/$pid/children") } // q{};
}

sub follow ($url) { return output_of( qw(curl --noproxy * -s -o /dev/null -w), '%{http_code} %{redirect_url}', $url ) }

sub try_run ( $user, @options ) {
    my $folder = scratch_folder();
    mkdir "$folder/tmp";
    output_of( qw(rm -rf), "$CHECKOUT/var" );
    output_of( qw(chown -R nobody), $folder, $CHECKOUT ) if @{$user};
    my @run = ( @{$user}, 'env', '-C', q{/}, "TMPDIR=$folder/tmp", "$CHECKOUT/scripts/run" );
    my ( $port, $log )  = ( free_port(), scratch_folder() . '/log' );
    my ( $run,  $curl ) = start_run( $log, @run, '--port', $port, @options );
    my ($url) = output_of( 'sh', '-c', "no_proxy=127.0.0.1 $curl -s" ) =~ /"url":"([^"]+)"/;
    is follow($url), '302 https://example.com/', 'the printed curl line makes a link that redirects';

    my @servers = descendants( $run->pid );
    is_deeply [ sort grep {/mariadbd|redis-server/} map { read_file("/proc/$_/comm") =~ s/\n//r } @servers ],
        [ @options ? qw(mariadbd redis-server) : () ], 'MariaDB and Redis run only with --full';
    like( ( attempt( @run, '--port', $port ) )[1], qr/port $port is in use/, 'a second run on the port is refused' );
    like( ( attempt( @run, '--port', free_port(), @options ) )[1], qr/another scripts.run is using/, 'and so is one on the data' );

    # A terminal signals the whole process group.
    kill 'INT', -$run->pid;
    is $run->await, 0, 'Ctrl-C ends it';
    is_deeply [ ( grep { kill 0, $_ } @servers ), glob "$folder/tmp/*" ], [], 'and leaves no server or socket';
    unlike read_file($log), $BAD_LOG_LINE, 'nginx logs no alert';

    ( $run, my $same_curl ) = start_run( $log, @run, '--port', $port, @options );
    is_deeply [ $same_curl, follow($url) ], [ $curl, '302 https://example.com/' ], 'the key and the link survive a restart';
    is $run->stop, 0, 'SIGTERM ends it too';
    return;
}

for my $options ( [], ['--full'] ) {
    subtest join( q{ }, 'scripts/run', @{$options}, 'as root' ) => sub {
        plan skip_all => 'the tests do not run as root' if $> != 0;
        try_run( [], @{$options} );
    };
}
subtest 'scripts/run as an ordinary user'        => sub { try_run($AS_USER) };
subtest 'scripts/run --full as an ordinary user' => sub { try_run( $AS_USER, '--full' ) };

subtest 'scripts/run --edge' => sub {
    my ( $port, $log ) = ( free_port(), scratch_folder() . '/log' );
    $port = free_port() while IO::Socket::INET->new( '127.0.0.1:' . ( $port + 1 ) );
    my ( $run, $curl ) = start_run( $log, 'env', 'SHORTLINK_DATA=' . scratch_folder(), "$CHECKOUT/scripts/run", '--edge', '--port', $port );
    my ($code) = output_of( 'sh', '-c', "no_proxy=127.0.0.1 $curl -s" ) =~ /"code":"(\w+)"/;
    is follow( 'http://127.0.0.1:' . ( $port + 1 ) . "/$code" ), '302 https://example.com/', 'the edge on the next port redirects';
    like output_of( 'sh', '-c', read_file($log) =~ /^ *(SHORTLINK_KEY=.*)/m ), qr/centre +store .* edge +edge /s, 'the printed command lists both';
    my @servers = descendants( $run->pid );
    is $run->stop, 0, 'SIGTERM ends it';
    is_deeply [ grep { kill 0, $_ } @servers ], [], 'and leaves no server';
};

for my $arguments ( ['--port'], [qw(--port 0)], [qw(--port 65536)], ['--fast'] ) {
    my ( $code, $output ) = attempt( 'scripts/run', @{$arguments} );
    like "$code $output", qr/\A2 run: .*^Usage:/ms, "scripts/run @{$arguments} is wrong usage";
}

finish;
