use v5.36;
use utf8;
use lib 't/lib';

use Stack           qw(finish);
use Stack::Accounts qw(add_user log_in);
use Stack::Ctl      qw(ctl file_of);
use Test::More;

# The Argon2id hash of "a", which 1.0.0 took for a password.
my $HASH_OF_A = '$argon2id$v=19$m=8,t=1,p=1$MDEyMzQ1Njc4OWFiY2RlZg$ugi+ovIuExdcdinTAzRT/XFdfCm1Nj1CvN7IpS6X1QE';

my $store = Stack::SQLite->start;
my $node  = Stack::Nginx->start( store => $store );
my $key   = add_user( $node, 'ann' );

my %short = ( 'one letter' => 'a', 'seven letters' => 'abcdefg', 'seven Chinese characters' => '密' x 7, 'seven emoji' => '🔑' x 7 );
for my $what ( sort keys %short ) {
    my %fields  = ( password => $short{$what} );
    my @replies = (
        $node->api( POST  => 'users',       { name => 'bob', %fields } ),
        $node->api( PATCH => 'users/admin', \%fields ),
        $node->api( PATCH => 'users/ann',   \%fields, key => $key ),
    );
    is_deeply [ map { [ $_->{status}, $_->{json}{field}, $_->{json}{detail} =~ /at least (8) characters/ ] } @replies ],
        [ ( [ 400, 'password', 8 ] ) x 3 ], "a password of $what is refused on every route, with the rule";
}
is $node->api( GET => 'users/bob' )->{status}, 404, 'and no user is made';

for my $command ( [qw(user create bob)], [qw(user edit ann)] ) {
    my $run = ctl( $node, @{$command}, '--password-file', file_of("abcdefg\n") );
    like "$run->{status} $run->{err}", qr/\A[1-9].*at least 8 characters/s, "shortlinkctl @{$command} fails with the rule";
}

$node->api( PATCH => 'users/ann', { password => '密' x 8 } );
is log_in( $node, ann => '密' x 8 )->{status}, 200, 'eight characters are enough';

$store->sql("UPDATE shortlink_users SET password_hash = '$HASH_OF_A' WHERE name = 'ann'");
is log_in( $node, ann => 'a' )->{status}, 200, 'a short password that is stored still signs in';
is $node->api( POST => 'links', { url => 'https://example.com/', password => 'a' } )->{status}, 201, q{a link's password may be short};

finish;
