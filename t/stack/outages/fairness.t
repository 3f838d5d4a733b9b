# One caller's large bodies and long calls hold up nobody else. t/bench/fairness.pl has the times.
use v5.36;
use lib 't/lib';

use Fleet           qw(started_node);
use Greed           qw(give_links);
use Stack           qw(finish is_problem tally wait_until);
use Stack::Accounts qw(add_user link_of must);
use Stack::Pending  qw(answer_to has_answer send_bytes);
use Stack::Proxy;
use Test::More;

my $store = Stack::MariaDB->start( lean => 1 );
my $proxy = Stack::Proxy->start( to => $store );
my $node  = started_node( store => $proxy->directive('timeout=60s'), workers => 1, http => 'client_max_body_size 16m;' );
my @greedy = ( add_user( $node, 'greedy' ), map { must( $node->api( POST => 'users/greedy/keys', {} ) )->{key} } 1 .. 3 );
my $modest = add_user( $node, 'modest' );

sub send_head ( $line, @headers ) { return send_bytes( $node->address, join "\r\n", "$line HTTP/1.1", 'Host: a', 'Connection: close', @headers, q{}, q{} ) }
sub status_of ($socket) { return ( split q{ }, <$socket> )[1] }

subtest 'a large body is refused before it is sent' => sub {
    my $large = 'Content-Length: 15000000';
    is status_of( send_head( "POST $_", $large ) ), 401, "without a key at $_" for qw(/api/v1/links /api/v1/import /data/shorten);
    is status_of( send_head( 'POST /api/v1/batch', 'Transfer-Encoding: chunked', 'X-Api-Key: wrong' ) ), 401, 'with a wrong key, in chunks';
    is status_of( send_head( 'POST /api/v1/blocks/batch', $large, "X-Api-Key: $modest" ) ), 403, 'with too few rights';
    is status_of( send_head( 'POST /api/v1/nothing',      $large ) ), 404, 'where there is no route';
    is status_of( send_head( 'POST /api/v1/login',        $large ) ), 413, 'and where no key is needed';
};

subtest 'while one user has many searches and exports waiting' => sub {
    # A search for a path also asks the store for the link of that code.
    $proxy->hold('needle');
    my @calls = map { send_head( 'GET /api/v1/' . ( $_ % 6 ? 'links' : 'export' ) . '?q=/needle', "X-Api-Key: $greedy[$_ % 4]" ) } 1 .. 96;
    wait_until( 'the searches', sub { $proxy->held_replies >= 2 } );
    my $path = link_of( $node, $modest );
    is $node->api( GET => $_, undef, key => $modest )->{status}, 200, "another creates a link, and gets $_" for "links$path", 'links', 'export';
    is scalar( grep { has_answer($_) } @calls ), 0, 'before any of them';
    is $proxy->release, 2, 'two of them were running, though under four keys';
    is_deeply tally( map { answer_to($_) } @calls ), { 200 => 96 }, 'and all are answered in the end';
};

subtest 'large requests and replies arrive whole' => sub {
    my $file = join q{}, "code,url\n", map { "big$_,https://example.com/" . 'x' x 2000 . "\n" } 1 .. 600;
    is must( $node->api( POST => 'import', $file, key => $modest ) )->{created}, 600, 'an import';
    my $export = $node->api( GET => 'export', undef, key => $modest )->{content};
    is scalar( () = $export =~ m{^big\d+,https://example[.]com/x{2000},}mg ), 600, 'and an export';
    is_deeply [ glob $node->folder . '/*/shortlink-*' ], [], 'which leaves no file';
};

subtest 'the size of a link' => sub {
    my $rules = sub ($count) { [ ( { split => [ map { +{ url => "https://example.com/$_/" . 'x' x 8000 } } 1 .. 16 ] } ) x $count ] };
    is_problem $node->api( POST => 'links', { url => 'https://example.com/', rules => $rules->(3) } ), 413, 'too_large', qr/limit is 262144/, 'is limited';
    $node->create( code => 'large', rules => $rules->(2) );
    is $node->api( PATCH => 'links/large', { rules => $rules->(3) } )->{status}, 413, 'in an edit too';

    $store->sql(q{UPDATE shortlink_links SET rules = CONCAT('[', MID(rules, 2, LENGTH(rules) - 2), ',', MID(rules, 2)) WHERE code = 'large'});
    is $node->get('/large')->{status}, 302, 'one that was stored above the limit still redirects';
    is $node->api( PATCH => 'links/large', { enabled => \0 } )->{status}, 200, 'and can be edited';
    my $line = $node->api( GET => 'export?format=jsonl&q=large' )->{content} =~ s/"code":"large"/"code":"moved"/r;
    is must( $node->api( POST => 'import', $line ) )->{created}, 1, 'and imported by an admin';

    $store->sql( q{INSERT INTO shortlink_links (namespace, code, state, url, owner, created_us, updated_at, rules)}
            . q{ SELECT namespace, CONCAT('copy', seq), 0, url, 'copier', seq, 1, rules FROM shortlink_links, seq_1_to_20 WHERE code = 'large'} );
    give_links( $store, 'copier', 21, 70 );
    is_deeply [ map { scalar @{ $_->{links} } } $node->pages('links?owner=copier&limit=1000') ], [ 50 + 17, 3 ], 'a page of such links ends early';
};

finish;
