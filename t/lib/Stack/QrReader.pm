package Stack::QrReader;

# scan() gives the text of the QR code in a reply of a node, which may be a PNG or an SVG.

use v5.36;

use Exporter           qw(import);
use Stack::Environment qw(write_file);

our @EXPORT_OK = qw(scan);

sub scan ( $node, $reply ) {
    my $file = write_file( $node->folder . '/image', $reply->{content} );
    if ( $reply->{headers}{'content-type'} eq 'image/svg+xml' ) {
        $node->run_client( 'rsvg-convert', '--output', "$file.png", $file ) // return $node->{client_output};
        $file .= '.png';
    }
    return $node->run_client( qw(zbarimg --quiet --raw --nodbus --oneshot), $file ) =~ s/\n\z//r;
}

1;
