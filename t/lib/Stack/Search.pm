package Stack::Search;

# For tests of searches and their index.

use v5.36;

use Encode   qw(encode);
use Exporter qw(import);

our @EXPORT_OK = qw(escaped search add_old_links index_path index_sql);

sub escaped ($text) { return encode( 'UTF-8', $text ) =~ s/([^a-z0-9])/sprintf '%%%02X', ord $1/gier }

# Follows the cursors. Returns the codes, and in list context also how many calls it took.
sub search ( $node, $text, $more = 'limit=50', %options ) {
    my ( $cursor, $calls, @codes ) = ( q{}, 0 );
    while ( defined $cursor ) {
        my $reply = $node->api( GET => 'links?q=' . escaped($text) . "&$more&cursor=$cursor", undef, %options );
        return "$reply->{status} $reply->{content}" if !$reply->{success};
        push @codes, map { $_->{code} } @{ $reply->{json}{links} };
        $cursor = $reply->{json}{next_cursor};
        ++$calls;
    }
    return wantarray ? ( "@codes", $calls ) : "@codes";
}

# Up to 100,000 links that the change log does not know, from n00000 on. Each hundred share their time. Link N has the
# title `Offer N`, and belongs to ann if N ends in 777, and otherwise to admin.
sub add_old_links ( $store, $count, $padding = 0 ) {
    my $is_sqlite = $store->name eq 'SQLite';
    my $join      = sub (@parts) { $is_sqlite ? join ' || ', @parts : 'CONCAT(' . join( q{, }, @parts ) . ')' };
    my $digit     = 'SELECT ' . join ' UNION ALL SELECT ', map {"$_ AS d"} 0 .. 9;
    my $numbers   = 'SELECT ' . join( ' + ', map { "t$_.d * " . 10**$_ } 0 .. 4 ) . ' AS n FROM ' . join q{, }, map {"($digit) t$_"} 0 .. 4;
    my $digits    = 'SUBSTR(100000 + n, 2)';
    return $store->sql( 'INSERT INTO shortlink_links (namespace, code, state, url, title, owner, created_us, updated_at) '
            . "SELECT 'default', ${\ $join->( q{'n'}, $digits ) }, 0, 'https://old.example/${\ ( 'x' x $padding ) }', "
            . "${\ $join->( q{'Offer '}, $digits ) }, CASE WHEN n % 1000 = 777 THEN 'ann' ELSE 'admin' END, "
            . "1 + n - n % 100, 1 FROM ($numbers) numbers WHERE n < $count" );
}

sub index_path ($node) { return ( glob $node->folder . '/shortlink_temp/search-*.index' )[0] }

# Empty while there is no index.
sub index_sql ( $node, $statement ) {
    my $path = index_path($node) // return q{};
    return ( $node->run_client( 'sqlite3', '-cmd', '.timeout 10000', "file:$path?mode=rw", $statement ) // q{} ) =~ s/\n\z//r;
}

1;
