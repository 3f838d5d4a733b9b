# The work that recurs is done once for a node, and not once for each worker.
use v5.36;
use lib 't/lib';

use Edges           qw(start_centre);
use Stack           qw(finish tally wait_until);
use Stack::Accounts qw(add_key add_user must);
use Stack::Copy     qw(await_copy);
use Test::More;

# With these ages, every purge comes round several times while the small node makes that many polls.
my $SETTINGS = 'shortlink_copy on; shortlink_bloom links=1000; shortlink_purge expired=4s click_log=4s history=4s idle=1d;';
my $POLLS    = 120;
my $POLL     = 'FROM shortlink_changes';

my $store = Stack::MariaDB->start( lean => 1 );

# Each node has a database and a user of its own. They run side by side, so that a busy machine slows both alike.
sub idle_node ( $name, $workers ) {
    $store->sql("CREATE DATABASE $name; CREATE USER $name IDENTIFIED BY 'secret'; GRANT ALL ON $name.* TO $name");
    my $node = start_centre( store => $store->directive =~ s/=shortlink/=$name/gr, workers => $workers, http => $SETTINGS );
    add_user( $node, 'ann' );
    must $node->api( POST => 'links', { url => 'https://example.com/' }, key => add_key( $node, 'ann', quota => { redirects => 10 } )->{key} );
    must $node->api( POST => 'webhooks', { url => 'https://hooks.invalid/', events => ['link.deleted'] } );
    await_copy( $node, 'ok', 1 );
    return $node;
}

# How often the user has made each statement, whatever its values.
sub statements_of ($user) {
    my $rows = $store->sql("SELECT argument FROM mysql.general_log WHERE user_host LIKE '$user%' AND command_type = 'Query'");
    return tally( map {s/\d+|'[^']*'/?/gr} split /\n/, $rows );
}

sub has_polled ( $user, $times ) {
    my $counts = statements_of($user);
    return grep { /$POLL/ && $counts->{$_} >= $times } keys %{$counts};
}

# A worker that takes the lead polls on a connection of its own.
sub leaders_of ($user) {
    return $store->sql("SELECT COUNT(DISTINCT thread_id) FROM mysql.general_log WHERE user_host LIKE '$user%' AND argument LIKE '%$POLL%'");
}

# The statements that the large node makes more often. The margin is for timers that fall just inside the time, and on a
# busy machine, where the lead changes hands, each leader has such timers.
sub excess () {
    $store->sql(q{TRUNCATE mysql.general_log; SET GLOBAL log_output = 'TABLE', GLOBAL general_log = 1});
    wait_until( 'the polls', sub { sleep 2; has_polled( small => $POLLS ) && has_polled( large => $POLLS / 2 ) }, 600 );
    $store->sql('SET GLOBAL general_log = 0');
    my ( $small, $large ) = map { statements_of($_) } qw(small large);
    note sprintf '%3d and %3d times: %.100s', $small->{$_} // 0, $large->{$_}, $_ for sort keys %{$large};
    my $margin = 2 * leaders_of('large');
    return grep { $large->{$_} > 1.1 * ( $small->{$_} // 0 ) + $margin } sort keys %{$large};
}

my @nodes = ( idle_node( small => 1 ), idle_node( large => 16 ) );

# The start, or a stall of the small node, may still tip the counts. A statement that each worker makes is in excess
# every time.
my @always = excess();
for ( 1 .. 10 ) {
    last if !@always;
    my $again = tally( excess() );
    @always = grep { $again->{$_} } @always;
}
is_deeply \@always, [], 'an idle node with 16 workers makes no more statements than one with 1';

finish;
