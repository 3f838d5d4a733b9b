use v5.36;
use lib 't/lib';

use Stack           qw(each_store finish is_problem read_file scratch_folder);
use Stack::Accounts qw(add_user);
use Stack::Ctl      qw(ctl ctl_json file_of);
use Test::More;

my @TITLES = ( '=1+1', '+1', '-1', '@SUM(A1)', q{'=1}, q{'tis}, ' =1 ', "\t=1", qq{a,"b"\r\nc\rd\n\ne}, 'NULL', "\x{ff1d}1 \x{1f389}" );
my %FULL   = (
    code => "caf\x{e9}/1", title => 'All', tags => [ 'a|b', 'c,d' ], campaign => '=c', channel => 'sms', redirect_status => 307,
    forward_query => \1, starts_at => '2020-01-01', expires_at => '2099-01-01', expired_url => 'https://example.com/over',
    viewers => ['ann'], enabled => \0, clicks => 7, created_at => '2021-02-03T04:05:06Z',
    rules => [ { if => { device => 'ios' }, split => [ map { { weight => $_, url => "https://example.com/$_" } } 1, 2 ] } ],
);

sub start_node ( $store, %options ) {
    return Stack::Nginx->start( store => $store, server => 'shortlink_base_url https://s.example/; shortlink_clicks off;', %options );
}

sub as_user ( $node, $name ) { return { env => { SHORTLINK_KEY => add_user( $node, $name ) } } }

my $old = start_node( Stack::SQLite->start );
my $ann = as_user( $old, 'ann' );
$old->create(%FULL);
$old->create( code => "t$_",    title      => $TITLES[$_] ) for keys @TITLES;
$old->create( code => '-dash',  tags       => [ '[x]', '=y' ] );
$old->create( code => 'once',   max_clicks => 1 );
$old->create( code => 'locked', password   => 'sesame' );
$old->create( code => 'gone' );
$old->api( DELETE => 'links/gone' );
$old->get('/once');
ctl( $old, $ann, create => 'https://example.com/ann', qw(--code anns --password-file), file_of("hers\n") );
ctl( $old, import => file_of(qq({"code":"nobodys","url":"https://example.com/","owner":null,"updated_at":"2020-01-01"}\n)) );

my $path = scratch_folder() . '/links.jsonl';
ctl( $old, export => '-o', $path );
my $archive = read_file($path);
is( ( stat $path )[2] & oct(77), 0, 'an export file is private' );
like $archive, qr/"code":"nobodys".*"owner":null.*"updated_at":"2020-01-01T00:00:00Z"/, 'an import keeps the lack of an owner, and the time of the last edit';

each_store sub ($store) {
    my $new = start_node($store);
    is ctl( $new, import => $path )->{status}, 0, 'JSON Lines go into an empty store';
    is ctl( $new, qw(export --json) )->{out}, $archive, 'which then exports the same bytes';
    cmp_ok $store->sql(q{SELECT used_at FROM shortlink_link_stats WHERE code = 'nobodys'}), '>=', $^T, 'an old link does not arrive idle';
    is_deeply [ map { $new->get("/$_")->{status} } qw(once gone locked) ], [ 410, 410, 401 ], 'what was used up, deleted or locked still is';
    is $new->request( POST => '/locked', body => 'password=sesame', headers => { 'content-type' => 'application/x-www-form-urlencoded' } )->{location},
        'https://example.com/', 'the password still opens its link';
    is $new->api( POST => 'links', { code => 'gone', url => 'https://example.com/' }, key => add_user( $new, 'next' ) )->{status}, 409, 'a deleted code is not given to another user';
    is_deeply [ @{ ctl_json( $new, import => $path ) }{qw(created unchanged refused)} ], [ 0, $archive =~ tr/\n//, 0 ], 'a second run changes nothing';

    $new->api( DELETE => "links/t$_" ) for 0 .. 2;
    for my $format (qw(csv jsonl)) {
        my ( $joined, $cursor ) = ( q{}, q{} );
        while ( defined $cursor ) {
            my $page = $new->api( GET => "export?format=$format&limit=2&cursor=$cursor", undef, raw => 1 );
            ( $joined, $cursor ) = ( $joined . $page->{content}, $page->{headers}{'x-next-cursor'} );
        }
        is $joined, $new->api( GET => "export?format=$format", undef, raw => 1 )->{content}, "pages of $format join into the whole file";
    }
};

subtest 'CSV' => sub {
    my $csv = ctl( $old, 'export' )->{out};
    like $csv,   qr/^t0,https:\S+,'=1[+]1,/m,  'a formula is marked as text';
    unlike $csv, qr/(?:^|,)"?\s*[-=+@]/m,      'no cell starts like one';
    like ctl( $old, qw(export --bom) )->{out}, qr/\A\xef\xbb\xbfcode,url,/, 'a byte-order mark can be had';
    is ctl( $old, import => file_of($csv) )->{status}, 0, 'it matches the links that it came from';

    my $new = start_node( Stack::SQLite->start );
    ctl( $new, import => file_of($csv) );
    is ctl( $new, qw(export --json) )->{out}, $archive, 'an empty store that has imported it exports all that the first one did';
    my ( $before, $after ) = map { +{ map { $_->{code} => $_ } @{ $_->api( GET => 'links' )->{json}{links} } } } $old, $new;
    is_deeply $after, $before, 'all links come back unchanged';
    is_deeply [ map { $after->{"t$_"}{title} } keys @TITLES ], \@TITLES, 'with the titles as they were given';
};

subtest 'users' => sub {
    my @own = ctl_json( $old, $ann, 'export' );
    is_deeply [ map { [ $_->{code}, exists $_->{password_hash} ] } @own ], [ [ 'anns', q{} ] ], 'a user exports only their links, without hashes';
    my $csv = ctl( $old, $ann, 'export' )->{out};
    unlike $csv, qr/argon2/, 'also in CSV';
    is ctl_json( $old, import => file_of($csv), '--overwrite' )->{unchanged}, 1, 'which does not take the password from a link that has it';
    is ctl( $old, $ann, qw(export --owner admin) )->{status}, 1, "and cannot ask for another's";
    my %as_ann = ( key => $ann->{env}{SHORTLINK_KEY} );
    is $old->api( GET => 'export?format=jsonl&owner=admin&cursor=deleted-', undef, %as_ann )->{content}, q{}, 'nor for their deleted codes';
    my $theft = $old->api( POST => 'import?overwrite=true', "code,url\nt0,https://example.com/mine\n", %as_ann )->{json};
    is $theft->{problems}[0]{detail}, 'the code "t0" is taken', "another's link is neither overwritten nor shown";

    my $new = start_node( Stack::SQLite->start );
    my $bob = as_user( $new, 'bob' );
    my $run = ctl( $new, $bob, import => $path );
    like $run->{err}, qr/"$_" is not kept/, "a user is told that $_ is not kept" for qw(owner clicks created_at updated_at password_hash);
    is_deeply [ @{ $new->api( GET => 'links/caf%C3%A9%2F1' )->{json} }{qw(owner clicks)} ], [ 'bob', 0 ], 'and it is not';
    is $new->get('/locked')->{status}, 410, 'a link whose hash was dropped is disabled';
    is ctl( $new, $bob, import => $path )->{status}, 0, 'a second run meets no conflict';
};

is_deeply [ map { $_->{code} } ctl_json( $old, qw(export --tag =y) ) ], ['-dash'], 'an export can be filtered';
unlike ctl( $old, qw(export --json --no-deleted) )->{out}, qr/"deleted"/, 'and can leave deleted codes out';
is ctl( $old, { env => { SHORTLINK_KEY => 'wrong' } }, export => '-o', $path )->{status}, 1, 'an export can fail';
is_deeply [ read_file($path), glob "$path?*" ], [$archive], 'and then leaves the last one as it was';
like ctl( $old, qw(export -o /dev/full) )->{err}, qr/No space left/, 'a full disk is an error';
is_problem $old->api( GET => 'export?format=xml' ), 400, 'invalid_request', qr/csv or jsonl/, 'an unknown format is refused';
is_problem $old->api( GET => 'export?cursor=x' ),   400, 'invalid_request', qr/cursor/,       'and so is a made-up cursor';

finish;
