package Instrumented;

# Builds a program with instrumentation that scripts/build has no flavour for.

use v5.36;

use Exporter  qw(import);
use Packaging qw(output_of @IN_SPARE_TIME);
use Stack::Environment qw(build_folder project_root);

our @EXPORT_OK = qw(build_instrumented);

# These programs need nothing of nginx, so naming a folder for it only saves configuring it.
my @QUICKEST = (
    qw(-G Ninja -DCMAKE_BUILD_TYPE=Debug -DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=0),
    '-DNGINX_BUILD_DIR=' . build_folder() . '/nginx/objs',
);

# Builds a CMake target into build-NAME/, and returns its path.
sub build_instrumented ( $name, $target, @options ) {
    my $folder = project_root() . "/build-$name";
    output_of( @IN_SPARE_TIME, 'cmake', '-S', project_root(), '-B', $folder, @QUICKEST, @options );
    output_of( @IN_SPARE_TIME, 'cmake', '--build', $folder, '--parallel', 2, '--target', $target );
    return "$folder/$target";
}

1;
