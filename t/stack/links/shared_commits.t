# Edits that share a commit are read and written together, and come out as if they had run one after another.
use v5.36;
use lib 't/lib';
use utf8;

use Stack           qw(each_store finish in_parallel);
use Stack::Accounts qw(must);
use Test::More;

my $URL = 'https://example.com/';

each_store sub ($store) {
    my $node  = Stack::Nginx->start( store => $store, workers => 1 );
    my $edit  = sub ( $codes, %body ) { @{ must( $node->api( POST => 'batch/edit', { codes => $codes, %body } ) )->{results} } };
    my @codes = map {"c$_"} 1 .. 250;

    # Every tenth link is left with no tags at all.
    my %own_tags = map { ( "c$_" => $_ % 10 ? ["tåg '$_"] : [] ) } 1 .. @codes;
    must $node->api( POST => 'batch', { links => [ map { { code => $_, url => $URL, tags => [ @{ $own_tags{$_} }, 'old' ] } } @codes ] } );
    $edit->( \@codes, remove_tags => ['old'], set => { title => 'Shared' } );
    my $stored = must( $node->api( GET => 'links?limit=1000' ) )->{links};
    is_deeply +{ map { $_->{code} => [ @{$_}{qw(title tags)} ] } @{$stored} }, { map { $_ => [ 'Shared', $own_tags{$_} ] } @codes }, 'each link gets its own values';
    is_deeply must( $node->api( GET => 'links?tag=old' ) )->{links}, [], 'and the index of tags follows';

    $edit->( [qw(c1 c2 c1)], set => { title => 'Twice' } );
    is_deeply [ map { $_->{changes}{title}{to} } @{ must( $node->api( GET => 'links/c1/history' ) )->{events} } ], [ 'Twice', 'Shared', undef ],
        'a second edit of a link starts from the first';
    is_deeply [ map { $_->{error} // $_->{code} } $edit->( [qw(c3 c4)], set => { external_id => 'one' } ) ], [qw(c3 conflict)],
        'an external id that one edit takes is taken for the next';

    in_parallel 8, sub ($writer) { $edit->( ['c10'], add_tags => ["$writer.$_"] ) for 1 .. 5; return 1 };
    is scalar @{ must( $node->api( GET => 'links/c10' ) )->{tags} }, 40, 'no edit is lost among several callers';

    if ( $store->isa('Stack::MariaDB') ) {
        my $before = $store->status('Questions');
        $edit->( \@codes, set => { url => "${URL}new" } );
        cmp_ok $store->status('Questions') - $before, '<', scalar @codes, 'many edits take less than a statement each';
    }
};

finish;
