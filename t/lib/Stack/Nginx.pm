package Stack::Nginx;

# A private nginx with a master, the module and every handler. An alert in its log fails the test.
#
# Options:
#   store, redis        an object with directive(), or the directive itself
#   main, http, server  more directives at that level
#   locations           in place of the usual ones
#   listen              more parameters of the listen directive
#   workers             2 by default
#   quiet               no X-Source, X-Result and X-Worker headers, and a log of warnings and worse
#   plain               without the module
#   conf                a whole nginx.conf, in place of all the above
#   allowed_alerts      a pattern for the alerts that the test brings about

use v5.36;
use parent qw(Stack::Server Stack::Client);

use Stack::Environment qw(module_path nginx_binary read_file wait_until write_file $BAD_LOG_LINE $TEMP_PATHS);
use Scalar::Util qw(weaken);
use Test::More ();

my $LOCATIONS = <<'END';
location /             { shortlink; }
location /data/shorten { shortlink_create; }
location /api/         { shortlink_api; }
location /admin/       { shortlink_dashboard /api/; }
location = /metrics    { shortlink_metrics; }
location = /health     { shortlink_health; }
END

my $HEADERS = <<'END';
add_header X-Source $shortlink_source always;
add_header X-Result $shortlink_result always;
add_header X-Worker $pid always;
END

sub configuration ($self) {
    my %part = map { $_ => ref $self->{$_} ? $self->{$_}->directive : $self->{$_} // q{} } qw(store redis main http server listen);
    return <<"END";
@{[ $self->{plain} ? q{} : 'load_module ' . module_path() . q{;} ]}
$part{main}
@{[ $> == 0 ? 'user root;' : q{} ]}
worker_processes @{[ $self->{workers} // 2 ]};
error_log error.log @{[ $self->{quiet} ? 'warn' : 'info' ]};
pid nginx.pid;
events { worker_connections 4096; }
worker_rlimit_nofile 8192;
http {
    access_log off;
    $TEMP_PATHS
    $part{store}
    $part{redis}
    @{[ $self->{plain} ? q{} : 'shortlink_admin_key_file admin.key;' ]}
    $part{http}
    server {
        listen @{[ $self->address ]} reuseport backlog=4096 $part{listen};
        @{[ $self->{quiet} ? q{} : $HEADERS ]}
        $part{server}
        @{[ $self->{locations} // $LOCATIONS ]}
    }
}
END
}

sub command ($self) {
    my $folder = $self->folder;
    write_file( "$folder/admin.key",  "$Stack::Client::ADMIN_KEY\n" );
    write_file( "$folder/nginx.conf", $self->{conf} // $self->configuration );
    unlink "$folder/nginx.pid" if !$self->is_running;
    return ( nginx_binary(), '-e', 'stderr', '-p', "$folder/", '-c', "$folder/nginx.conf", '-g', 'daemon off;' );
}

sub is_running ($self) { return $self->{process} && $self->{process}->is_running }
sub is_ready   ($self) { return -s $self->folder . '/nginx.pid' && $self->workers }

# What `nginx -t` prints for a server that is not running.
sub test_configuration ($self) {
    $self->run_client( $self->command, '-t' );
    return $self->{client_output};
}

sub workers ($self) {
    my $pid  = $self->pid;
    my @pids = split q{ }, read_file("/proc/$pid/task/$pid/children");
    return @pids;
}

# Takes changed options, and returns once the old workers have gone.
sub reload ( $self, %options ) {
    my %old = map { $_ => 1 } $self->workers;
    @{$self}{ keys %options } = values %options;
    $self->command;
    $self->{process}->signal('HUP');
    wait_until( 'the reload', sub { my @now = $self->workers; return @now && !grep { $old{$_} } @now } );
    return;
}

# Gracefully, unless another signal is named.
sub stop ( $self, $signal = 'QUIT' ) {
    my $status = $self->{process}->stop($signal);
    my @alerts = grep { /$BAD_LOG_LINE/ && !( $self->{allowed_alerts} && /$self->{allowed_alerts}/ ) } split /\n/, $self->error_log;
    if (@alerts) {
        Test::More::fail('nginx logs no alert');
        Test::More::diag( substr $self->error_log, -6000 );
    }
    return $status;
}

sub DESTROY ($self) {
    local ( $@, $?, $! ) = ( q{}, 0, 0 );
    $self->stop if ( $self->{owner} // 0 ) == $$ && $self->is_running;
    return;
}

# Stack::finish() stops those that are still running, while their logs can still fail the test.
our @STARTED;

sub new ( $class, %options ) {
    my $self = $class->SUPER::new( owner => $$, %options );
    push @STARTED, $self;
    weaken( $STARTED[-1] );
    return $self;
}

1;
