package Stack::Nginx;

# A private nginx with a master, the module and every handler. An alert in its log fails the test, and so does
# a master that ends by itself or does not stop cleanly.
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
use Scalar::Util       qw(weaken);
use Stack::Threads     qw(freeze_processes);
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

# Stops the workers. If the store was given as a server, they hold none of its locks then, so other nodes can write.
sub freeze ($self) {
    my $store  = $self->{store};
    my $freeze = sub { freeze_processes( $self->workers ) };
    return ref $store && $store->can('freeze_clients') ? $store->freeze_clients($freeze) : $freeze->();
}

sub thaw ($self) { return kill 'CONT', $self->workers }

# Takes changed options, and returns once the old workers have gone.
sub reload ( $self, %options ) {
    my %old = map { $_ => 1 } $self->workers;
    @{$self}{ keys %options } = values %options;
    $self->command;
    $self->{process}->signal('HUP');
    wait_until( 'the reload', sub { my @now = $self->workers; return @now && !grep { $old{$_} } @now } );
    return;
}

sub start ( $self, %options ) {
    $self = $self->SUPER::start(%options);
    $self->{should_run} = 1;
    return $self;
}

# Returns once the workers have gone too. One that is still dying would take a connection from the next start.
sub crash ($self) {
    my @workers = $self->is_running ? $self->workers : ();
    my $status  = $self->stop('KILL');
    wait_until( 'the workers to end', sub { !grep { my @open = glob "/proc/$_/task/*/fd/*"; scalar @open } @workers } );
    return $status;
}

# Stops gracefully, unless another signal is named. Returns the master's status, as in $?.
sub stop ( $self, $signal = 'QUIT' ) {
    my $should_run  = delete $self->{should_run};
    my $was_running = $self->is_running;
    my $status      = $self->{process}->stop($signal);
    $self->fail_with_log("nginx runs until it is stopped, but it ended with the status $status") if $should_run && !$was_running;
    $self->fail_with_log("nginx stops cleanly, but it ended with the status $status") if $was_running && $status != 0 && $signal ne 'KILL';
    $self->fail_with_log('nginx logs no alert') if $self->alerts;
    return $status;
}

sub alerts ($self) {
    return grep { /$BAD_LOG_LINE/ && !( $self->{allowed_alerts} && /$self->{allowed_alerts}/ ) } split /\n/, $self->error_log;
}

sub fail_with_log ( $self, $title ) {
    Test::More::fail($title);
    Test::More::diag( substr $self->error_log, -6000 );
    return;
}

sub DESTROY ($self) {
    local ( $@, $?, $! ) = ( q{}, 0, 0 );
    $self->stop if $self->{owner} == $$ && $self->{should_run} && $self->{process};
    return;
}

# Stack::finish() stops those that the test has not stopped, while they can still fail it.
our @STARTED;

sub new ( $class, %options ) {
    my $self = $class->SUPER::new( owner => $$, %options );
    push @STARTED, $self;
    weaken( $STARTED[-1] );
    return $self;
}

1;
