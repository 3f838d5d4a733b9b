use v5.36;
use lib 't/lib';

use JSON::PP   qw(decode_json);
use List::Util qw(uniq);
use Packaging  qw(attempt);
use Packaging::Prometheus;
use Stack      qw(eventually finish read_file wait_until);
use Test::More;
use YAML::XS   qw(LoadFile);

my $store      = Stack::MariaDB->start( lean => 1, patient => 1 );
my $nginx      = Stack::Nginx->start( store => $store );
my $prometheus = Packaging::Prometheus->start( target => $nginx );

my ( $failed, $report ) = attempt(qw(promtool test rules conf/prometheus/alerts_test.yml));
is $failed, 0, 'the alerts fire when they should, and only then' or diag $report;
my @rules = map { @{ $_->{rules} } } @{ LoadFile('conf/prometheus/alerts.yml')->{groups} };
my @tried = map { $_->{alertname} } map { @{ $_->{alert_rule_test} } } @{ LoadFile('conf/prometheus/alerts_test.yml')->{tests} };
is_deeply [ sort @tried ], [ sort map { $_->{alert} } @rules ], 'every alert has a test';

my $code = $nginx->create->{code};
$nginx->get("/$code") for 1, 2;
$store->stop;
$nginx->get('/uncached');
$nginx->api( POST => 'links', { url => 'https://example.com/' } );
wait_until( 'two scrapes', sub { $prometheus->count('count_over_time(shortlink_api_requests_total{status="503"}[1m]) >= 2') } );

for my $selector ( uniq map { $_->{expr} =~ /(\b(?:shortlink_\w+|up)\b(?:\{.*?\})?)/g } @rules ) {
    ok $prometheus->count("last_over_time($selector\[1m])"), "a node has the alerts' $selector";
}

for my $panel ( @{ decode_json( read_file('conf/grafana.json') )->{panels} } ) {
    for my $target ( @{ $panel->{targets} } ) {
        my $query = $target->{expr} =~ s/\$instance/.*/gr =~ s/\$__rate_interval/1m/gr;
        eventually sub { $prometheus->count($query) }, "query $target->{refId} of the graph '$panel->{title}' has data";
    }
}

finish;
