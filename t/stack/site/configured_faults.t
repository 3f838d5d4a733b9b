# A bad link in the configuration fails `nginx -t` with its file, its line and the cause.
use v5.36;
use lib 't/lib';

use Stack qw(finish scratch_folder write_file);
use Test::More;

my $folder = scratch_folder();
my $url    = 'https://example.com/';

sub tested ($directives) {
    return Stack::Nginx->new( server => $directives, locations => 'location / { shortlink; }' )->test_configuration;
}

for my $case (
    [ 'shortlink_link a;',                                 qr/invalid number of arguments/ ],
    [ 'shortlink_link a javascript:alert(1);',             qr/"url": the scheme "javascript" is not allowed/ ],
    [ "shortlink_link a $url\\r\\nSet-Cookie:a;",          qr/control character/ ],
    [ "shortlink_link '' $url;",                           qr/has no code/ ],
    [ "shortlink_link a&b $url;",                          qr/"shortlink_code_charset path" would allow/ ],
    [ "shortlink_link a $url 301;",                        qr/"301".*such as redirect_status=301/ ],
    [ "shortlink_link a $url status=301;",                 qr/"status" is not a field/ ],
    [ "shortlink_link a $url redirect_status=200;",        qr/must be 301, 302, 307 or 308/ ],
    [ "shortlink_link a $url title=a title=b;",            qr/"title" is given twice/ ],
    [ "shortlink_link a $url expires_in=60;",              qr/each reload; use expires_at/ ],
    [ "shortlink_link a $url max_clicks=1;",               qr/"max_clicks" needs a store/ ],
    [ "shortlink_link a $url password=hunter2;",           qr/"password" needs a store/ ],
    [ "shortlink_link a $url viewers=ann;",                qr/"viewers" needs a store/ ],
    [ "shortlink_link first ${url}other;",                 qr/"first" is taken by the link in \S+links[.]conf:1/ ],
    [ 'shortlink_link a /a;',                              qr/cycle.*"a" -> "a"/ ],
    [ 'shortlink_link a /b; shortlink_link b /a;',         qr/cycle.*"a" -> "b" -> "a"/ ],
    [ 'server_name s.example; shortlink_link a https://s.example/a;', qr/cycle/ ],
    [ 'shortlink_link_file missing.csv;',                  qr/"missing.csv".*cannot read/ ],
    [ 'shortlink_link_file admin.key overwrite;',          qr/"overwrite".*the options are format=/ ],
    [ 'shortlink_link_file admin.key format=xml;',         qr/"format=xml".*must be one of/ ],
    )
{
    my $output = tested( 'include ' . write_file( "$folder/links.conf", "shortlink_link first $url;\n$case->[0]\n" ) . q{;} );
    like $output, qr/\[emerg\] [^\n]*(?:$case->[1])[^\n]* in \S+links[.]conf:2\n.*test failed/s, "refused: $case->[0]";
    unlike $output, qr/hunter2/, 'without showing the password' if $case->[0] =~ /hunter2/;
}

for my $case (
    [ "code,url\na,$url\nb,ftp://example.com/\n",   qr/"ftp" is not allowed.* in \S+links:3$/m ],
    [ "code,url\na,$url\n\n\"b,$url\n",             qr/a quote is not closed.* in \S+links:4$/m ],
    [ "code,url\na,$url\nb,$url\na,${url}other\n",  qr/"a" is taken by the link in \S+links:2.* in \S+links:4$/m ],
    [ "code,url,max_clicks\na,$url,5\n",            qr/"max_clicks" needs a store.* in \S+links:2$/m ],
    [ "$url\n",                                     qr/has no code.* in \S+links:1$/m ],
    [ "/a /b;\n~^/old/(.*) /new/\$1;\n",            qr/regular expression.* in \S+links:2$/m ],
    [ "code,url\ncaf\xe9,$url\n",                   qr/line 2 is not UTF-8.* encoding=windows-1252.* in \S+links$/m ],
    [ q{},                                          qr/the file is empty in \S+links$/m ],
    [ "code,url\n" . "a,nowhere\n" x 25,            qr/links:2$(?s:.*)links:21\n.* 5 more links have faults/m ],
    )
{
    my $output = tested( 'shortlink_link_file ' . write_file( "$folder/links", $case->[0] ) . q{;} );
    like $output =~ /test failed/ ? $output : 'it passed', $case->[1], "a file is refused: $case->[1]";
}

like tested("shortlink_link a $url\$host;"), qr/\[warn\].*holds no variables.*test is successful/s, 'what looks like a variable gets a warning';
like tested("shortlink_link /a/b.php?c=d $url; location /x/ { shortlink; shortlink_code_charset path; }"), qr/test is successful/,
    'the rules of a location further in may allow a link';
like tested("shortlink_link a $url; location /api/ { shortlink_api; }"), qr{"/api/" needs a store}, 'the API still needs a store';
like( Stack::Nginx->new( locations => "location / { $_; }" )->test_configuration, qr/needs a store.*"shortlink_link"/, "$_ needs links from somewhere" )
    for 'shortlink_try', 'shortlink_lookup $uri';

finish;
