use v5.36;
use lib 't/lib';

use Edges              qw(key_file);
use Fleet              qw(await_log);
use Stack              qw(eventually eventually_is eventually_like finish project_root read_file);
use Stack::Certificate qw(make_certificate);
use Stack::Ctl         qw(ctl);
use Stack::Example;
use Test::More;

sub start_example ( $name, %changes ) {
    return Stack::Example->start( text => read_file( project_root() . "/conf/$name.conf" ), changes => \%changes );
}

subtest 'minimal.conf' => sub {
    my $nginx = start_example('minimal');
    my $code  = $nginx->create( url => 'https://example.com/minimal' )->{code};
    is $nginx->get("/$code")->{location}, 'https://example.com/minimal', 'a link is made and followed';
};

my $tls   = make_certificate('IP:127.0.0.1');
my $store = Stack::MariaDB->start( lean => 1 );
my $redis = Stack::Redis->start;

# A busy machine is no outage, and a Redis that is skipped would never get the link.
my %servers = ( '127.0.0.1:3306' => $store->address . ' timeout=20s', '127.0.0.1:6379' => $redis->address . ' timeout=20s' );
my $central = start_example( 'three-tier', %servers );
my $link    = $central->create( url => 'https://example.com/tiers' );
my $code    = $link->{code};

subtest 'three-tier.conf' => sub {
    is $link->{short_url},                  "https://s.example/$code",   'short URLs start with the base URL';
    is $central->get("/$code")->{location}, 'https://example.com/tiers', 'a link is followed';
    eventually sub { $redis->has_link($code) }, 'and kept in Redis';
    eventually_like sub { read_file( $central->folder . '/shortlink.log' ) }, qr/ 302 $code store ok$/m,
        'the access log names the code and the tier';
    is_deeply [ map { $central->request( GET => '/metrics', from => $_ )->{status} } '127.0.0.1', '127.0.0.2' ], [ 200, 403 ],
        'the metrics are for the node itself';
};

subtest q{the README's configuration with a store} => sub {
    my ( undef, $text ) = read_file( project_root() . '/README.md' ) =~ /^```nginx\n(.*?)^```/msg or return fail 'the README has one';
    my $nginx  = Stack::Example->start( text => $text, changes => \%servers );
    my $made   = $nginx->request( POST => '/data/shorten', body => 'url=https://example.com/readme',
        headers => { authorization => "Bearer $Stack::Client::ADMIN_KEY" } )->{json};
    is $made->{url},                                              "https://s.example/$made->{code}", 'a link is made under the base URL';
    is $nginx->get("/$made->{code}")->{location},                 'https://example.com/readme',      'and followed';
    is $nginx->api( GET => "links/$made->{code}" )->{json}{url}, 'https://example.com/readme',      'the API has it';
    like $nginx->get('/admin/')->{content}, qr/<!doctype html>/i, 'the dashboard is served';
    eventually_is sub { $nginx->get('/health')->{json}{redis}{status} }, 'ok', 'the health check finds Redis';
    is_deeply [ map { $nginx->request( GET => '/metrics', from => $_ )->{status} } '127.0.0.1', '127.0.0.2' ], [ 200, 403 ],
        'the metrics are for the node itself';
};

subtest 'centre.conf, and the two edges of the manual' => sub {
    my ( $door, @keys ) = ( Stack::Server->new, key_file('tokyo-key'), key_file('lima-key') );
    my $centre = Stack::Example->new( text => read_file( project_root() . '/conf/centre.conf' ) );
    $centre->{changes} = {
        'listen 443 ssl;'           => 'listen ' . $door->address . ' ssl; listen ' . $centre->address . q{;},
        '/etc/shortlink/centre.pem' => $tls->{cert},
        '/etc/shortlink/centre.key' => $tls->{key},
        '/etc/shortlink/edge.keys'  => key_file(qw(tokyo-key lima-key)),
    };
    $centre->start;
    my ($least) = read_file( project_root() . '/docs/edges.md' ) =~ /^```nginx\n(http .*?)^```/ms;
    my @edges = map {
        Stack::Example->start( text => $_,
            changes => { 'centre.example' => $door->address, '/etc/shortlink/edge.key' => shift(@keys) . " ssl_ca=$tls->{ca} timeout=20s" } )
    } read_file( project_root() . '/conf/edge.conf' ), "load_module modules/ngx_http_shortlink_module.so; events {} $least";
    await_log( $_, qr/the copy is complete/ ) for @edges;
    my $statuses = sub { join q{ }, map { $_->get('/spring')->{status} } @edges };

    is ctl( $centre, qw(create https://example.com/sale --code spring) )->{out}, "https://s.example/spring\n", q{a link is made under the edges' name};
    is $statuses->(),                                       '302 302', 'both follow it';
    is scalar( () = ctl( $centre, 'nodes' )->{out} =~ / edge /g ), 2,  'both are listed';
    is ctl( $centre, qw(delete spring --sync) )->{status}, 0,         'a takedown is confirmed';
    $centre->stop;
    is $statuses->(), '410 410', 'and outlasts the centre';
};

$central->stop;
finish;
