# Runs the flows of t/browser/fleet/ over HTTPS, through a proxy that takes turns between two nodes on MariaDB.
use v5.36;
use lib 't/lib';

use Browser            qw(run_flows);
use Edges              qw(start_centre start_edge);
use Stack              qw(finish);
use Stack::Certificate qw(make_certificate);

my $tls   = make_certificate('IP:127.0.0.1');
my $proxy = Stack::Nginx->new( plain => 1, quiet => 1, workers => 1, listen => 'ssl' );
my $url   = 'https://' . $proxy->address . q{/};

# The cookie `provider` stands in for a provider of single sign-on.
my $directives = <<"END";
shortlink_base_url $url;
shortlink_domain shop ${url}shop/;
shortlink_user \$cookie_provider teams=\$cookie_groups;
location /shop/ { shortlink; shortlink_namespace shop; shortlink_base_url ${url}shop/; }
END

my $store = Stack::MariaDB->start( lean => 1 );
my @nodes = map { start_centre( store => $store->directive('timeout=20s'), workers => 1, server => $directives, http => "shortlink_node_name $_;" ) }
    qw(north south);
my $edge  = start_edge( to => \@nodes, workers => 1, name => 'tokyo' );

$proxy->{http}      = 'upstream nodes {' . join( q{}, map { 'server ' . $_->address . ' max_fails=0;' } @nodes ) . '}';
$proxy->{server}    = "ssl_certificate $tls->{cert}; ssl_certificate_key $tls->{key};";
$proxy->{locations} = 'location / { proxy_pass http://nodes; proxy_set_header X-Forwarded-Proto https; }';
$proxy->start;

local $ENV{NODE_EXTRA_CA_CERTS} = $tls->{ca};
run_flows(
    'fleet', $url,
    'stop the store'  => sub { $store->stop },
    'start the store' => sub { $store->start },
    'stop the edge'   => sub { $edge->stop },
    'start the edge'  => sub { $edge->start },
);

finish;
