package Chaos::Checker;

# Judges the history of a chaos run. It knows nothing but that history, which is a hash of:
#
#   writes  {code, value, creates, node, start, end, outcome}; the value is a URL or "gone", and the outcome is
#           "done", "refused" or "unknown". An unknown write may take effect at any later time, or never.
#   visits  {code, value, stale, node, worker, start, end}; the value is a URL, "gone", "absent", "unavailable" for
#           a 503, or "unknown" where no answer came.
#   syncs   {start, end} of each v1/sync that said true.
#   edges   the numbers of the nodes that are edges.
#   faults  {start, end}, and `restarted` with a node.
#   stored  code => value, and clicks, code => count, from the database after all has settled.

use v5.36;

use Exporter   qw(import);
use List::Util qw(any max);

our @EXPORT_OK = qw(violations $EDIT_GRACE);

# A node marks its answers stale once its last poll is 1.1 s old, so no other answer can be later than that.
our $EDIT_GRACE = 1.2;

# An edge does so after 12 s.
my $EDGE_GRACE = 12.1;

# Returns lines that start with the broken promise: lost, forked, false_404, unsynced, late or clicks.
sub violations ($history) {
    my %writes;
    push @{ $writes{ $_->{code} } }, $_ for grep { $_->{outcome} ne 'refused' } @{ $history->{writes} };
    return (
        ( map { judge_link( $_, $writes{$_}, $history->{stored}{$_} ) } sort keys %writes ),
        ( map { judge_visit( $_, $writes{ $_->{code} } // [], $history ) } @{ $history->{visits} } ),
        judge_clicks($history),
    );
}

sub done (@writes) { return grep { $_->{outcome} eq 'done' } @writes }

# The acknowledged writes that surely came after this one.
sub successors ( $write, $writes ) {
    return $write->{outcome} eq 'done' ? grep { $_->{start} > $write->{end} } done( @{$writes} ) : ();
}

sub judge_link ( $code, $writes, $stored ) {
    return "forked: $code was given out twice" if 1 < grep { $_->{creates} } done( @{$writes} );
    return done( @{$writes} ) ? "lost: $code is not in the database" : () if !defined $stored;
    return if any { $_->{value} eq $stored && !successors( $_, $writes ) } @{$writes};
    return "lost: $code ends as $stored";
}

sub judge_visit ( $visit, $writes, $history ) {
    my ( $code, $value ) = @{$visit}{qw(code value)};
    my $what = "$code gave $value on node $visit->{node} at $visit->{start}";
    return if $value eq 'unknown' || $value eq 'unavailable';
    if ( $value eq 'absent' ) {
        return ( any { $_->{end} < $visit->{start} } done( @{$writes} ) ) ? "false_404: $what" : ();
    }

    # Of several creates, an acknowledged one rules the others out.
    my $has_winner = any { $_->{creates} } done( @{$writes} );
    my @sources    = grep { $_->{value} eq $value && $_->{start} < $visit->{end} && !( $has_winner && $_->{creates} && !done($_) ) } @{$writes};
    return "forked: $what" if !@sources;

    my $all_outdated = sub ($counts) { !any { !any { $counts->($_) } successors( $_, $writes ) } @sources };
    my $synced_up_to = max 0, map { $_->{start} } grep { $_->{end} < $visit->{start} } @{ $history->{syncs} };
    return "unsynced: $what" if $all_outdated->( sub ($edit) { $edit->{end} < $synced_up_to } );
    return $all_outdated->( sub ($edit) { is_due( $edit, $visit, $history ) } ) ? "late: $what" : ();
}

# Whether the visit must show the edit. An answer may be marked stale at any time, since a busy machine is a fault too.
sub is_due ( $edit, $visit, $history ) {
    if ( $edit->{node} == $visit->{node} ) {
        return $edit->{end} < $visit->{start} && !( $visit->{stale} && restarted( $visit, $edit, $history->{faults} ) );
    }
    my $is_edge = any { $_ == $visit->{node} } @{ $history->{edges} };
    return !$visit->{stale} && $edit->{end} + ( $is_edge ? $EDGE_GRACE : $EDIT_GRACE ) < $visit->{start};
}

# A node that was restarted knows no more of its own edits than of any other's.
sub restarted ( $visit, $edit, $faults ) {
    return any { ( $_->{restarted} // -1 ) == $visit->{node} && $_->{end} > $edit->{start} && $_->{start} < $visit->{end} } @{$faults};
}

sub judge_clicks ($history) {
    my ( %least, %most );
    for my $visit ( @{ $history->{visits} } ) {
        my $redirected = $visit->{value} =~ /^http/;
        ++$most{ $visit->{code} }  if $redirected || $visit->{value} eq 'unknown';
        ++$least{ $visit->{code} } if $redirected;
    }
    my @lines;
    for my $code ( grep { $history->{stored}{$_} ne 'gone' } sort keys %{ $history->{stored} } ) {
        my ( $counted, $least, $most ) = map { $_->{$code} // 0 } $history->{clicks}, \%least, \%most;
        push @lines, "clicks: $code has $counted, not $least to $most" if $counted < $least || $counted > $most;
    }
    return @lines;
}

1;
