# From a sheet of recipients to who clicked, with shortlinkctl and through the API.
use v5.36;
use lib 't/lib';

use List::Util      qw(uniq);
use Stack           qw(each_store eventually_like finish is_problem read_file scratch_folder);
use Stack::Accounts qw(add_key add_user must);
use Stack::Clicks   qw(%AGENT);
use Stack::Ctl      qw(ctl ctl_json file_of);
use Test::More;

my $recipients = 't/data/sheets/recipients.csv';
my $offer      = 'https://example.com/offer';

sub codes_in ($text) { return $text =~ m{,http://127[.0-9:]+/(\w+),}g }
sub link_count ($node) { return scalar map { $_->{links}->@* } $node->pages('links?limit=1000') }

each_store sub ($store) {
    my $node  = Stack::Nginx->start( store => $store );
    my $base  = $node->url;
    my $run   = ctl( $node, shorten => $recipients, qw(--campaign spring --tag sms) );
    my @codes = codes_in( $run->{out} );
    like $run->{out}, qr{\Aphone,name,url,coupon,short_url,error\n
        \Q+1 555 0100,Reader One,$offer,A1,$base$codes[0],\E\n
        \Q+1 555 0101,Reader Two,not a url,A2,,"""url""\E.+\n
        \Q007,"Reader, Three",$offer,A3,$base$codes[1],\E\n\z}x, 'every row comes back, with a link or with a cause';
    is_deeply [ $run->{status}, scalar uniq @codes ], [ 1, 2 ], 'rows with one URL have links of their own, and a bad row makes the status 1';
    like $run->{err}, qr/row 3: "url".*3 rows: 2 created, 0 found again, 1 refused/s, 'the bad row and the sum are reported';
    is_deeply [ must( $node->api( GET => "links/$codes[0]" ) )->@{qw(url campaign tags)} ], [ $offer, 'spring', ['sms'] ], 'the links have the fields of the command';

    is ctl( $node, shorten => $recipients,             qw(--campaign spring) )->{out}, $run->{out}, 'a second run gives the same';
    is ctl( $node, { input => $run->{out} }, qw(shorten - --campaign spring) )->{out}, $run->{out}, 'as does a run on the result';
    my $reply = $node->api( POST => 'sheets/shorten?campaign=spring', read_file($recipients) );
    is_deeply [ $reply->{content}, $reply->{headers}->@{qw(content-type x-rows x-refused-rows)} ], [ $run->{out}, 'text/csv; charset=utf-8', 3, 1 ],
        'and the API';
    is link_count($node), 2, 'none of which makes a link';

    $node->get( "/$codes[1]", 'user-agent' => $AGENT{iphone} ) for 1, 2;
    my ( $sent, $time ) = ( file_of( $run->{out} ), qr/\d{4}-\d\d-\d\dT[\d:]+Z/ );
    eventually_like sub { ctl( $node, clicks => $sent )->{out} }, qr/,error,clicks,first_clicked_at,last_clicked_at\n.*$codes[0],,0,,\n.*",,,\n.*$codes[1],,2,$time,$time\n\z/,
        'clicks tells who clicked, and when';
    my $clicked = ctl( $node, clicks => $sent );
    is $clicked->{status}, 0, 'a row without a link is no fault there';
    is ctl( $node, { input => $clicked->{out} }, qw(clicks -) )->{out},          $clicked->{out}, 'a second run fills the same columns';
    is $node->api( POST => 'sheets/clicks', $run->{out} )->{content},            $clicked->{out}, 'and the API gives the same';

    my $rows  = 4500;
    my $large = join q{}, "phone\n", map { 5_550_000 + $_ % 4000 . "\n" } 1 .. $rows;
    my @start = codes_in( ctl( $node, { input => substr $large, 0, 6 + 8 * 2100 }, qw(shorten - --url), $offer )->{out} );
    my @all   = codes_in( ctl( $node, { input => $large },                         qw(shorten - --url), $offer )->{out} );
    is scalar uniq(@all), $rows, 'rows that are alike each have a link';
    is_deeply [ @all[ 0 .. 2099 ], link_count($node) ], [ @start, $rows + 2 ], 'and a run that stopped midway goes on without a second link';
};

my $node = Stack::Nginx->start( store => Stack::SQLite->start, server => 'client_max_body_size 20k;' );
sub shorten ( $text, @flags ) { return ctl( $node, shorten => file_of($text), @flags ) }
sub destinations ($run) { return map { $node->get("/$_")->{location} } codes_in( $run->{out} ) }

my $run = shorten( "Name,Coupon Code\nann,A&1 é\nbob,\ncid,#N/A\ndee,1.38E+10\n", '--url', 'https://shop.example/{name}?c={Coupon Code}', qw(--utm-source sms) );
is_deeply [ destinations($run) ], ['https://shop.example/ann?c=A%261%20%C3%A9&utm_source=sms'], 'a URL may name columns, whose cells stay one value';
like $run->{out}, qr/^bob.*is empty.*^cid.*formula's error.*^dee.*rounded away/ms, 'a cell that has lost its value is a cause';
like shorten( "a,b\n1,2\n", '--url', 'https://shop.example/{c}' )->{err}, qr/no column is headed "c"; the sheet has "a", "b"/, 'an unknown column stops the run';
like shorten( "+1 555 0100,Ann\n+1 555 0101,Bob\n", '--url', $offer )->{err}, qr/no link was made: row 1 .* no heading/, 'so does the lack of a header';

like shorten("url\nhttps://https://example.com/\n")->{err}, qr/warning: row 2: .*1 created/s, 'a likely slip gets a link and a warning';

my @by_id = qw(--id-column phone --url-column page);
$run = shorten( "phone,page\n007,$offer\n7,$offer\n007,$offer\n7,$offer/other\n", @by_id );
my @codes = codes_in( $run->{out} );
is_deeply [ @codes[ 2 .. $#codes ], $node->api( GET => 'links?external_id=007' )->{json}{links}[0]{code} ], [ ( $codes[0] ) x 2 ], 'a column can give the ids';
like $run->{out}, qr/other,,.*another destination/, 'one id cannot stand for two destinations';
$run = shorten( "page,phone,new\n$offer/moved,007,x\n", @by_id );
is_deeply [ codes_in( $run->{out} ) ], [ $codes[0] ], 'with ids, a row keeps its link when its cells change';
like $run->{err}, qr/leads elsewhere than they say: 1/, 'and a note says if that link leads elsewhere';
must $node->api( DELETE => "links/$codes[1]" );
like shorten( "phone,page\n7,$offer\n", @by_id )->{out}, qr/,,.*$codes[1].* was deleted/, 'a link that was deleted is not made again';

my $numbers = join q{}, "n\n", map {"$_\n"} 1 .. 400;
is scalar uniq( codes_in( shorten( $numbers, '--url', $offer, qw(--generator hash) )->{out} ) ), 400, 'batches shrink to the limit on a body, and hashed codes differ';
my ($guarded) = codes_in( ctl( $node, { input => 'open sesame' }, shorten => file_of("url\n$offer/guarded\n"), qw(--password-file -) )->{out} );
ok $node->api( GET => "links/$guarded" )->{json}{has_password}, 'the links can have a password';

my $ann     = add_user( $node, 'ann' );
my %limited = ( env => { SHORTLINK_KEY => add_key( $node, 'ann', quota => { creates => 2, period => 'day' } )->{key} } );
my $folder  = scratch_folder();
my $summary = ctl_json( $node, \%limited, shorten => file_of("n\na\nb\nc\n"), '--url', $offer, -o => "$folder/out.csv" );
is_deeply $summary, { rows => 3, created => 2, found => 0, refused => 1 }, 'a quota refuses the rows beyond it';
$run = ctl( $node, { env => { SHORTLINK_KEY => $ann }, input => join "\n", 'short_url', ( map { $node->url("/$_") } $codes[0], codes_in( read_file("$folder/out.csv") ) ), "https://bit.example/$codes[0]" }, qw(clicks -) );
is_deeply [ $run->{status}, $run->{out} =~ /,(\d*),,$/mg ], [ 1, q{}, 0, 0, q{} ], 'the link of another user or another host has no count, not even 0';

my $before = link_count($node);
is shorten( "url\n$offer/lost\n", -o => "$folder/no/such.csv" )->{status}, 1, 'a result that cannot be written is refused';
like shorten( "url\n$offer/lost\n", qw(--status 200) )->{err}, qr/redirect_status/, 'so is a wrong field';
like shorten("url,name\n$offer/lost,a\n$offer/lost,\xe9\n")->{err}, qr/row 3 is not UTF-8.*--encoding/, 'and a file in an unknown encoding';
is link_count($node), $before, 'each before any link is made';

my $part = must $node->api( POST => 'sheets/shorten?campaign=parts&offset=1&limit=1', read_file($recipients) );
is_deeply [ $part->@{qw(rows columns next_offset)}, $part->{results}[0]->@{qw(row error)} ], [ 3, [qw(phone name url coupon)], 2, 3, 'invalid_url' ],
    'the API takes a sheet in parts, for a progress bar';
is link_count($node), $before, 'and works on that part alone';
is_problem $node->api( POST => 'sheets/shorten?code=x', read_file($recipients) ), 400, 'invalid_request', qr/for all rows/, 'rows cannot share an alias';

finish;
