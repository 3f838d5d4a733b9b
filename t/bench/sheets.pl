# shortlinkctl shorten on a large sheet, and shortlinkctl clicks on the result.
use v5.36;

use Bench       qw(report scaled);
use Carp        qw(croak);
use Stack       qw(read_file scratch_folder wait_until);
use Stack::Ctl  qw(ctl_json);
use Time::HiRes qw(time);

my $folder = scratch_folder();
my $rows   = scaled(1_000_000);

open my $file, '>', "$folder/recipients.csv" or croak "cannot write the sheet: $!";    ## no critic (RequireBriefOpen)
print {$file} "phone,name,url,coupon\n";
printf {$file} qq{+1 555 %07d,"Reader, %d",https://shop.example/offers/spring?from=sms,C%d\n}, ($_) x 3 for 1 .. $rows;
close $file or croak "cannot write the sheet: $!";

sub measure ( $title, $node, $count, @arguments ) {
    my $start   = time;
    my $summary = ctl_json( $node, { under => [ qw(time -f %M -o), "$folder/memory" ] }, @arguments );
    my $seconds = time - $start;
    croak "$title went wrong" if $summary->{$count} != $rows || $summary->{refused};
    report $title, '%.1f s, with shortlinkctl at %.0f MB', $seconds, read_file("$folder/memory") * 1024 / 1e6;
    return;
}

my %stores = (
    MariaDB => sub { Stack::MariaDB->start( arguments => [qw(--innodb-buffer-pool-size=1G --innodb-log-file-size=512M)] ) },
    SQLite  => sub { Stack::SQLite->start },
);
for my $name ( split q{ }, $ENV{SHORTLINK_STORES} // 'MariaDB SQLite' ) {
    my $store = $stores{$name}->();
    my $node  = Stack::Nginx->start( store => $store, workers => 1, quiet => 1 );
    wait_until( 'the store', sub { $node->api( GET => 'links' )->{success} } );
    measure "shorten, $rows rows on $name", $node, 'created', shorten => "$folder/recipients.csv", -o => "$folder/sent.csv", qw(--campaign spring --channel sms);
    measure "clicks, $rows rows on $name",  $node, 'rows',    clicks  => "$folder/sent.csv",       -o => "$folder/clicked.csv";
    $node->stop;
}
