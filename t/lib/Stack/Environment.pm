package Stack::Environment;

# What is being tested, and the files, ports and waits that all tests need.

use v5.36;

use Carp           qw(croak);
use Cwd            qw(abs_path);
use Exporter       qw(import);
use File::Basename qw(dirname);
use File::Find     qw(find);
use File::Temp     qw(tempdir);
use IO::Socket::INET;
use Time::HiRes    qw(sleep time);

our @EXPORT_OK = qw(
    project_root build_folder module_path nginx_binary scratch_folder free_port read_file write_file read_sources poll wait_until
    $BAD_LOG_LINE $TEMP_PATHS
);

# One test asks for 4 TB on purpose, which AddressSanitizer refuses with a warning.
our $BAD_LOG_LINE = qr/\[(?:alert|crit|emerg)\]|Sanitizer(?! failed to allocate 0x3fffffff000 )|runtime error:/;

# Debian's nginx would keep these in /var/lib/nginx, which belongs to the system's own nginx.
our $TEMP_PATHS = join q{ }, map {"${_}_temp_path ${_}_temp;"} qw(client_body proxy fastcgi uwsgi scgi);

my $PATIENCE = $ENV{SHORTLINK_PATIENCE} // 60;

my $ROOT = abs_path( dirname(__FILE__) . '/../../..' );
$ENV{PATH} .= ':/usr/sbin:/sbin';    ## no critic (RequireLocalizedPunctuationVars)

sub project_root () { return $ROOT }
sub build_folder () { return $ENV{SHORTLINK_BUILD} // "$ROOT/build" }
sub nginx_binary () { return $ENV{SHORTLINK_NGINX} // 'nginx' }

# Test::Nginx puts this into a configuration without quotes, so a path with a space is reached through a link.
sub module_path () {
    my $path = $ENV{SHORTLINK_MODULE} // build_folder() . '/ngx_http_shortlink_module.so';
    return $path if $path !~ m{[^\w/.-]};
    state %links;
    return $links{$path} //= do {
        my $link = scratch_folder() . '/ngx_http_shortlink_module.so';
        symlink $path, $link or croak "cannot link to $path: $!";
        $link;
    };
}

# Removed when the test ends, unless SHORTLINK_KEEP is set.
sub scratch_folder () {
    my $folder = tempdir( 'shortlink-XXXXXX', TMPDIR => 1, CLEANUP => !$ENV{SHORTLINK_KEEP} );
    chmod oct(755), $folder;
    return $folder;
}

# Below the range of outgoing connections, and claimed until the test ends, so that it stays free while its
# server is down and other tests run.
sub free_port () {
    state @claims;
    for ( 1 .. 1000 ) {
        my $port  = 20_000 + int rand 12_000;
        my $claim = IO::Socket::INET->new( LocalAddr => "127.0.0.254:$port", Proto => 'udp' ) or next;
        IO::Socket::INET->new( LocalAddr => "127.0.0.1:$port", Listen => 1 ) or next;
        push @claims, $claim;
        return $port;
    }
    croak 'no free port';
}

sub read_file ($path) {
    open my $file, '<:raw', $path or croak "cannot read $path: $!";
    my $content = do { local $/ = undef; <$file> };
    close $file or croak "cannot read $path: $!";
    return $content;
}

sub write_file ( $path, $content ) {
    open my $file, '>:raw', $path or croak "cannot write $path: $!";
    print {$file} $content;
    close $file or croak "cannot write $path: $!";
    return $path;
}

# The text of the files under src/, in any folder, whose names match.
sub read_sources ($name) {
    my @paths;
    find( sub { push @paths, $File::Find::name if -f && /$name/ }, "$ROOT/src" );
    croak "no file under src/ matches $name" if !@paths;
    return join q{}, map { read_file($_) } sort @paths;
}

# Returns the condition's first true value, or nothing once the time is up. The patience is long because the machine
# may be busy.
sub poll ( $condition, $seconds = $PATIENCE ) {
    my $deadline = time + $seconds;
    my $pause    = 0.005;
    my $value;
    until ( $value = $condition->() ) {
        return if time > $deadline;
        sleep $pause;
        $pause *= 1.5 if $pause < 0.1;
    }
    return $value;
}

# The same, but it dies. It is for a step that the rest of a test needs; Stack::eventually() is for a promise.
sub wait_until ( $what, $condition, $seconds = $PATIENCE ) {
    return poll( $condition, $seconds ) // croak "gave up waiting for $what";
}

1;
