package Test::Shortlink::Blocks;

# Runs blocks in Test::Nginx::Socket's format on Debian's Test::Base, for machines without Test::Nginx.
# It dies on a section that it does not know, so no expectation is ever passed over.

use Test::Base -base;
use v5.36;

use File::Path qw(make_path remove_tree);
use IO::Socket::INET;
use Stack::Environment qw(read_file write_file wait_until $TEMP_PATHS);
use Stack::Process;

our @EXPORT = qw(run_tests);    ## no critic (ProhibitAutomaticExportation)

my %KNOWN = map { $_ => 1 } qw(
    name description seq_num is_filtered no_store main_config http_config config user_files request more_headers error_code
    response_headers response_headers_like response_body response_body_like response_body_unlike
    error_log no_error_log must_die ONLY
);
my @preprocessors;

sub add_block_preprocessor ($code) {
    push @preprocessors, $code;
    return;
}

sub write_server_root ( $block, $root ) {
    remove_tree($root);
    make_path( map {"$root/$_"} qw(conf html logs) );
    my ( undef, %files ) = split /^>>> (\S+)\n/m, $block->user_files // q{}, -1;
    write_file( "$root/html/$_", $files{$_} ) for keys %files;
    my ( $main, $http, $server ) = map { $block->$_ // q{} } qw(main_config http_config config);
    my $conf = <<"END";
load_module $ENV{TEST_NGINX_LOAD_MODULES};
$main
daemon off;
master_process off;
error_log $root/logs/error.log info;
pid $root/logs/nginx.pid;
events {}
http {
    access_log $root/logs/access.log;
    default_type text/plain;
    $TEMP_PATHS
    $http
    server {
        listen $ENV{TEST_NGINX_SERVER_PORT};
        server_name localhost;
        client_max_body_size 30M;
        $server
    }
}
END
    write_file( "$root/conf/nginx.conf", $conf =~ s/\$(TEST_NGINX_\w+)/$ENV{$1} \/\/ die "$1 is not set\n"/ger );
    return;
}

sub exchange ( $request, $headers ) {
    my ( $line, $body ) = $request =~ /\A\s*([^\n]*)(?:\n(.*))?\z/s;
    $body //= q{};
    my @headers = grep {/\S/} split /\n/, $headers // q{};
    unshift @headers, 'Host: localhost' if !grep {/^Host:/i} @headers;
    push @headers, 'Connection: close', length $body ? 'Content-Length: ' . length $body : ();
    my $socket = IO::Socket::INET->new( $ENV{TEST_NGINX_SERVER_PORT} ) or die "cannot connect: $!\n";
    print {$socket} join( "\r\n", "$line HTTP/1.1", @headers, q{}, $body );
    my ( $head, $content ) = split /\r\n\r\n/, do { local $/ = undef; <$socket> // q{} }, 2;
    my ( $status, @lines ) = split /\r\n/, $head // q{};
    my %got;
    push @{ $got{ lc $_->[0] } }, $_->[1] for map { [ split /: ?/, $_, 2 ] } @lines;
    return { status => ( split q{ }, $status // q{} )[1], headers => { map { $_ => join ', ', @{ $got{$_} } } keys %got }, body => $content };
}

sub check_headers ( $title, $got, $wanted, $as_pattern ) {
    for my $line ( grep {/\S/} split /\n/, $wanted // q{} ) {
        if ( $line =~ /^!(.*)/ ) {
            is( $got->{ lc $1 }, undef, "$title - no header $1" );
            next;
        }
        my ( $name, $value ) = split /\s*:\s*/, $line, 2;
        my $pattern = $as_pattern ? $value : quotemeta $value;
        like( $got->{ lc $name } // q{}, qr/^$pattern$/, "$title - header $name" );
    }
    return;
}

sub check_response ( $block, $index, $request ) {
    my $section = sub ($name) { my $value = $block->$name; return ref $value eq 'ARRAY' ? $value->[$index] : $value };
    my $title   = $block->name . " - request $index";
    my $got     = exchange( $request, $section->('more_headers') );
    is( $got->{status}, ( $section->('error_code') // 200 ) + 0, "$title - status" );
    check_headers( $title, $got->{headers}, $section->('response_headers'),      0 );
    check_headers( $title, $got->{headers}, $section->('response_headers_like'), 1 );
    my ( $exact, $like, $unlike ) = map { scalar $section->("response_body$_") } q{}, '_like', '_unlike';
    is( $got->{body}, $exact, "$title - body" ) if defined $exact;
    like( $got->{body}, qr/$like/s, "$title - body" )       if defined $like;
    unlike( $got->{body}, qr/$unlike/s, "$title - body" ) if defined $unlike;
    return;
}

sub check_log ( $block, $log ) {
    my $patterns = sub ($value) {
        return map { ref $_ ? $_ : qr/\Q$_\E/ } ref $value eq 'ARRAY' ? @{$value} : ref $value ? $value : split /\n+/, $value // q{};
    };
    like( $log, $_, $block->name . " - the log has $_" )     for $patterns->( scalar $block->error_log );
    unlike( $log, $_, $block->name . " - the log lacks $_" ) for $patterns->( scalar $block->no_error_log );
    return;
}

sub run_block ($block) {
    my @unknown = grep { !$KNOWN{$_} && !/^(?:_|blocks_object|original_values)/ } keys %{$block};
    die $block->name . ": unknown sections: @unknown\n" if @unknown;
    $_->($block) for @preprocessors;
    my $root = $ENV{TEST_NGINX_SERVROOT};
    write_server_root( $block, $root );
    my $nginx = Stack::Process->start( "$root/logs/error.log", $ENV{TEST_NGINX_BINARY}, '-p', "$root/", '-c', "$root/conf/nginx.conf" );
    wait_until( 'nginx to start or fail', sub { !$nginx->is_running || -s "$root/logs/nginx.pid" } );
    is( $nginx->is_running ? 'runs' : 'fails', defined $block->must_die ? 'fails' : 'runs', $block->name . ' - nginx' )
        or diag read_file("$root/logs/error.log");
    if ( $nginx->is_running ) {
        my $requests = $block->request // die $block->name . ": no request\n";
        my @requests = ref $requests ? @{$requests} : $requests;
        die $block->name . ": Test::Nginx looks for error_log after each request; send one\n" if @requests > 1 && defined $block->error_log;
        check_response( $block, $_, $requests[$_] ) for keys @requests;
        is( $nginx->stop('QUIT'), 0, $block->name . ' - nginx stops cleanly' );
    }
    check_log( $block, read_file("$root/logs/error.log") );
    return;
}

sub run_tests () {
    my @blocks = blocks() or die "$0 has no blocks\n";
    run_block($_) for @blocks;
    return;
}

1;
