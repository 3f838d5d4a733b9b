use v5.36;
use utf8;
use lib 't/lib';

use Encode             qw(encode);
use Fleet              qw(destination url_for);
use Stack              qw(each_store eventually_is finish is_problem wait_until);
use Stack::Accounts    qw(add_user must);
use Stack::Pair;
use Test::More;

# Case is ignored everywhere but under /exact/.
my $LOCATIONS = <<'END';
location /           { shortlink; shortlink_ignore_case on; }
location /api/       { shortlink_api; shortlink_ignore_case on; }
location /exact/     { shortlink; }
location /exact/api/ { shortlink_api; }
location /narrow/    { shortlink; shortlink_code_max_length 7; shortlink_reserved LongerThanSeven; }
END
my $LONG = 'The-Annual-Report-Of-The-Year-';

sub escaped ($code) { return encode( 'UTF-8', $code ) =~ s/([^\w-])/sprintf '%%%02X', ord $1/ager }

# Makes links where case matters, and returns their codes. Each goes to a URL that ends in its code.
sub make_exact ( $node, @links ) {
    my @fields = map { ref ? $_ : { code => $_ } } @links;
    my $reply  = $node->request(
        POST    => '/exact/api/v1/batch',
        body    => { links       => [ map { { url => url_for( $_->{code} // q{} ), reuse => \0, %{$_} } } @fields ] },
        headers => { 'x-api-key' => $Stack::Client::ADMIN_KEY }
    );
    return map { $_->{code} // die "cannot create a link: $_->{detail}\n" } @{ must($reply)->{results} };
}

sub destinations ( $node, @codes ) { return [ map { destination( $node, escaped($_) ) } @codes ] }

sub visits ($pair) {
    my ( $one, $two ) = $pair->nodes;
    $pair->every_tier_says( "/$_->[0]", '302 ' . url_for( $_->[1] ), "/$_->[0] reaches $_->[1]" )
        for [qw(Doc Doc)], [qw(doc Doc)], [qw(DOC Doc)], [qw(Sale Sale)], [qw(sale sale)];
    is_deeply destinations( $two, 'SALE' ), [404], 'a third spelling reaches neither of two links';
    is destination( $two, 'exact/doc' ), 404, 'where case matters, another spelling reaches nothing';

    my @codes = make_exact( $one, map { { url => url_for("r$_") } } 1 .. 40 );
    is_deeply destinations( $two, @codes, map {uc} @codes ), [ ( map {"r$_"} 1 .. 40 ) x 2 ], 'random codes reach their links in any case';
    is_deeply destinations( $two, uc "${LONG}7", lc "${LONG}21" ), [ "${LONG}7", 404 ], 'so does a long code among many that start alike';
    is_deeply destinations( $two, qw(пРИВЕТ ΟΔΟΣ éTÉ) ), [ map { escaped($_) } qw(Привет Οδος Été) ], 'and one in any script';

    $pair->edit( 'DOC', url => url_for('edited') );
    $pair->every_tier_says( "/$_", '302 ' . url_for('edited'), "an edit reaches /$_" ) for qw(doc Doc exact/Doc);
    make_exact( $one, 'DOC' );
    is_deeply destinations( $one, qw(DOC Doc doc) ), [ 'DOC', 'edited', 404 ], 'a spelling that is created later is its own link at once';
    eventually_is sub { join q{ }, @{ destinations( $two, qw(DOC Doc doc) ) } }, 'DOC edited 404', 'and then on other nodes';

    make_exact( $one, { code => 'Once', max_clicks => 1 }, { code => 'Locked', password => 'blue heron' } );
    is_deeply destinations( $one, qw(ONCE once Once) ), [ 'Once', 410, 410 ], 'all spellings share a click limit';
    eventually_is sub { must( $one->api( GET => 'links/Once' ) )->{clicks} }, 1, 'and their clicks count for the link';
    my %form = ( 'content-type' => 'application/x-www-form-urlencoded' );
    is_deeply [ map { $two->request( POST => '/locked', body => "password=$_+heron", headers => \%form )->{status} } qw(grey blue) ], [ 401, 302 ],
        'and a password';

    is_deeply [ map { destination( $two, "narrow/$_" ) } qw(LongerThanSeven NeverCreated) ], [ 'LongerThanSeven', 400 ],
        'a link outlives a lower limit on length and a reserved word';
    return;
}

sub api ($node) {
    is_deeply [ map { $node->api( GET => "links/$_" )->{json}{code} } qw(Sale sale SALE report) ], [ 'Sale', 'sale', undef, 'Report' ],
        'the API finds the link that a visitor would';
    is $node->api( GET => "links/REPORT/$_" )->{status}, 200, "and its $_" for qw(stats qr.svg);
    is $node->api( DELETE => 'links/SALE' )->{status},   404, 'a third spelling deletes nothing';

    my $import = sub ( $query, @rows ) {
        my $file = join q{}, "code,url\n", map { "$_->[0]," . url_for( $_->[1] ) . "\n" } @rows;
        return [ @{ must $node->api( POST => "import?$query", $file, headers => { 'content-type' => 'text/csv' } ) }{qw(created unchanged overwritten)} ];
    };
    is_deeply $import->( "dry_run=$_", map { [ $_, $_ ] } qw(Sale sale Report) ), [ 0, 3, 0 ], "an import knows its links, with dry_run=$_" for qw(true false);
    is_deeply $import->( 'overwrite=true', [qw(Sale new)], [qw(SALE third)], [qw(REPORT newer)] ), [ 0, 0, 2 ], 'and overwrites those that its codes reach';
    is_deeply destinations( $node, qw(Sale sale Report) ), [qw(new sale newer)], 'and no others';

    must $node->api( DELETE => "links/$_" ) for qw(Sale report);
    is_deeply destinations( $node, qw(Sale sale REPORT) ), [ 410, 'sale', 410 ], 'a DELETE removes only the link that it names';

    my $stranger = add_user( $node, 'stranger' );
    is_problem $node->api( POST => 'links', { url => url_for('x'), code => $_ }, key => $stranger ), 409, 'code_taken', qr/taken|deleted/, "$_ is taken"
        for qw(Locked locked REPORT ПРИВЕТ οδοσ), "\N{KELVIN SIGN}ilo", uc "${LONG}12";

    make_exact( $node, 'A' .. 'Z' );
    is_deeply [ grep { !/\A\d\z/ } map { $node->create( generator => $_, code_length => 1, reuse => \0 )->{code} } qw(sequence random hash) ], [],
        'no generator issues another spelling of a code';
    return;
}

each_store sub ($store) {
    my $pair = Stack::Pair->start( store => $store, locations => $LOCATIONS, http => 'shortlink_bloom links=1000;' );
    my ($node) = $pair->nodes;
    make_exact( $node, qw(Doc Sale sale Report Kilo Привет Οδος Été LongerThanSeven), map {"$LONG$_"} 1 .. 20 );
    visits($pair);
    api($node);
    return if !$store->isa('Stack::MariaDB');

    $node->create( code => 'plain', url => url_for('plain') );
    destinations( $node, qw(plain Kilo sale) );
    $store->crash;
    wait_until( 'the outage to be noticed', sub { destination( $node, 'unknown' ) eq '503' } );
    is_deeply destinations( $node, qw(PLAIN Plain kilo KILO sale SALE) ), [ qw(plain plain Kilo Kilo sale), 503 ],
        'a link that was visited in one spelling is served in all through an outage';
};

finish;
