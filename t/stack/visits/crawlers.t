# The statistics and the limit on clicks agree on who is a crawler.
use v5.36;
use lib 't/lib';

use Stack         qw(finish);
use Stack::Clicks qw(settle stats_at);
use Test::More;

my $node = Stack::Nginx->start( store => Stack::SQLite->start );

my @crawlers = ( 'Pingdom.com_check/1.0', 'Quillfeather/2.3', 'WordPress/6.4; https://blog.example', 'Mozilla/5.0 (Windows NT 10.0) Chrome/98 Safari/537.4 (StatusCake)' );
my @clients  = ( 'curl/8.5.0', 'Mozilla/4.0 (compatible; Win32; WinHttp.WinHttpRequest.5)', 'Boto3/1.34.0 Python/3.12' );

$node->create( code => 'plain' );
$node->create( code => 'limited', max_clicks => scalar @clients );
$node->get( '/plain', 'user-agent' => $_ ) for @crawlers, @clients;

for my $header ( [ 'sec-purpose' => 'prefetch;prerender' ], [ purpose => 'prefetch' ], [ 'x-moz' => 'prefetch' ], [ 'x-purpose' => 'preview' ] ) {
    is join( q{ }, map { $node->get( $_, @{$header} )->{status} } '/plain', '/limited' ), '302 200', "@{$header} is answered, and counts nowhere below";
}

is $node->get( '/limited', 'user-agent' => $_ )->{result}, 'preview', "$_ gets a page, and uses up no click" for @crawlers;
is $node->get( '/limited', 'user-agent' => $_ )->{status}, 302,       "$_ is redirected"                     for @clients;
is $node->get('/limited')->{status}, 410, 'and each of those uses up a click';

my $visits = @crawlers + @clients;
settle( $node, 2 * $visits );
for my $code (qw(plain limited)) {
    my $stats = stats_at( $node, "links/$code/stats", $visits );
    is_deeply [ @{$stats}{qw(bot_clicks clicks)} ], [ scalar @crawlers, scalar @clients ], "the statistics of the $code link tell them apart in the same way";
}

finish;
