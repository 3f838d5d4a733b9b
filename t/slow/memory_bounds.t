# What callers send or ask for at once leaves the memory of a worker, and of shortlinkctl, bounded.
use v5.36;
use lib 't/lib';

use Fleet           qw(started_node);
use Greed           qw(give_links peak_megabytes search_and_export);
use Stack           qw(build_folder finish in_parallel read_file tally);
use Stack::Accounts qw(add_user);
use Test::More;

my $store = Stack::SQLite->start;
my $node  = started_node( store => $store, workers => 1, http => 'client_max_body_size 16m;' );
my $key   = add_user( $node, 'greedy' );

# A client that is refused early may see its connection end before the reply.
my $body = '{"url":"https://example.com/","title":"' . 'x' x 15_000_000 . '"}';
sub post_large (%options) { return tally( in_parallel 60, sub ($) { $node->api( POST => 'links', $body, timeout => 120, %options )->{status} } ) }

is_deeply [ grep { !/401|599/ } keys %{ post_large( key => undef ) } ], [], '60 bodies of 15 MB without a key are refused';
cmp_ok peak_megabytes($node), '<', 150, 'and leave the worker under 150 MB';
is_deeply [ grep { !/400|503/ } keys %{ post_large( key => $key ) } ], [], 'with a key, they are read in turn';
cmp_ok peak_megabytes($node), '<', 350, 'within 350 MB';

$node->reload;
give_links( $store, 'greedy', 1, 99_000 );
my $statuses = tally( search_and_export( $node, $key )->() );
ok $statuses->{200} && !grep( { !/200|503/ } keys %{$statuses} ), '60 searches and 12 exports of 99,000 links are served in turn';
cmp_ok peak_megabytes($node), '<', 350, 'within 350 MB';

$node->reload;
give_links( $store, 'greedy', 99_001, 200_000 );
is $node->api( GET => 'export', undef, key => $key )->{status}, 413, 'an export of 200,000 links is refused';
cmp_ok peak_megabytes($node), '<', 60, 'before any of it is made';

local @ENV{qw(SHORTLINK_API SHORTLINK_KEY)} = ( $node->url('/api/'), $key );
my $list = $node->folder . '/list.json';
is system( 'sh', '-c', 'ulimit -d 60000 && exec "$@" >"$0"', $list, build_folder() . '/shortlinkctl', qw(list --all --json) ), 0,
    'shortlinkctl lists them within 60 MB';
is scalar( () = read_file($list) =~ /"short_url"/g ), 200_000, 'all of them';

finish;
