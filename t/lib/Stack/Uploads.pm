package Stack::Uploads;

# Puts clicks of any time into a store, as the row that an upload would write. The store must get no others meanwhile.

use v5.36;

use Exporter qw(import);

our @EXPORT_OK = qw(upload_clicks);

my %DIMENSION = ( channel => 6, campaign => 8 );

sub varint ($number) { return $number < 128 ? chr $number : chr( $number % 128 + 128 ) . varint( $number >> 7 ) }
sub sized  ($text)   { return varint( length $text ) . $text }

# A link or a trait that is written out, and shares no start with the one before.
sub spelled ($text) { return "\0\0" . sized($text) }

sub trait (%click) {
    my ( $campaign, $channel ) = map { $_ // q{} } @click{qw(campaign channel)};
    my %values = ( channel => $channel, campaign => length $campaign ? "$campaign\n$channel" : q{} );
    my $labels = join q{}, map { sized($_) } 'admin', $campaign, $channel, q{};
    return join q{}, "\0", sized($labels), map { varint( $DIMENSION{$_} ) . sized( $values{$_} ) } sort keys %values;
}

# Each click is a hash of code and time, and perhaps campaign and channel. All are the admin's, by one visitor.
sub upload_clicks ( $store, @clicks ) {
    my ( $packed, $time ) = ( varint(1), 0 );
    for my $click ( sort { $a->{time} <=> $b->{time} } @clicks ) {
        $packed .= join q{}, ( map { spelled($_) } "default/$click->{code}", trait(), trait( %{$click} ) ), varint( $click->{time} - $time ), pack 'V', 1;
        $time = $click->{time};
    }
    my ( $size, $hex ) = ( length $packed, unpack 'H*', $packed );
    my $file = $store->folder . '/upload.sql';
    my $sql  = 'BEGIN; UPDATE shortlink_upload_head SET position = position + 1, bytes = bytes + ' . $size
        . "; INSERT INTO shortlink_uploads SELECT position, bytes, position - 1, x'$hex' FROM shortlink_upload_head; COMMIT";

    # SQLite's client takes statements as an argument, whose length is limited.
    return $store->sql( $store->name eq 'SQLite' ? '.read ' . Stack::Environment::write_file( $file, "$sql;" ) : $sql );
}

1;
