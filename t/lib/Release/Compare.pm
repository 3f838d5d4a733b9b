package Release::Compare;

# Compares a release's replies with a later build's. A later build may add fields, but may not lose or change one.

use v5.36;

use Exporter qw(import);
use JSON::PP;
use Test::More ();

our @EXPORT_OK = qw(differences is_kept);

my $JSON = JSON::PP->new->canonical->allow_nonref->ascii;

# Returns a line for each value that is lost or changed.
sub differences ( $old, $new, $path = q{} ) {
    if ( ref $old eq 'HASH' && ref $new eq 'HASH' ) {
        return map { exists $new->{$_} ? differences( $old->{$_}, $new->{$_}, "$path/$_" ) : "$path/$_ is lost" } sort keys %{$old};
    }
    if ( ref $old eq 'ARRAY' && ref $new eq 'ARRAY' && @{$old} == @{$new} ) {
        return map { differences( $old->[$_], $new->[$_], "$path/$_" ) } keys @{$old};
    }
    my ( $was, $is ) = map { $JSON->encode($_) } $old, $new;
    return $was eq $is ? () : "$path was $was and is $is";
}

sub is_kept ( $old, $new, $title ) {
    local $Test::Builder::Level = $Test::Builder::Level + 1;    ## no critic (ProhibitPackageVars)
    return Test::More::is( join( "\n", differences( $old, $new ) ), q{}, $title );
}

1;
