package Chaos::Checker;

# Judges the history of a chaos run. It knows nothing but that history, which is a hash of:
#
#   writes  {code, value, creates, node, start, end, outcome}; the value is a URL or "gone", and the outcome is
#           "done", "refused" or "unknown". An unknown write may take effect at any later time, or never.
#   visits  {code, value, stale, node, worker, start, end}; the value is a URL, "gone", "absent", "unavailable" for
#           a 503, or "unknown" where no answer came.
#   faults  {start, end}, and `store` if it hit the database, `frozen` or `restarted` with a node, `killed` with workers.
#   stored  code => value, and clicks, code => count, from the database after all has settled.

use v5.36;

use Exporter   qw(import);
use List::Util qw(any sum0);

our @EXPORT_OK = qw(violations $EDIT_GRACE);

# A node marks its answers stale once its last poll is 1.1 s old, so no other answer can be later than that.
our $EDIT_GRACE = 1.2;

# How long after a fault a node may still be waiting out its timeouts.
my $RECOVERY = 5;

# A killed worker loses its buffer, which it writes out every second.
my $CLICKS_AT_RISK = 2;

# Returns lines that start with the broken promise: lost, forked, false_404, late or clicks.
sub violations ($history) {
    my %writes;
    push @{ $writes{ $_->{code} } }, $_ for grep { $_->{outcome} ne 'refused' } @{ $history->{writes} };
    return (
        ( map { judge_link( $_, $writes{$_}, $history->{stored}{$_} ) } sort keys %writes ),
        ( map { judge_visit( $_, $writes{ $_->{code} } // [], $history->{faults} ) } @{ $history->{visits} } ),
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

sub judge_visit ( $visit, $writes, $faults ) {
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

    my $cut_off = $visit->{stale}
        && any { ( $_->{store} || ( $_->{frozen} // -1 ) == $visit->{node} ) && $_->{start} < $visit->{end} && $visit->{start} < $_->{end} + $RECOVERY } @{$faults};
    my $is_due = sub ($edit) {
        return $edit->{end} < $visit->{start} && !( $cut_off && restarted( $visit, $edit, $faults ) ) if $edit->{node} == $visit->{node};
        return !$cut_off && $edit->{end} + $EDIT_GRACE < $visit->{start};
    };
    return ( any { !any { $is_due->($_) } successors( $_, $writes ) } @sources ) ? () : "late: $what";
}

# A node that was restarted knows no more of its own edits than of any other's.
sub restarted ( $visit, $edit, $faults ) {
    return any { ( $_->{restarted} // -1 ) == $visit->{node} && $_->{end} > $edit->{start} && $_->{start} < $visit->{end} } @{$faults};
}

sub is_at_risk ( $visit, $faults ) {
    for my $kill ( grep { any { $_ == $visit->{worker} } @{ $_->{killed} // [] } } @{$faults} ) {
        my $frozen = sum0 map { $_->{end} - $_->{start} } grep { defined $_->{frozen} && $_->{end} > $visit->{start} && $_->{start} < $kill->{start} } @{$faults};
        return 1 if $kill->{start} - $visit->{end} - $frozen < $CLICKS_AT_RISK;
    }
    return 0;
}

sub judge_clicks ($history) {
    my ( %least, %most );
    for my $visit ( @{ $history->{visits} } ) {
        my $redirected = $visit->{value} =~ /^http/;
        ++$most{ $visit->{code} }  if $redirected || $visit->{value} eq 'unknown';
        ++$least{ $visit->{code} } if $redirected && !is_at_risk( $visit, $history->{faults} );
    }
    my @lines;
    for my $code ( grep { $history->{stored}{$_} ne 'gone' } sort keys %{ $history->{stored} } ) {
        my ( $counted, $least, $most ) = map { $_->{$code} // 0 } $history->{clicks}, \%least, \%most;
        push @lines, "clicks: $code has $counted, not $least to $most" if $counted < $least || $counted > $most;
    }
    return @lines;
}

1;
