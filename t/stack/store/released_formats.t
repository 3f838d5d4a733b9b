# What a released version stored opens whole. The files in t/data/formats/VERSION/ never change.
use v5.36;
use utf8;
use lib 't/lib';

use File::Copy qw(copy);
use File::Glob qw(bsd_glob);
use JSON::PP;
use Stack      qw(each_store eventually_is finish project_root read_file);
use Test::More;

# Later versions may add fields, so only those that were there are compared.
sub fields_of ( $wanted, $got ) {
    return { map { $_ => fields_of( $wanted->{$_}, $got->{$_} ) } keys %{$wanted} } if ref $wanted eq 'HASH' && ref $got eq 'HASH';
    return [ map { fields_of( $wanted->[$_], $got->[$_] ) } keys @{$got} ]          if ref $wanted eq 'ARRAY' && ref $got eq 'ARRAY';
    return $got;
}

sub opens_whole ( $folder, $store ) {
    my $name = lc $store->name;
    $name eq 'sqlite' ? copy( "$folder/sqlite.db", $store->path ) : $store->sql( read_file("$folder/$name.sql") . 'DO 0' );
    my $node = Stack::Nginx->start(
        store => $store,
        http  => 'shortlink_base_url https://s.example/; shortlink_purge expired=off click_log=off;'
    );

    my $replies = decode_json( read_file("$folder/$name.json") );
    is_deeply fields_of( $replies->{$_}, $node->api( GET => $_ )->{json} ), $replies->{$_}, "GET $_" for sort keys %{$replies};

    is $node->get('/%E6%B4%BB%E5%8A%A8?a=1')->{location}, 'https://example.com/plain?a=1', 'a link redirects';
    is $node->get('/deleted')->{status}, 410, 'a deleted one is gone';
    is $node->get('/blocked')->{status}, 403, 'a block holds';
    is $node->request( POST => '/locked', body => 'password=open+sesame', headers => { 'content-type' => 'application/x-www-form-urlencoded' } )->{status},
        302, 'a link\'s password fits';
    is $node->api( POST => 'login', { name => 'ann', password => 'a long password' }, key => undef )->{status}, 200, 'a user\'s password fits';
    is $node->api( POST => 'links', { url => 'https://example.com/reused', generator => 'sequence' }, key => 'anns-stored-key' )->{status},
        200, 'a key works, and its link is reused';

    my $before = $node->api( GET => 'links/counted' )->{json}{clicks};
    $node->stop;
    copy( $_, $node->folder . '/shortlink_temp/' ) for bsd_glob "$folder/*.clicks";
    $node->start;
    eventually_is sub { $node->api( GET => 'links/counted' )->{json}{clicks} - $before }, 2, 'the clicks in a spool file are counted';
    return;
}

my @folders = bsd_glob project_root() . '/t/data/formats/*';
@folders = grep { -e "$_/sqlite.db" } @folders;
ok scalar @folders, 'there are stored files';
for my $folder (@folders) {
    each_store sub ($store) { opens_whole( $folder, $store ) };
}

finish;
