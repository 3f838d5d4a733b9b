# Listing among a million links: a member of 50 teams against a user who only has links of their own.
use v5.36;

use Bench           qw(bench_url median report scaled start_node);
use Carp            qw(croak);
use Stack           ();
use Stack::Accounts qw(add_user must);
use Time::HiRes     qw(time);

my $LINKS = scaled(1_000_000);

# Straight into the table and in the order of its key. A hundred teams and the user `owner` make links at random
# times, except that every fifth team stopped early.
sub fill ($store) {
    my $url  = bench_url(0) =~ s/\d+$//r;
    my $hash = 'seq * 2654435761 % 4294967296';
    my $team = "(($hash) * 48271 % 2147483647 % 101)";
    my ( $numbers, $code, $address, $name )
        = $store->name eq 'SQLite'
        ? ( "(SELECT value AS seq FROM generate_series(1, $LINKS))", "printf('%08x', $hash)", "'$url' || seq", "'team' || $team" )
        : ( "seq_1_to_$LINKS", "LOWER(LPAD(HEX($hash), 8, '0'))", "CONCAT('$url', seq)", "CONCAT('team', $team)" );
    return $store->sql( <<"END" );
INSERT INTO shortlink_links (namespace, code, state, url, owner, created_us, updated_at)
SELECT 'default', $code AS scattered, 0, $address, CASE WHEN $team = 0 OR ($team % 5 = 0 AND seq * 10 > $LINKS) THEN 'owner' ELSE $name END, seq, 0
FROM $numbers n ORDER BY scattered
END
}

sub time_page ( $node, $key, $query ) {
    my $start = time;
    my $page  = $node->api( GET => "links?limit=50&$query", undef, key => $key, raw => 1 );
    my $took  = time - $start;
    croak "$query gave no full page: $page->{content}" if 50 != ( () = $page->{content} =~ /"short_url"/g );
    return $took * 1000;
}

for my $kind (qw(SQLite MariaDB)) {
    my $store = "Stack::$kind"->start( $kind eq 'MariaDB' ? ( arguments => [qw(--innodb-buffer-pool-size=1G --innodb-log-file-size=512M)] ) : () );
    my $node  = start_node( store => $store );
    my @keys  = map { add_user( $node, $_ ) } qw(owner member);
    for my $team ( map {"team$_"} 1 .. 50 ) {
        must $node->api( POST => 'teams', { name => $team } );
        must $node->api( PUT => "teams/$team/members/member", { role => 'editor' } );
    }
    fill($store);
    for ( [ 'the first page', q{} ], [ 'a page in the middle', 'cursor=' . int( $LINKS / 2 ) . '-00' ], [ 'the oldest page', 'sort=oldest' ] ) {
        my ( $what, $query ) = @{$_};
        my @rounds = map { [ map { time_page( $node, $_, $query ) } @keys ] } 1 .. 101;
        my ( $owner, $member ) = map { my $who = $_; median( map { $_->[$who] } @rounds ) } 0, 1;
        report( "$LINKS links on $kind, a member of 50 teams: $what", "%.2f of an owner's time (%.1f ms, %.1f ms)", $member / $owner, $member, $owner );
    }
    $node->stop;
}
