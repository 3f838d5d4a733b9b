use v5.36;
use lib 't/lib';

use List::Util qw(uniq);
use Stack qw(each_store finish in_parallel is_problem);
use Test::More;

my @GENERATORS = qw(random sequence hash snowflake);
my @DIGITS     = ( 0 .. 9, 'a' .. 'z', 'A' .. 'Z' );
my $LOCATIONS  = <<'END';
location /api/     { shortlink_api; }
location /lower/   { shortlink_api; shortlink_ignore_case on; shortlink_namespace lower; }
location /counted/ { shortlink_api; shortlink_generator sequence; shortlink_code_length 4; shortlink_code_max_length 8; shortlink_namespace counted; }
location /l/       { shortlink; shortlink_ignore_case on; shortlink_namespace lower; }
END

sub post ( $node, $path, $body ) {
    return $node->request( POST => $path, body => $body, headers => { authorization => "Bearer $Stack::Client::ADMIN_KEY" } );
}

# The codes of new links to one URL, or the errors.
sub batch ( $node, $prefix, @links ) {
    my $reply = post( $node, "/$prefix/v1/batch", { links => [ map { { url => 'https://example.com/', reuse => \0, %{$_} } } @links ] } );
    return map { $_->{code} // "error $_->{detail}" } @{ $reply->{json}{results} };
}

each_store sub ($store) {
    my @nodes = map { Stack::Nginx->start( store => $store, locations => $LOCATIONS, workers => $_ ) } 1, 2;
    my ( $one, $two ) = @nodes;

    my %codes;
    for my $phase ( 1, 2 ) {
        for my $generator (@GENERATORS) {
            push @{ $codes{$generator} }, in_parallel( 4, sub ($client) { batch( $nodes[ $client % 2 ], 'api', ( { generator => $generator } ) x 15 ) } );
        }
        $one->stop;
        $one->start;
    }
    for my $generator (@GENERATORS) {
        my $length = $generator eq 'snowflake' ? 11 : 7;
        is scalar( uniq grep {/\A[0-9a-zA-Z]{$length}\z/} @{ $codes{$generator} } ), 120, "$generator: unique across nodes and restarts";
        is scalar( grep {/\A[0-9a-z]+\z/} batch( $two, 'lower', ( { generator => $generator } ) x 40 ) ), 40, "$generator: lower case where case is ignored";
    }
    like( ( batch( $two, 'api', { generator => $_, code_length => 30 } ) )[0], qr/\A\w{30}\z/, "$_ honours code_length" ) for qw(random sequence hash);

    is_deeply [ batch( $one, 'counted', {}, {} ) ], [qw(a000 a001)], 'a location sets the generator and the length';
    is_deeply [ batch( $two, 'counted', {} ) ],     ['a0g8'],        'another node leases the next range';
    batch( $two, 'counted', map { { code => 'a0' . $DIGITS[ $_ / 62 ] . $DIGITS[ $_ % 62 ] } } 2 .. 999 );
    batch( $two, 'counted', map { { code => 'a0' . $DIGITS[ $_ / 62 ] . $DIGITS[ $_ % 62 ] } } 2000 .. 2061 );
    is_deeply [ batch( $one, 'counted', {} ) ], ['a0xg'], 'a sequence passes over a thousand aliases';
    is_problem post( $one, '/counted/v1/links', { url => 'https://example.com/', generator => 'snowflake' } ), 400, 'invalid_request',
        qr/"generator".*11 characters/, 'a snowflake is never cut to fit';

    my %hashed = ( url => 'https://example.com/hashed', generator => 'hash' );
    my $long   = $one->create( %hashed, code_length => 12 )->{code};
    is $one->create( %hashed, code_length => 9 )->{code}, substr( $long, 0, 9 ), 'a hash follows from the owner and the URL';
    my $alias = $one->create( code => substr $long, 0, 7 )->{code};
    isnt $two->create(%hashed)->{code}, $alias, 'and is salted again when an alias is in the way';

    my ($flake) = batch( $one, 'api', { generator => 'snowflake' } );
    $store->sql(q{UPDATE shortlink_leases SET next_free = 0 WHERE name = 'snowflake'});
    $store->sql(q{UPDATE shortlink_leases SET next_free = 3000000000000 WHERE name = 'snowflake/0'});
    $one->reload;
    my ($ahead) = batch( $one, 'api', { generator => 'snowflake' } );
    like $ahead, qr/\Ae/, 'a node number that was last used by a later clock goes on from there';
    my ($next) = grep { substr( $ahead, -1 ) eq $DIGITS[ $_ - 1 ] } keys @DIGITS;
    $alias = $one->create( code => substr( $ahead, 0, -1 ) . $DIGITS[$next] )->{code};
    is scalar( uniq $flake, $ahead, $alias, grep {/\A\w{11}\z/} batch( $one, 'api', { generator => 'snowflake' } ) ), 4, 'a snowflake passes an alias';

    my %short = ( url => 'https://example.com/short', code_length => 1, generator => 'sequence' );
    my $first = $one->create(%short)->{code};
    batch( $one, 'api', map { { code => $_ } } 'b' .. 'z' );
    is scalar( grep {/\A[b-z]\z|error/} batch( $two, 'api', map { { generator => $_, code_length => 1 } } qw(random hash) x 3 ) ), 0,
        'random and hash find the codes that aliases left';
    is scalar( grep { !/error/ } batch( $one, 'api', ( { generator => 'sequence', code_length => 1 } ) x 40 ) ), 30, 'a sequence finds every last one';
    is_problem $two->api( POST => 'links', { url => 'https://example.com/', generator => $_, code_length => 1 } ), 409, 'conflict',
        qr/greater code_length/, "$_: a full code space is a clear error"
        for qw(random sequence hash);
    is $two->create(%short)->{code}, $first, 'in which a link is still reused';

    is post( $one, '/lower/v1/links', { url => 'https://example.com/sale', code => 'SaLe' } )->{json}{code}, 'sale', 'an alias is stored in lower case';
    is $two->get("/l/$_")->{location}, 'https://example.com/sale', "and found as $_" for qw(SALE sale Sale);
    is post( $two, '/lower/v1/links', { url => 'https://example.com/', code => 'SALE' } )->{status}, 409, 'so no other spelling is free';
};

finish;
