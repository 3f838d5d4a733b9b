# shortlinkctl import into MariaDB, against LOAD DATA of the same links, and against a tenth of the rows.
use v5.36;

use Bench       qw(bench_url each_build report scaled);
use Carp        qw(croak);
use Digest::MD5 qw(md5_base64);
use POSIX       qw(strftime);
use Stack       qw(read_file scratch_folder);
use Stack::Ctl  qw(ctl);
use Time::HiRes qw(time);

my $folder = scratch_folder();

# As YOURLS's table, with codes in no order. LOAD DATA reads the same file.
sub write_export ($rows) {
    my $path = "$folder/$rows.csv";
    open my $file, '>', $path or croak "cannot write $path: $!";    ## no critic (RequireBriefOpen)
    print {$file} "keyword,url,title,timestamp,clicks\n";
    for my $row ( 1 .. $rows ) {
        my $code = substr md5_base64($row) =~ tr{+/}{ab}r, 0, 10;
        print {$file} join( q{,}, $code, bench_url($row), "Article $row", strftime( '%F %T', gmtime 1.6e9 + $row * 60 ), $row % 1000 ), "\n";
    }
    close $file or croak "cannot write $path: $!";
    return $path;
}

# Gives the work an empty store and a node, and returns the seconds that it took.
sub time_on_empty_store ( $rows, $work ) {
    my $store = Stack::MariaDB->start( arguments => [qw(--innodb-buffer-pool-size=1G --innodb-log-file-size=512M)] );
    my $node  = Stack::Nginx->start( store => $store, workers => 1, quiet => 1 );
    $node->api( GET => 'links' )->{success} or croak 'the store is not ready';
    my $start = time;
    $work->( $store, $node );
    my $seconds = time - $start;
    $store->sql('SELECT COUNT(*) FROM shortlink_links') == $rows or croak 'links are missing';
    $node->stop;
    $store->crash;
    return $seconds;
}

# Returns the seconds, and the tool's peak memory in MB.
sub time_import ( $rows, $path ) {
    my $seconds = time_on_empty_store $rows, sub ( $, $node ) {
        my $run = ctl( $node, { under => [ qw(time -f %M -o), "$folder/memory" ] }, import => $path );
        croak "the import failed: $run->{err}" if $run->{status};
    };
    return ( $seconds, read_file("$folder/memory") * 1024 / 1e6 );
}

sub time_load_data ( $rows, $path ) {
    return time_on_empty_store $rows, sub ( $store, $ ) { $store->sql( <<"END" ) };
LOAD DATA INFILE '$path' INTO TABLE shortlink_links FIELDS TERMINATED BY ',' IGNORE 1 LINES (code, url, title, \@created, imported_clicks)
SET namespace = 'default', owner = 'admin', state = 0, created_us = UNIX_TIMESTAMP(\@created) * 1000000, updated_at = UNIX_TIMESTAMP()
END
}

my $rows  = scaled(1_000_000);
my $tenth = int $rows / 10;
my ( $path, $short_path ) = map { write_export($_) } $rows, $tenth;
my $load = time_load_data( $rows, $path );

each_build sub ($) {
    my ( $short, $short_memory ) = time_import( $tenth, $short_path );
    my ( $long,  $long_memory )  = time_import( $rows,  $path );
    report "Import of $rows rows into MariaDB, over LOAD DATA",  '%.1f times (%.1f s and %.1f s)', $long / $load,  $long, $load;
    report "Import of $rows rows, over one of $tenth",           '%.1f times (%.1f s and %.1f s)', $long / $short, $long, $short;
    report "Peak memory of shortlinkctl, $rows and $tenth rows", '%.0f MB and %.0f MB',            $long_memory,   $short_memory;
};
