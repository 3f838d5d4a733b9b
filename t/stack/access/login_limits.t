# The limits on wrong passwords that span several names or several clients. login.t has the other two.
use v5.36;
use lib 't/lib';

use Stack           qw(finish tally);
use Stack::Accounts qw(add_user log_in $BEHIND_PROXY $CHEAP_HASH);
use Test::More;

my $store = Stack::SQLite->start;
my $node  = Stack::Nginx->start( store => $store, http => $BEHIND_PROXY );
my @crowd = map {"user$_"} 1 .. 9;
add_user( $node, $_ ) for @crowd, qw(regular stranger victim);
$store->sql("UPDATE shortlink_users SET password_hash = '$CHEAP_HASH'");

sub try_login ( $name, $password, $address ) { return log_in( $node, $name, $password, headers => { 'x-forwarded-for' => $address } )->{status} }
sub right     ( $name, $address )            { return try_login( $name, 'hush-password', $address ) }

# Five tries stay below the limit for one client and one name.
sub five_wrong ( $name, $address ) { return map { try_login( $name, "wrong $_", $address ) } 1 .. 5 }

subtest 'one client that tries many names' => sub {
    is right( regular => '192.0.2.1' ), 200, 'is shared with a user who logs in';
    is_deeply tally( map { five_wrong( $_, '192.0.2.1' ) } @crowd ), { 401 => 40, 429 => 5 }, 'gets forty wrong passwords';
    is right( stranger => '192.0.2.1' ), 429, 'after which a right guess does not show';
    is right( regular  => '192.0.2.1' ), 200, 'a name that has logged in from there still does';
    is right( stranger => '192.0.2.2' ), 200, 'and other clients are not affected';
};

subtest 'one name that many clients try' => sub {
    is right( victim => '192.0.2.3' ), 200, 'has logged in before';
    is_deeply tally( map { five_wrong( victim => "198.51.100.$_" ) } 1 .. 21 ), { 401 => 100, 429 => 5 }, 'gets a hundred wrong passwords';
    is right( victim   => '192.0.2.4' ), 429, 'after which a right guess does not show';
    is right( victim   => '192.0.2.3' ), 200, 'the client that has logged in with it still does';
    is right( stranger => '192.0.2.4' ), 200, 'and other names are not affected';
};

finish;
