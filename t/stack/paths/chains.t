# Destinations on this service: chains are allowed, and only real cycles are refused.
use v5.36;
use lib 't/lib';

use Stack qw(each_store finish);
use Stack::SQLite;
use Test::More;

sub made ( $node, $code, $url, %fields ) {
    my $reply = $node->api( POST => 'links', { code => $code, url => $url, %fields } );
    return $reply->{status} == 400 && $reply->{json}{detail} =~ /cycle/ ? 'cycle' : $reply->{status};
}

each_store sub ($store) {
    my $node = Stack::Nginx->start( store => $store, server => 'server_name s.example; shortlink_code_charset path;' );
    is_deeply [ made( $node, a => '/b' ), made( $node, b => 'https://s.example/c' ), made( $node, team => '/team/' ) ], [ (201) x 3 ],
        'a link may lead to a path, to another link, or to its own path with a slash';
    is $node->get('/a')->{location}, '/b', 'a path is sent as it is';
    is made( $node, c => $node->url('/a') ), 'cycle', 'the link that would close a chain is refused';

    $node->create( code => 'c' );
    my %edits = (
        'url'          => { url   => '/a' },
        'rules[0].url' => { rules => [ { if => { device => 'ios' }, url => '/a' } ] },
        'expired_url'  => { expires_in => 1000, expired_url => '/b' },
    );
    is $node->api( PATCH => 'links/c', $edits{$_} )->{json}{field}, $_, "and so is an edit of $_" for sort keys %edits;
    is $node->api( PATCH => 'links/c', { url => '/a', enabled => \0 } )->{status}, 200, 'a disabled link makes no cycle';
    is $node->api( PATCH => 'links/c', { enabled => \1 } )->{status},              400, 'until it is enabled';

    my $batch = $node->api( POST => 'batch', { links => [ { code => 'ping', url => '/pong' }, { code => 'pong', url => '/ping' } ] } );
    is_deeply [ map { $_->{code} // $_->{field} } @{ $batch->{json}{results} } ], [qw(ping url)], 'a cycle within one batch is refused';

    is made( $node, 'blog/*', '/blog/archive/*' ), 'cycle', 'a prefix cannot lead under itself';
    $node->create( code => 'new/x', url => '/old/x' );
    is made( $node, 'old/*', '/new/*' ), 'cycle', 'nor close a cycle for a single path';
    $node->create( code => 'old/x' );
    is made( $node, 'old/*', '/new/*' ), 201, 'unless an exact code takes that path';
    is $node->api( DELETE => 'links/old%2Fx' )->{status}, 409, 'which then cannot be deleted';

    $node->create( code => 'About', url => '/people', ignore_case => \1 );
    is made( $node, people => '/ABOUT' ), 'cycle', 'a link that ignores case is met in any spelling';
};

subtest 'several sites' => sub {
    my $node = Stack::Nginx->start( store => Stack::SQLite->start, server => 'server_name a.example b.example; shortlink_namespace $host;' );
    my $status = sub ( $host, $url ) { $node->api( POST => 'links', { code => 'x', url => $url }, headers => { host => $host } )->{status} };
    is $status->( 'a.example', 'https://b.example/x' ), 201, 'the same code in another namespace is another link';
    is $status->( 'b.example', 'https://a.example/x' ), 400, 'and a cycle through both is refused';
    is $status->( 'b.example', '/x/' ),                 400, 'under the default charset, a trailing slash reaches the same link';
    is $status->( 'b.example', $_ ),                    400, "$_ is no path" for '//evil.example', '/\\evil.example';
};

finish;
