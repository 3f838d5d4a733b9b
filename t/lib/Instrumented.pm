package Instrumented;

# Builds a program with instrumentation that scripts/build has no flavour for.

use v5.36;

use Exporter  qw(import);
use Packaging qw(output_of);
use Stack::Environment qw(project_root);

our @EXPORT_OK = qw(build_instrumented);

# Builds a CMake target into build-NAME/, and returns its path.
sub build_instrumented ( $name, $target, @options ) {
    my $folder = project_root() . "/build-$name";
    output_of( 'cmake', '-S', project_root(), '-B', $folder, qw(-G Ninja -DCMAKE_BUILD_TYPE=Debug -DCMAKE_UNITY_BUILD=ON), @options );
    output_of( 'cmake', '--build', $folder, '--parallel', 2, '--target', $target );
    return "$folder/$target";
}

1;
