# What else an nginx can do to redirect, by the same methods: a static map, and Lua with a shared dict or Redis.
use v5.36;

use Bench qw(alternate bench_url codes_file median_cpu_ratios report report_each scaled start_bare start_node throughput_ratios wrk zipf_file);
use Stack qw(scratch_folder write_file);

my @codes = map { sprintf 'c%06d', $_ } 1 .. scaled(100_000);
my ( $in_turn, $zipf ) = ( codes_file(@codes), zipf_file( \@codes ) );
my $pairs = write_file( scratch_folder() . '/pairs', join q{}, map { "/$codes[$_] " . bench_url($_) . ";\n" } keys @codes );
my $lua   = join q{ }, map {"load_module /usr/lib/nginx/modules/$_.so;"} qw(ndk_http_module ngx_http_lua_module);
my $bare  = start_bare();

my $map = start_node(
    plain     => 1,
    http      => "map_hash_max_size 1048576; map_hash_bucket_size 256; map \$uri \$target { include $pairs; }",
    locations => 'location / { return 302 $target; }',
);
my $dict = start_node( plain => 1, main => $lua, http => <<"HTTP", locations => <<'LOCATIONS' );
lua_shared_dict links 64m;
lua_shared_dict clicks 32m;
init_by_lua_block { for line in io.lines("$pairs") do ngx.shared.links:set(line:match("(%S+) (%S+);")) end }
HTTP
location / {
    content_by_lua_block {
        local uri = ngx.var.uri
        ngx.shared.clicks:incr(uri, 1, 0)
        return ngx.redirect(ngx.shared.links:get(uri))
    }
}
LOCATIONS

alternate( $in_turn, scaled(3), $map, $dict );
my @ratios = median_cpu_ratios( $zipf, scaled(5), [ $bare, $map, $dict ] );
report( 'Baseline: static map, no counting',              '%.3f (CPU)', $ratios[0] );
report( 'Baseline: Lua with a shared dict and a counter', '%.3f (CPU)', $ratios[1] );

my $redis = Stack::Redis->start;
$redis->run_client( 'sh', '-c', q{sed 's/^/SET /; s/;$//' "$0" | redis-cli -p "$1" --pipe}, $pairs, $redis->port ) // die "cannot fill Redis\n";
my $remote = start_node( plain => 1, main => $lua, locations => <<"END" );
location / {
    content_by_lua_block {
        local redis = require("nginx.redis"):new()
        assert(redis:connect("127.0.0.1", @{[ $redis->port ]}))
        local url = assert(redis:get(ngx.var.uri))
        redis:set_keepalive(60000, 64)
        return ngx.redirect(url)
    }
}
END
report_each( 'Baseline: Lua with Redis', '%.2f (throughput), %.0f a second',
    throughput_ratios( sub { wrk( $bare, scaled(2), 'visit.lua', $in_turn ) }, sub { wrk( $remote, scaled(2), 'visit.lua', $in_turn ) } ) );
