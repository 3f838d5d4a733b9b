# Workbooks that another library writes, and that a third one reads back.
use v5.36;
use lib 't/lib';
use utf8;

use Encode ();
use Excel::Writer::XLSX;
use IO::Compress::Zip     ();
use IO::Uncompress::Unzip ();
use Spreadsheet::ParseXLSX;
use Stack      qw(eventually_is finish is_problem read_file scratch_folder);
use Stack::Ctl qw(ctl ctl_json file_of);
use Stack::Clicks qw(%AGENT);
use Test::More;

my $node   = Stack::Nginx->start( store => Stack::SQLite->start );
my $folder = scratch_folder();
my $offer  = 'https://example.com/offer';

sub workbook ( $name, $fill ) {
    my $book = Excel::Writer::XLSX->new("$folder/$name.xlsx");
    $fill->($book);
    $book->close;
    return "$folder/$name.xlsx";
}

# As a spreadsheet shows them.
sub rows_of ( $path, $sheet_name ) {
    my $sheet = Spreadsheet::ParseXLSX->new->parse($path)->worksheet($sheet_name);
    return map {
        my $row = $_;
        [ map { $_ ? $_->value : q{} } map { scalar $sheet->get_cell( $row, $_ ) } 0 .. ( $sheet->col_range )[1] ]
    } 0 .. ( $sheet->row_range )[1];
}

sub parts_of ($path) {
    my ( $zip, %parts ) = IO::Uncompress::Unzip->new($path);
    local $/ = undef;
    do { $parts{ $zip->getHeaderInfo->{Name} } = <$zip> } while $zip->nextStream > 0;
    return \%parts;
}

my $recipients = workbook recipients => sub ($book) {
    $book->add_worksheet('Notes')->write( 0, 0, 'Leave me alone' );
    my $sheet = $book->add_worksheet('名单');
    $sheet->write( 0, 0, 'Spring campaign' );
    $sheet->write_row( 2, 0, [qw(phone name coupon joined twice url)] );
    $sheet->write_row( 3, 0, [ 13_800_138_000, '读者 <&>' ] );
    $sheet->write_number( 3, 2, 7, $book->add_format( num_format => '000' ) );
    $sheet->write_date_time( 3, 3, '2024-03-05T', $book->add_format( num_format => 'yyyy-mm-dd' ) );
    $sheet->write_formula( 3, 4, '=C4*2', undef, 14 );
    $sheet->write_string( 3, 5, $offer );
    $sheet->write_blank( 3, $_, $book->add_format( bg_color => 'yellow' ) ) for 6, 12;
    $sheet->write_string( 5, $_->[0], $_->[1] ) for [ 0, '007' ], [ 5, '=not a url' ];
};

like ctl( $node, shorten => $recipients, -o => "$folder/sent.xlsx" )->{err}, qr/only the sheet "Notes" is read; --sheet NAME/, 'a refusal names the sheets';
my @flags = ( '--sheet', Encode::encode_utf8('名单'), qw(--id-column phone --url), '{url}?c={coupon}&d={joined}&t={twice}' );
is ctl( $node, shorten => $recipients, -o => "$folder/sent.xlsx", @flags )->{status}, 1, 'a workbook goes through shorten';
my @sent = rows_of( "$folder/sent.xlsx", '名单' );
my ($link) = $node->api( GET => 'links?external_id=13800138000' )->{json}{links}->@*;
is $link->{url}, "$offer?c=007&d=2024-03-05&t=14", 'numbers, dates and formulas are read as they show';
is_deeply [ map { [ $_->@[ 0 .. 5 ] ] } @sent ], [ map { [ $_->@[ 0 .. 5 ] ] } rows_of( $recipients, '名单' ) ], 'every cell comes back as it was';
is_deeply [ map { $_->@[ 6, 7 ] } @sent[ 2, 3, 5 ] ], [ 'short_url', 'error', $link->{short_url}, q{}, q{}, '"coupon" is empty' ], 'with the results beside them';

my ( $before, $after ) = map { parts_of($_) } $recipients, "$folder/sent.xlsx";
my ( undef, $xml ) = map { delete $_->{'xl/worksheets/sheet2.xml'} } $before, $after;
is_deeply $after, $before, 'the other sheets and the styles keep their bytes';
is_deeply [ $xml =~ m{<f>(.*?)</f>}g, $xml =~ /<dimension ref="(.*?)"/ ], [ 'C4*2', 'A1:H6' ], 'the formula stays, none is added, and the size is true';

$node->get( "/$link->{code}", 'user-agent' => $AGENT{iphone} );
my $clicks = sub {
    my $reply = $node->api( POST => 'sheets/clicks?sheet=%E5%90%8D%E5%8D%95', read_file("$folder/sent.xlsx") );
    join q{ }, map { $_->[8] } ( rows_of( file_of( $reply->{content} ), '名单' ) )[ 2, 3 ];
};
eventually_is $clicks, 'clicks 1', 'the API adds clicks to a workbook';
is ctl( $node, shorten => $recipients, -o => "$folder/sent.csv", @flags )->{status}, 2, 'a workbook is not saved under the name of a CSV file';

my $links = workbook links => sub ($book) {
    $book->set_1904;
    my $sheet = $book->add_worksheet;
    $sheet->write_row( 1, 0, [ 'Short code', 'Long URL', 'Title', 'Created', 'Clicks' ] );
    $sheet->write_row( 2, 0, [ 2024, "$offer?a=1,2", "Two\nlines", undef, 1234 ] );
    $sheet->write_date_time( 2, 3, '2024-03-05T10:00:00', $book->add_format( num_format => 'd/m/yy h:mm' ) );
    $sheet->write_row( 4, 0, [ 'bad', 'not a url' ] );
};
my ( $problem, $report ) = ctl_json( $node, import => $links );
is_deeply [ $report->{created}, $problem->{line} ], [ 1, 5 ], 'import reads a workbook, and names a bad row by its number';
is_deeply [ $node->api( GET => 'links/2024' )->{json}->@{qw(url title created_at clicks)} ], [ "$offer?a=1,2", "Two\nlines", '2024-03-05T10:00:00Z', 1234 ],
    'with its dates and numbers';
is_deeply [ $node->api( POST => 'import', read_file($links) )->{json}->@{qw(format unchanged)} ], [ 'xlsx', 1 ], 'and so does the API';

sub zipped (%parts) {
    my ( $bytes, $zip );
    for my $name ( sort keys %parts ) {
        $zip ? $zip->newStream( Name => $name ) : ( $zip = IO::Compress::Zip->new( \$bytes, Name => $name ) );
        $zip->print( $parts{$name} );
    }
    $zip->close;
    return $bytes;
}

my %parts   = parts_of($links)->%*;
my $sheet   = 'xl/worksheets/sheet1.xml';
my %damaged = (
    'unpacks to \d+ bytes; the limit' => zipped( %parts, filler => ' ' x 100_000_000 ),
    'DOCTYPE'                         => zipped( %parts, $sheet => '<!DOCTYPE a [<!ENTITY b "c">]><a/>' ),
    'sheet1.xml" is damaged'          => zipped( %parts, $sheet => substr $parts{$sheet}, 0, -40 ),
    'cut short'                       => substr( read_file($links), 0, 2000 ),
    'no .xlsx workbook'               => zipped( 'links.csv' => "url\n$offer\n" ),
);
for my $cause ( sort keys %damaged ) {
    my $status = $cause =~ /limit/ ? [ 413, 'too_large' ] : [ 400, 'invalid_request' ];
    is_problem $node->api( POST => $_, $damaged{$cause} ), @$status, qr/$cause/, "$_ refuses a file with the cause: $cause" for qw(import sheets/shorten);
}

finish;
