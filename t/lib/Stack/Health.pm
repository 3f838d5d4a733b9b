package Stack::Health;

# For tests of a node's conditions. $node is a Stack::Nginx.

use v5.36;

use Exporter      qw(import);
use Stack         qw(eventually_is);
use Stack::Clicks qw(metric);
use Test::More    ();

our @EXPORT_OK = qw(condition_starts condition_ends);

sub state_of ( $node, $name, $part ) {
    my $health = $node->get('/health')->{json};
    my $listed = grep { $_ eq $name } @{ $health->{conditions} };
    return join q{ }, $health->{status}, $health->{$part}{status}, $listed, metric( $node, 'condition', name => $name );
}

# Both wait until the health check and the metrics agree on it.
sub condition_starts ( $node, $name, $part, $word, $title ) {
    local $Test::Builder::Level = $Test::Builder::Level + 1;    ## no critic (ProhibitPackageVars)
    return eventually_is sub { state_of( $node, $name, $part ) }, "degraded $word 1 1", $title;
}

sub condition_ends ( $node, $name, $part, $title ) {
    local $Test::Builder::Level = $Test::Builder::Level + 1;    ## no critic (ProhibitPackageVars)
    return eventually_is sub { state_of( $node, $name, $part ) }, 'ok ok 0 0', $title;
}

1;
