# The paths that a prefix, or another spelling, must not take.
use v5.36;
use lib 't/lib';

use Stack qw(finish scratch_folder write_file);
use Test::More;

my $root = scratch_folder();
write_file( "$root/site.txt", 'site' );
my $node = Stack::Nginx->start(
    store     => Stack::SQLite->start,
    server    => "root $root; shortlink_code_charset path; shortlink_try;",
    locations => <<'END' );
location /      { try_files /site.txt =500; }
location /login { shortlink_reserved login; try_files /site.txt =500; }
location = /go  { shortlink $arg_to; }
location /api/  { shortlink_api; }
END

sub answer ($path) {
    my $reply = $node->get($path);
    return $reply->{location} // ( $reply->{status} == 200 ? $reply->{content} : $reply->{status} );
}

my $url = 'https://example.com';
$node->create( code => 'files/*', url => "$url/public/*" );
is answer('/go?to=files/a'), "$url/public/a", 'a path from a variable reaches a prefix';
is answer("/go?to=$_"), 404, "but $_ does not" for qw(files/../admin files/%2e%2e%2fadmin files/./a);

$node->create( code => q{*},        url => "$url/all" );
$node->create( code => 'Login',     url => "$url/spelt", ignore_case => \1 );
$node->create( code => 'login/old', url => "$url/old" );
is answer($_),           'site',     "the reserved $_ reaches no prefix and no other spelling" for qw(/login /login/form /login?a=1);
is answer('/login/old'), "$url/old", 'a link with the exact code keeps working';
is answer($_),           "$url/all", "$_ is not reserved" for qw(/logins /data/a /admin);

finish;
