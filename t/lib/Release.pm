package Release;

# A build of the product: either a release from scripts/lib/releases.txt, or the build under test.

use v5.36;

use Carp       qw(croak);
use Cwd        qw(abs_path);
use File::Find qw(find);
use Stack::Ctl ();
use Stack::Environment qw(build_folder project_root read_file scratch_folder write_file);
use Stack::Process;
use TAP::Parser;

my $NO_HISTORY = 3;

# Released tests also look into the store, whose tables are no public interface. Each old query's present form.
my %MOVED = ( 'SELECT last_clicked_at FROM shortlink_totals' => 'SELECT used_at FROM shortlink_link_stats' );

sub versions ($class) { return read_file( project_root() . '/scripts/lib/releases.txt' ) =~ /^(\d\S*) /mg }

sub built_in   ( $class, $folder ) { return bless { folder => abs_path($folder) }, $class }
sub under_test ($class)            { return $class->built_in( build_folder() ) }

# Returns the release. Where the history lacks it, returns undef and the reason.
sub build ( $class, $version ) {
    my $log    = scratch_folder() . '/build.log';
    my $status = Stack::Process->start( $log, project_root() . '/scripts/lib/build-release', $version )->await(7200);
    my ($last_line) = read_file($log) =~ /(.*)\n\z/;
    return ( undef, $last_line ) if $status >> 8 == $NO_HISTORY;
    croak "cannot build $version:\n" . read_file($log) if $status;
    return bless { version => $version, folder => $last_line }, $class;
}

sub version ($self) { return $self->{version} }
sub folder  ($self) { return $self->{folder} }
sub module  ($self) { return abs_path("$self->{folder}/ngx_http_shortlink_module.so") }
sub source  ($self) { return abs_path("$self->{folder}/..") }

# As Stack::Ctl's, with this build's shortlinkctl.
sub ctl ( $self, @arguments ) {
    local $ENV{SHORTLINK_BUILD} = $self->{folder};
    return Stack::Ctl::ctl(@arguments);
}

# The release's test files whose paths, such as t/create.t, match the pattern.
sub test_files ( $self, $pattern ) {
    my @paths;
    find( sub { push @paths, substr $File::Find::name, 1 + length $self->source if /[.]t\z/ }, $self->source . '/t' );
    my @files = sort grep {/$pattern/} @paths or croak "$self->{version} has no test that matches $pattern";
    return @files;
}

# Runs one of the release's test files with the release's t/lib, on the module of one build and the shortlinkctl of
# another. Returns the titles of the checks that failed, and all the output.
sub run_test ( $self, $file, %build_of ) {
    local $ENV{SHORTLINK_MODULE} = $build_of{module}->module;
    local $ENV{SHORTLINK_BUILD}  = $build_of{ctl}->folder;
    my $text = read_file( $self->source . "/$file" );
    $text =~ s/\Q$_\E/$MOVED{$_}/g for keys %MOVED;
    write_file( $self->source . "/$file.moved", $text );
    my $parser = TAP::Parser->new( { merge => 1, exec => [ 'env', '--chdir', $self->source, $^X, '-It/lib', "$file.moved" ] } );
    my ( $output, @failed ) = (q{});
    while ( my $line = $parser->next ) {
        $output .= $line->raw . "\n";
        push @failed, $line->description =~ s/^- //r if $line->is_test && !$line->is_ok;
    }
    push @failed, 'the file runs to its end' if !$parser->tests_run || !$parser->is_good_plan || ( $parser->wait && !@failed );
    return ( \@failed, $output );
}

1;
