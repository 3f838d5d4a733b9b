use v5.36;
use lib 't/lib';

use Stack           qw(each_store finish);
use Stack::Accounts qw(add_user link_of must);
use Stack::Ctl      qw(ctl);
use Test::More;

each_store sub ($store) {
    my $node = Stack::Nginx->start( store => $store );
    my $ann  = add_user( $node, 'ann' );
    link_of( $node, $ann, code => $_, tags => [qw(old kept)] ) for qw(one two three four);
    link_of( $node, $ann, code => 'full', tags => [ map {"t$_"} 1 .. 50 ] );
    $node->create( code => 'other' );
    my $batch   = sub ( $verb, %body ) { $node->api( POST => "batch/$verb", \%body, key => $ann ) };
    my $results = sub (@call) { @{ must( $batch->(@call) )->{results} } };

    $node->get('/one');
    my @edited = $results->( 'edit', codes => [qw(one other none full two)], set => { url => 'https://example.com/new' },
        add_tags => [qw(new kept)], remove_tags => ['old'] );
    is_deeply [ map { $_->{error} // $_->{code} } @edited ], [qw(one not_found not_found invalid_request two)],
        'results come in order, and a refusal stops no other link';
    is_deeply $edited[0]{tags}, [qw(kept new)], 'tags are added once, and taken off';
    is_deeply [ map { $node->get("/$_")->{location} =~ s{.*/}{}r } qw(one two full other) ], [ 'new', 'new', q{}, q{} ],
        'the edits count at once, and a refused link is unchanged';

    for my $body ( { codes => ['one'] }, { codes => 'one', add_tags => ['a'] }, { codes => [1], add_tags => ['a'] },
        { codes => ['one'], set => [] }, { codes => ['one'], add_tags => 'a' }, { codes => ['one'], sett => {} } )
    {
        is $batch->( 'edit', %$body )->{status}, 400, 'a malformed batch is refused: ' . join q{ }, sort keys %$body;
    }
    is $batch->( 'delete', codes => [ map {"c$_"} 0 .. 1000 ] )->{status}, 413, 'and so are more than 1,000 codes';

    is_deeply [ map { $_->{error} // $_->{code} } $results->( 'delete', codes => [qw(one other one two)] ) ],
        [qw(one not_found not_found two)], 'a batch deletes what the caller may reach, once';
    is_deeply [ map { $node->get("/$_")->{status} } qw(one two other) ], [ 410, 410, 302 ], 'and visitors see it at once';

    is ctl( $node, qw(batch edit three four --add-tag cli --clear tags --title Both) )->{out}, "Changed three\nChanged four\n",
        'shortlinkctl edits in a batch';
    is_deeply [ @{ must $node->api( GET => 'links/four' ) }{qw(title tags)} ], [ 'Both', ['cli'] ], 'with fields and tags together';
    my $run = ctl( $node, { input => join "\r\n", 'three', ( map {"c$_"} 1 .. 1000 ), q{}, 'four' }, qw(batch delete) );
    is_deeply [ @$run{qw(status out)} ], [ 1, "Deleted three\nDeleted four\n" ], 'and deletes any number of codes from its input';
    like $run->{err}, qr/c1000: there is no link/, 'naming those that were refused';
};

finish;
