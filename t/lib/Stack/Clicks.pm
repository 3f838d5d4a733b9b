package Stack::Clicks;

# For tests of clicks and metrics. $node is a Stack::Nginx.

use v5.36;

use Carp     qw(croak);
use Exporter qw(import);
use Fcntl    qw(LOCK_EX);
use IO::Socket::INET;
use List::Util qw(min sum0);
use Stack      qw(wait_until);

our @EXPORT_OK = qw(metric spool_folder spool_files hold_uploads settle fold_uploads await_folds stats_at counts flood %AGENT);

our %AGENT = (
    chrome  => 'Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/120.0.0.0 Safari/537.36',
    iphone  => 'Mozilla/5.0 (iPhone; CPU iPhone OS 17_1 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/17.1 Mobile/15E148 Safari/604.1',
    crawler => 'Mozilla/5.0 (compatible; Googlebot/2.1; +http://www.google.com/bot.html)',
    chat    => 'Slackbot-LinkExpanding 1.0 (+https://api.slack.com/robots)',
);

# The sum of a metric's samples that have these labels. The name is without "shortlink_".
sub metric ( $node, $name, %labels ) {
    my @lines = grep {/^shortlink_\Q$name\E[ {]/} split /\n/, $node->get('/metrics')->{content};
    for my $label ( keys %labels ) {
        @lines = grep {/[{,]\Q$label="$labels{$label}"\E/} @lines;
    }
    croak "there is no such sample of shortlink_$name" if !@lines;
    return sum0 map {/(\S+)$/} @lines;
}

sub spool_folder ($node) { return $node->folder . '/shortlink_temp' }

sub spool_files ($node) {
    my @files = glob spool_folder($node) . '/*.clicks';
    return @files;
}

# Takes the spool's lock, for as long as the result lives.
sub hold_uploads ($node) {
    open my $folder, '<', spool_folder($node) or croak "cannot open the spool: $!";
    flock $folder, LOCK_EX or croak "cannot lock the spool: $!";
    return $folder;
}

# Waits until the node has spooled that many clicks since it started, and its spool is empty.
sub settle ( $node, $clicks, $seconds = 60 ) {
    return wait_until( "$clicks clicks to be stored", sub { metric( $node, 'clicks_spooled_total' ) >= $clicks && !spool_files($node) }, $seconds );
}

# Makes the node fold all uploads into the tables now, by erasing the statistics of a link that has none to lose.
sub fold_uploads ( $node, $code ) {
    my $reply = $node->api( DELETE => "links/$code/stats" );
    return $reply->{success} || croak "cannot fold the uploads: $reply->{content}";
}

# Waits until the nodes have done so by themselves.
sub await_folds ( $store, $seconds = 60 ) {
    return wait_until( 'the uploads to be folded', sub { sleep 1; !$store->sql('SELECT COUNT(*) FROM shortlink_uploads') }, $seconds );
}

# The stats at a path of the API, once they hold at least that many clicks of people and bots.
sub stats_at ( $node, $path, $clicks, %options ) {
    return wait_until(
        "$clicks clicks in $path",
        sub {
            my $stats = $node->api( GET => $path, undef, %options )->{json};
            return ( $stats->{clicks} // -1 ) + ( $stats->{bot_clicks} // 0 ) >= $clicks && $stats;
        }
    );
}

# A ranked list as a hash.
sub counts ($list) { return { map { $_->{value} => $_->{clicks} } @{$list} } }

# Sends $count requests in a pipeline, and returns how many got a 302. $request, a path or a function from a number
# to a path and header lines, may give any bytes.
sub flood ( $node, $count, $request ) {
    my $redirects = 0;
    for ( my $first = 1; $first <= $count; $first += 100 ) {    ## no critic (ProhibitCStyleForLoops)
        my $end    = min $first + 99, $count;
        my $socket = IO::Socket::INET->new( $node->address ) or croak "cannot connect: $!";
        for my $number ( $first .. $end ) {
            my ( $path, @headers ) = ref $request ? $request->($number) : $request;
            print {$socket} join "\r\n", "GET $path HTTP/1.1", 'Host: s.example', @headers, $number == $end ? 'Connection: close' : (), "\r\n";
        }
        $redirects += grep {m{^HTTP/1.1 302}} <$socket>;
    }
    return $redirects;
}

1;
