# An owner, a campaign and an external id name one link.
use v5.36;
use lib 't/lib';

use List::Util      qw(uniq);
use Stack           qw(each_store finish in_parallel is_problem);
use Stack::Accounts qw(add_key add_user must);
use Stack::Ctl      qw(ctl ctl_json file_of);
use Test::More;

my $url = 'https://example.com/offer';

each_store sub ($store) {
    my @nodes = map { Stack::Nginx->start( store => $store, http => 'shortlink_anonymous on; shortlink_limit rate=1000r/s;' ) } 1, 2;
    my $node  = $nodes[0];
    my $ann   = add_user( $node, 'ann' );
    my $make  = sub ( $id, %fields ) { $node->api( POST => 'links', { url => $url, campaign => 'spring', external_id => $id, %fields }, key => $ann ) };
    my $codes = sub ($query) { [ map { $_->{code} } map { $_->{links}->@* } $node->pages("links?$query") ] };

    my $first = $make->('007')->{json};
    is $first->{external_id}, '007', 'a link has its external id';
    my $again = $make->( '007', url => "$url/other", code => 'other', reuse => \0 );
    is_deeply [ $again->{status}, $again->{json}->@{qw(code url)} ], [ 200, $first->{code}, $url ], 'a second create returns it, whatever else it asks';

    my @others = map { $_->{code} } $make->( '007', campaign => 'autumn' )->{json}, $node->create( url => $url, campaign => 'spring', external_id => '007' );
    is scalar uniq( $first->{code}, @others, map { $make->($_)->{json}{code} } 7, undef ), 5, 'another campaign, owner or id, or none, has another link';
    is_deeply $codes->('external_id=007&limit=2'),                   [ reverse $first->{code}, @others ], 'a list finds the id in all campaigns, newest first';
    is_deeply $codes->('external_id=007&limit=1&sort=oldest'),       [ $first->{code}, @others ],         'or oldest first';
    is_deeply $codes->('external_id=007&campaign=spring&owner=ann'), [ $first->{code} ],                  'and other filters narrow it';
    is scalar $codes->('external_id=007&sort=clicks')->@*, 3, 'also by clicks';
    is scalar must( $node->api( GET => 'links?external_id=007', undef, key => $ann ) )->{links}->@*, 2, 'a user finds only their own';

    my %states = ( disabled => [ enabled => \0 ], expired => [ expires_at => '2020-01-01' ], used => [ max_clicks => 1 ], deleted => [] );
    my %code   = map { $_ => $make->( $_, $states{$_}->@* )->{json}{code} } keys %states;
    $node->get("/$code{used}");
    must $node->api( DELETE => "links/$code{deleted}" );
    is_deeply { map { $_ => $make->($_)->{json}{code} } keys %states }, \%code, 'a link is returned in any state';
    is_deeply [ $make->('deleted')->{json}->@{qw(state url)} ], [ 'deleted', $url ], 'a deleted one says so';
    is_deeply $codes->('external_id=deleted'), [], 'and is not listed';

    is_problem $node->api( PATCH => "links/$others[0]", { campaign => 'spring' } ), 409, 'conflict', qr/external_id.*$first->{code}/,
        'an edit cannot give two links one identity';
    must $node->api( PATCH => "links/$first->{code}", { external_id => '008' } );
    is_deeply [ map { $make->($_)->{status} } '008', '007' ], [ 200, 201 ], 'an id that is changed moves, and the old one is free';

    must $node->api( POST => "links/$code{deleted}/undelete" );
    is_deeply [ $make->('deleted')->{json}->@{qw(code url)} ], [ $code{deleted}, $url ], 'an undeleted link still has its id';
    must $node->api( PATCH => "links/$code{deleted}", { code => 'renamed' } );
    is $make->('deleted')->{json}{code}, 'renamed', 'a renamed one takes it along';
    must $node->api( DELETE => 'links/renamed' );
    must $node->api( DELETE => "links/$_?erase=true" ) for 'renamed', $code{expired};
    is_deeply [ map { $make->($_)->{status} } qw(deleted expired) ], [ 201, 201 ], 'and erasing frees it';

    my @raced = in_parallel 4, sub ($n) {
        my $batch = { links => [ map { { url => $url, external_id => "race$_" } } 1 .. 20, 1 ] };
        join q{ }, map { $_->{code} } must( $nodes[ $n % 2 ]->api( POST => 'batch', $batch ) )->{results}->@*;
    };
    is_deeply [ scalar uniq(@raced), scalar uniq( split q{ }, $raced[0] ) ], [ 1, 20 ], 'creates that race on two nodes make one link for each id';

    is $node->api( POST => 'links', { url => $url, external_id => 'x' }, key => undef )->{status}, 403, 'anonymous callers cannot use ids';

    my $rows = "code,url,external_id\nkept,$url,a\n,$url,b\n,$url,c\n";
    my $import = sub ( $text, @flags ) { [ @{ ctl_json( $node, import => file_of($text), @flags ) }{qw(created unchanged overwritten refused)} ] };
    is_deeply [ map { $import->( $rows, @$_ ) } ['--dry-run'], [], ['--dry-run'], [] ], [ ( [ 3, 0, 0, 0 ] ) x 2, ( [ 0, 3, 0, 0 ] ) x 2 ],
        'an import finds its rows again by their ids';
    my $changed = "code,url,external_id\nstray,$url,a\n,$url/new,b\n";
    is_deeply $import->($changed),                  [ 0, 0, 0, 2 ], 'and refuses a row that differs from the link with its id';
    is_deeply $import->( $changed, '--overwrite' ), [ 0, 0, 1, 1 ], 'or overwrites that link, if the row names no other code';
    like ctl( $node, qw(export --external-id b) )->{out}, qr{/new,.*,b,}, 'an export has the id';

    my $twice = "code,url,external_id\n,$url,d\n,$url,d\n,$url/other,d\nnamed,$url,d\n";
    is_deeply [ map { $import->( $twice, @$_ ) } ['--dry-run'], [] ], [ ( [ 1, 1, 0, 2 ] ) x 2 ], 'a row that differs from an earlier one with its id is refused';
    my $apart = join q{}, "code,url,external_id\n,$url,e\nfirst,$url,f\n", "same,$url,\n" x 500, ",$url/other,e\nsecond,$url,f\n,$url,f\n";
    is_deeply [ map { $import->( $apart, '--overwrite', @$_ ) } ['--dry-run'], [] ], [ ( [ 3, 500, 1, 1 ] ) x 2 ], 'a dry run sees ids that repeat in another chunk';

    my $gone = $make->('gone')->{json}{code};
    must $node->api( DELETE => "links/$gone" );
    for my $format (qw(csv jsonl)) {
        my $target = Stack::Nginx->start( store => Stack::SQLite->start );
        add_user( $target, 'ann' );
        ctl( $target, import => file_of( ctl( $node, qw(export --format), $format )->{out} ) );
        my $found = $target->api( POST => 'links', { url => $url, owner => 'ann', campaign => 'spring', external_id => 'gone' } )->{json};
        is_deeply [ $found->@{qw(code state)} ], [ $gone, 'deleted' ], "a deleted link keeps its id in an export as $format";
    }

    my %blind = ( key => add_key( $node, 'ann', scope => 'create' )->{key} );
    my $ask   = sub (%fields) { $node->api( POST => 'links', { campaign => 'spring', %fields }, %blind ) };
    my $kept  = $make->( 'kept', url => "$url?coupon=secret", title => 'secret', tags => ['secret'] )->{json}{code};
    my $guess = $ask->( url => $url, external_id => 'kept' );
    is_problem $guess, 409, 'conflict', qr/names another link/, 'a key that only creates cannot read a link by naming its id';
    unlike $guess->{content}, qr/secret|$kept/, 'and learns nothing of it';
    is_deeply [ $ask->( url => "$url?coupon=secret", external_id => 'kept' )->{json}->@{qw(code title tags)} ], [ $kept, undef, [] ],
        'with its destination it gets the code, and no labels';
    my $own = $ask->( url => $url, external_id => 'own', title => 'Own' )->{json}{code};
    ctl( $node, import => file_of("code,url,clicks\n$own,$url,7\n"), '--overwrite' );
    is must( $node->api( GET => "links/$own" ) )->{clicks}, 7, 'a link of that key has clicks';
    is_deeply [ $ask->( url => "$url/other", external_id => 'own' )->{json}->@{qw(code title clicks)} ], [ $own, 'Own', 0 ], 'it finds that again, without them';
};

finish;
