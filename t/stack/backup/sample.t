# The backup that each release has left in t/data/formats/ opens whole.
use v5.36;
use lib 't/lib';

use Backups    qw(check_store must_restore start_on);
use File::Glob qw(bsd_glob);
use JSON::PP;
use Stack qw(each_store finish project_root read_file);
use Test::More;

my @samples = bsd_glob project_root() . '/t/data/formats/*/*.backup';
ok scalar @samples, 'there are stored backups';
for my $sample (@samples) {
    each_store sub ($store) {
        my $node = start_on($store);
        must_restore( $node, $sample );
        check_store( $node, decode_json( read_file( $sample =~ s/backup\z/json/r ) ) );
    };
}

finish;
