# An export and its import lose nothing and open nothing.
use v5.36;
use lib 't/lib';

use JSON::PP;
use Stack           qw(each_store finish is_problem read_file scratch_folder write_file);
use Stack::Accounts qw(add_user must);
use Stack::Ctl      qw(ctl ctl_json file_of);
use Test::More;

my @FORMATS = qw(csv jsonl);

sub start_node ( $store = Stack::SQLite->start ) {
    return Stack::Nginx->start( store => $store, workers => 1,
        server => 'shortlink_base_url https://s.example/; shortlink_clicks off; shortlink_viewer $http_x_viewer;' );
}

sub as_key ($key) { return { env => { SHORTLINK_KEY => $key } } }
sub answers ( $node, @codes ) { return join q{ }, map { $node->get("/$_")->{status} } @codes }
sub listed ($node)            { return join q{ }, map { $_->{code} } @{ $node->api( GET => 'links' )->{json}{links} } }

# Joins the pages, and calls `between` with the text so far after each but the last.
sub paged_export ( $node, $query, $between ) {
    my ( $joined, $cursor ) = ( q{}, q{} );
    while ( defined $cursor ) {
        my $page = $node->api( GET => "export?$query&limit=1&cursor=$cursor", undef, raw => 1 );
        ( $joined, $cursor ) = ( $joined . $page->{content}, $page->{headers}{'x-next-cursor'} );
        $between->($joined) if defined $cursor;
    }
    return $joined;
}

my $old = start_node();
my %key = map { $_ => add_user( $old, $_ ) } qw(ann bob eve left);
must $old->api( POST => 'links', { code => 'anns', url => 'https://example.com/' }, key => $key{ann} );
must $old->api( POST => 'links', { code => $_->[0], url => $_->[1] }, key => $key{bob} )
    for [ bad => 'https://www.bad.example/' ], [ good => 'https://example.com/' ], [ also => 'https://example.com/' ];
$old->create( code => 'private', viewers => [qw(bob eve left)], title => "line\n" x 300 );
$old->create( code => 'total' );
$old->api( DELETE => $_ ) for qw(links/total users/left);
must $old->api( PATCH => "users/$_", { blocked => \1 } ) for qw(ann eve);
must $old->api( POST  => 'blocks',   { domain  => 'bad.example' } );
my %whole = map { $_ => ctl( $old, export => '--format', $_ )->{out} } @FORMATS;

for my $format (@FORMATS) {
    subtest "blocks in $format" => sub {
        my $new = start_node();
        add_user( $new, 'eve' );
        like ctl( $new, import => file_of( $whole{$format} ), '--dry-run' )->{err}, qr/brings a block.*"user:ann"/, 'a dry run names the blocks';
        is_deeply $new->api( GET => 'blocks' )->{json}{blocks}, [], 'and makes none';
        is ctl( $new, import => file_of( $whole{$format} ) )->{status}, 0, 'no link is refused';
        is answers( $new, qw(anns bad good private total) ), '403 403 302 401 410', 'each link answers as it did';
        is_deeply [ map { $new->get( '/private', 'x-viewer' => $_ )->{status} } qw(bob eve left) ], [ 302, 401, 401 ], 'a blocked or deleted viewer stays out';
        is ctl( $new, export => '--format', $format )->{out}, $whole{$format}, 'the new store exports the same bytes';
        is $new->api( POST => 'import', $whole{$format} )->{json}{unchanged}, 6, 'a second run changes nothing';
        ok must( $new->api( POST => 'users', { name => 'ann' } ) )->{blocked}, 'a user who is created again is still blocked';
        must $new->api( PATCH => 'users/ann', { blocked => \0 } );
        is answers( $new, 'anns' ), 302, 'until that is lifted';
    };

    subtest "a user's own $format" => sub {
        my $file = file_of( ctl( $old, as_key( $key{bob} ), export => '--format', $format )->{out} );
        is ctl_json( $old, as_key( $key{bob} ), import => $file )->{unchanged}, 3, 'it matches the links that it came from';
        my $new = start_node();
        is ctl( $new, as_key( add_user( $new, 'bob' ) ), import => $file )->{status}, 0, 'it goes into another store';
        is answers( $new, qw(bad good) ), '410 302',       'where the blocked link is disabled';
        is listed($new),                  'also good bad', 'and the order is kept';
    };
}

subtest 'incomplete exports' => sub {
    my $new = start_node();
    for my $format (@FORMATS) {
        my $cut = $whole{$format} =~ s/[^\n]*\n\z//r;
        like ctl( $new, import => file_of($cut) )->{err}, qr/nothing was imported: the export is incomplete.*--partial/, "$format without its last row is refused";
        is_problem $new->api( POST => "import?format=$format", substr $whole{$format}, 0, -4 ), 400, 'invalid_request', qr/incomplete.*partial=true/,
            'and so is one that ends inside it';
    }
    is listed($new), q{}, 'nothing went in';
    my $filtered = join q{}, grep {/"good"/} split /^/, $whole{jsonl};
    is ctl_json( $new, import => file_of($filtered), '--partial' )->{created}, 1, 'rows that were picked on purpose have a way in';
    is $new->api( POST => 'import?partial=true', $filtered )->{json}{unchanged}, 1, 'also over HTTP';
    is ctl( $new, import => file_of( ctl( $new, qw(export --tag none) )->{out} ) )->{status}, 0, 'a table of no links is whole';
};

each_store sub ($store) {
    my $node = start_node($store);
    my $new  = start_node();
    my $run  = 0;
    for my $query ( 'format=csv', 'format=jsonl', 'format=csv&tag=t', 'format=jsonl&deleted=false' ) {
        my @codes = map { $_ . ++$run } qw(a b c x y z);
        $node->create( code => $_, tags => ['t'] ) for @codes;
        $node->api( DELETE => "links/$_" ) for @codes[ 3 .. 5 ];
        my ( $early, $late ) = @codes[ 2, 1 ];
        my $last_seen = $query =~ /&/ ? $late : $codes[3];
        my $file      = paged_export( $node, $query, sub ($text) {
            $node->api( DELETE => "links/$early" ) if $text =~ /\b$early\b/;
            $node->api( DELETE => "links/$late" )  if $text =~ /\b$last_seen\b/;
        } );
        is ctl( $new, import => file_of($file) )->{status}, 0, "pages of $query join into a whole export";
        is answers( $new, @codes[ 0 .. 2 ] ), '302 410 410', 'and the links that were deleted meanwhile arrive deleted';
    }

    for my $query ( 'format=csv', 'format=jsonl&tag=moving' ) {
        my ( $from, $to ) = ( start_node(), start_node() );
        $from = $node if $query =~ /tag/;
        $from->create( code => $_, tags => ['moving'], external_id => $_ ) for qw(ahead first second held behind revived late), 'listed';
        must $from->api( DELETE => "links/$_" ) for qw(revived listed);
        $from->api( DELETE => 'links/' . $from->create( code => $_ )->{code} ) for qw(zy zz);
        my %steps = (
            behind => sub {
                must $from->api( PATCH => "links/$_", { code => "$_-new" } ) for qw(behind held ahead);
                must $from->api( POST  => 'links/revived/undelete' );
            },
            first => sub { must $from->api( PATCH => 'links/late', { code => 'late-new' } ) },
            ( $query =~ /tag/ ? 'second' : 'listed' ) => sub { must $from->api( POST => 'links/listed/undelete' ) },
        );
        my $file = paged_export( $from, $query, sub ($text) { delete( $steps{$_} )->() for grep { $text =~ /\b$_\b/ } sort keys %steps } );
        is ctl( $to, import => file_of($file) )->{status}, 0, "links are renamed and undeleted during $query";
        is answers( $to, qw(behind-new held-new ahead-new late-new revived listed) ), join( q{ }, (302) x 6 ), 'and none is lost';
        is answers( $to, qw(behind held ahead late) ),                                join( q{ }, (410) x 4 ), 'their old codes arrive deleted';
        is scalar( grep {/ahead-new/} split /^/, $file ), 1, 'one that the walk had yet to reach is listed once';
    }
};

subtest 'codes that differ only in case' => sub {
    my $node = start_node();
    $node->create( code => 'Doc', password => 'sesame' );
    $node->create( code => $_ ) for qw(doc DOC Other);
    $node->api( DELETE => 'links/DOC' );
    my $file = file_of( ctl( $node, 'export' )->{out} );
    my $new  = Stack::Nginx->start( store => Stack::SQLite->start, server => 'shortlink_ignore_case on; client_max_body_size 800;' );
    is ctl_json( $new, import => $file, @{$_} )->{created}, 4, "all go into an empty store that ignores case (@{$_})" for ['--dry-run'], [];
    is answers( $new, qw(Doc doc DOC oTHER) ), '401 302 410 302', 'and each reaches its own link';
    is ctl_json( $new, import => $file )->{unchanged}, 4, 'also in a second run';
};

subtest 'listings' => sub {
    my $new  = start_node();
    my $page = $old->api( GET => 'links?limit=2' )->{json};
    like ctl( $new, import => file_of( JSON::PP->new->pretty->encode($page) ) )->{err}, qr/next_cursor/, 'a page says that more links follow';
    is ctl_json( $new, import => file_of( ctl( $old, qw(list --json --owner bob) )->{out} ) )->{created}, 2, 'the output of list goes in';
    is $new->api( POST => 'import', encode_json( $page->{links} ) )->{json}{unchanged}, 2, 'and so does an array';
};

subtest 'an export that is stopped' => sub {
    my $folder = scratch_folder();
    my $path   = write_file( "$folder/links.csv", 'earlier' );

    # The limit on a file's size ends the program with a signal, or, where that is ignored, fails the write.
    for my $setup ( 'ulimit -c 0', 'trap "" XFSZ' ) {
        my $run = ctl( $old, { under => [ 'bash', '-c', qq{$setup; ulimit -f 1; exec "\$@"}, 'bash' ] }, export => '-o', $path );
        isnt $run->{status}, 0, "it fails ($setup)";
        is_deeply [ read_file($path), grep {-f} glob "$folder/* $folder/.*" ], [ 'earlier', $path ], 'and leaves only the earlier file';
    }
};

subtest 'a line that is too long' => sub {
    my $long = 'a' x ( 9 << 20 );
    my $run  = ctl( $old, qw(edit good --password-file), file_of("$long\n") );
    like "$run->{status} $run->{err}", qr/^2 .*line 1 is longer than 8388608 bytes/, 'is no password';
    $run = ctl( $old, { input => "example.com/1\nexample.com/$long\nexample.com/3\n" }, 'create' );
    like "$run->{status} $run->{err}", qr/^1 .*line 2: it is longer than 8388608 bytes/, 'and no URL';
    like $run->{out},                  qr/\Ahttps\S+\n\nhttps\S+\n\z/,                   'while the other lines keep their places';
};

finish;
