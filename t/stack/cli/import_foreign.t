# Other shorteners' files are imported as they were meant, or with a note or a cause.
use v5.36;
use lib 't/lib';
use utf8;

use Stack      qw(finish);
use Stack::Clicks qw(%AGENT);
use Stack::Ctl qw(ctl ctl_json file_of);
use Test::More;

my $node = Stack::Nginx->start( store => Stack::SQLite->start );
sub import_file ( $name, @flags ) { return ctl_json( $node, import => "t/data/import/$name.csv", @flags ) }
sub link_at ($code)               { return $node->api( GET => "links/$code" )->{json} }

is import_file('chinese-headings')->{created}, 2, 'Chinese headings are known';
is_deeply [ map { link_at($_)->@{qw(url title)} } qw(spring Ab1) ], [ 'https://example.com/a,b?x=1', '春季促销', 'https://example.com/two', '秋季新品上市' ],
    'for codes, destinations and titles';
is import_file( 'chinese-gb18030', qw(--encoding gb18030) )->{unchanged}, 2, 'also in an encoding that is named';
like import_file('chinese-gb18030')->{detail}, qr/--encoding gb18030/, 'which is never guessed';
is import_file('address-target')->{unchanged}, 2, 'beside "target", an "address" is the code';

import_file('device-columns');
is_deeply [ map { $node->get( '/app', 'user-agent' => $_ )->{location} } $AGENT{iphone}, 'Mozilla/5.0 (Linux; Android 14) Mobile', $AGENT{chrome} ],
    [ map {"https://example.com/app$_"} '-ios', '-android', q{} ], 'each device column becomes a rule';

my @report = import_file('shlink-odd-slugs');
is $node->get('/%E6%B4%BB%E5%8A%A8?a=1')->{location}, 'https://example.com/event?a=1', 'an escaped code of Shlink works, and forwards the query';
is scalar( grep { ( $_->{detail} // q{} ) =~ /shortlink_code_charset path/ } @report ), 2, 'codes that need the charset path say so';
like ctl( $node, import => file_of("source,destination\n/index.php?id=0,https://example.com/\n") )->{err}, qr/index.php[?]id=0|charset path/, 'as does a source with a query';
is $node->get('/index.php')->{status}, 404, 'which never becomes a code without it';

$node = Stack::Nginx->start( store => Stack::SQLite->start, http => 'shortlink_code_charset path;' );
import_file('shlink-odd-slugs');
is_deeply [ map { $node->get($_)->{location} } '/q&a', '/c++' ], [ 'https://example.com/questions', 'https://example.com/cpp' ], 'under that charset they work';
like import_file('spreadsheet-error')->{notes}[0], qr/^line 2: the count of "clicks" is not read.*#DIV/, 'a count that is an error gets a note';
is $node->get('/spring')->{location}, 'https://example.com/one', 'and its link works';

my $report = ctl_json( $node, import => file_of("code,url,archived\nold,https://example.com/,TRUE\nnew,https://example.com/,FALSE\n") );
is_deeply [ ( map { $node->get($_)->{status} } '/old', '/new' ), $report->{notes}->@* ], [ 410, 302, 'line 2: the link is imported disabled, since "archived" is set' ],
    'an archived link is disabled, with a note';

finish;
