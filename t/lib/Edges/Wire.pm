package Edges::Wire;

# Speaks the edges' protocol by hand, as src/origin/wire/messages.cpp lays it out.

use v5.36;

use Edges    qw($EDGE_KEY);
use Exporter qw(import);

our @EXPORT_OK = qw(number text list message call raw_call poll_message admit_message read_poll_reply);

my $FIRST_LINE = "shortlink edge 1\n";

sub number (@values) {
    my $bytes = q{};
    for my $value (@values) {
        for ( ; $value >= 0x80; $value >>= 7 ) { $bytes .= chr( $value & 0x7f | 0x80 ) }    ## no critic (ProhibitCStyleForLoops)
        $bytes .= chr $value;
    }
    return $bytes;
}

sub text    (@values) { return join q{}, map { number( length $_ ) . $_ } @values }
sub list    (@items)  { return number( scalar @items ) . join q{}, @items }
sub message (@fields) { return join q{}, $FIRST_LINE, @fields }

sub call ( $centre, $name, $body, $key = $EDGE_KEY ) {
    return $centre->request( POST => "/edge/v1/$name", body => $body, headers => { authorization => "Bearer $key" } );
}

# The same as bytes, for a connection that is kept.
sub raw_call ( $name, $body ) {
    return "POST /edge/v1/$name HTTP/1.1\r\nHost: centre\r\nAuthorization: Bearer $EDGE_KEY\r\nContent-Length: " . length($body) . "\r\n\r\n$body";
}

# Options: id, a number; name; waits; and store_id, end and digest, as read_poll_reply gives them.
sub poll_message (%poll) {
    my ( $store_id, $end, $digest, $waits, $id ) = map { $_ // 0 } @poll{qw(store_id end digest waits id)};
    return message( number( 1, $store_id, $end, $end, 1, $waits, 0, 0 ), text( sprintf( '%016x', $id ), $poll{name} // "edge-$id", '2.0.0' ),
        number( $end, 60_000, 0, 0, 0, $digest ) );
}

# Options: kind, which is viewer, password or click; key; secret; viewer; viewer_key; clicks_allowed, for a link from the configuration.
sub admit_message (%asked) {
    my %kinds = ( viewer => 0, password => 1, click => 2 );
    return message( number( $kinds{ $asked{kind} } ), text( map { $_ // q{} } @asked{qw(key secret)}, '192.0.2.1', @asked{qw(viewer viewer_key)} ), 
        number( $asked{clicks_allowed} ? 1 : 0, $asked{clicks_allowed} // 0 ) );
}

sub take_number ($bytes) {
    my $digits = ${$bytes} =~ /\G([\x80-\xff]*.)/gcs ? $1 : die "the reply is cut short\n";
    my $value  = 0;
    $value = $value << 7 | $_ & 0x7f for reverse unpack 'C*', $digits;
    return $value;
}

sub take_text ($bytes) {
    my $size = take_number($bytes);
    pos ${$bytes} += $size;
    return substr ${$bytes}, pos( ${$bytes} ) - $size, $size;
}

# Returns keys, those that the log's entries name, and end, store_id, has_gap, was_restored and digest.
sub read_poll_reply ($bytes) {
    $bytes =~ /\A\Q$FIRST_LINE\E/gc or die "this is no reply: $bytes\n";
    my %reply = ( keys => [] );
    for ( 1 .. take_number( \$bytes ) ) {
        take_number( \$bytes );
        push @{ $reply{keys} }, map { ( take_number( \$bytes ), take_text( \$bytes ) )[1] } 1 .. take_number( \$bytes );
    }
    $reply{$_} = take_number( \$bytes ) for qw(end store_id has_gap was_restored);
    my ($last) = $bytes =~ /([\x80-\xff]*.)\z/s;
    return ( %reply, digest => take_number( \$last ) );
}

1;
