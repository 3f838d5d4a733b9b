# Runs the configurations of the recipes as they stand, with only their addresses and paths changed.
use v5.36;
use lib 't/lib';

use Packaging          qw(attempt);
use Stack              qw(finish free_port project_root read_file scratch_folder write_file);
use Stack::Clicks      qw(%AGENT);
use Stack::Environment qw(module_path nginx_binary);
use Stack::Example;
use Stack::Site;
use Test::More;

my $root = project_root();
my $app  = Stack::Site->start;

sub snippets ( $page, $language ) { return read_file("$root/$page") =~ /^```$language\n(.*?)^```/msg }

subtest q{the README's first configuration} => sub {
    my $nginx = Stack::Example->start( text => ( snippets( 'README.md', 'nginx' ) )[0] );
    is $nginx->get('/spring')->{location}, 'https://example.com/sale', 'redirects';
};

subtest 'configured-links.md' => sub {
    my ( $text, $links, $error ) = map { snippets( 'docs/configured-links.md', $_ ) } qw(nginx csv text);
    my $nginx = Stack::Example->new( text => $text );
    my $file  = write_file( $nginx->folder . '/links.csv', "${links}old,ftp://example.com/\n" );
    like $nginx->test_configuration, qr/\Q@{[ $error =~ s{.*emerg. (.*) \S+:3\n}{$1 $file:3}r ]}\E/, 'a bad line gets the error that is shown';
    write_file( $file, $links );
    $nginx->start;
    is_deeply [ map { $nginx->get( $_, 'user-agent' => $AGENT{iphone} )->{location} } qw(/docs?a=1 /sale /app /spring) ],
        [qw(https://example.com/manual/?a=1 https://example.com/ https://apps.example/ios https://example.com/spring)], 'each link redirects';
};

subtest 'in-front-of-a-site.md' => sub {
    my ( $try, $lookup, $cdn ) = snippets( 'docs/in-front-of-a-site.md', 'nginx' );
    my $pages = scratch_folder();
    write_file( "$pages/about.html", 'about' );
    my $nginx = Stack::Example->start( text => $try, changes => { '/var/www/site' => $pages, '127.0.0.1:3000' => $app->address } );
    my $link  = $nginx->create;
    is $link->{short_url},                         $nginx->url("/$link->{code}"), q{a short URL is on the site's domain};
    is $nginx->get("/$link->{code}")->{location}, 'https://example.com/',        'and redirects';
    is $nginx->get('/about.html')->{content},      'about',                       'a file is served';
    like $nginx->get('/cart')->{content}, qr{\Asite: GET /cart }, 'and the application gets the rest';

    $nginx = Stack::Example->start( text => $lookup, changes => { '127.0.0.1:3000' => $app->address } );
    like $nginx->get('/get/report')->{content}, qr{\Asite: GET /files/report-2031[.]pdf }, 'a destination is fetched';
    is_deeply [ map { $_->{status} } $nginx->get('/get/other'), $nginx->get( '/get/report', 'user-agent' => $AGENT{crawler} ) ], [ 404, 403 ],
        'but not for another code or a crawler';

    $nginx = Stack::Example->start( text => $cdn );
    is_deeply [ map { $nginx->get($_)->{headers}{'cache-control'} } qw(/spring /sale) ], [qw(max-age=600 no-store)], 'a CDN may keep one of the two';
};

# Test::Nginx finishes its suite in an END block, so each file runs in a process of its own.
sub passes ( $title, $test, %environment ) {
    my ( $port, $folder ) = ( free_port(), scratch_folder() );
    %environment = ( BINARY => nginx_binary(), SERVROOT => "$folder/servroot", SERVER_PORT => "127.0.0.1:$port", CLIENT_PORT => $port, %environment );
    local @ENV{ map {"TEST_NGINX_$_"} keys %environment } = values %environment;
    my ( $status, $output ) = attempt( $^X, '-I', "$root/t/lib", write_file( "$folder/example.t", $test ) );
    return like "$status\n$output", qr/\A0\n.*^ok 1\b.*^1[.][.][1-9]/ms, $title;
}

my ($first) = snippets( 'docs/test-nginx.md', 'perl' );
my %suite = map { $_ => read_file("$root/conf/test-nginx/$_") } qw(api.t links.t);
SKIP: {
    skip 'Test::Nginx is not installed', 6 if !grep { -f "$_/Test/Nginx/Socket.pm" } @INC;

    # After a reload, Test::Nginx calls curl with an address before the port, and here the port has one already.
    my $shims = scratch_folder();
    chmod oct(755), write_file( "$shims/curl", qq{#!/bin/bash\nPATH=\${PATH#*:} exec curl --noproxy '*' "\${@/127.0.0.1:127.0.0.1/127.0.0.1}"\n} );
    local $ENV{PATH} = "$shims:$ENV{PATH}";
    for my $hup ( 0, 1 ) {
        passes "the block of test-nginx.md passes under Test::Nginx, with USE_HUP=$hup", $first =~ s{/usr/lib/\S+[.]so}{module_path()}er, USE_HUP => $hup;
        passes "and so does conf/test-nginx/$_", $suite{$_}, USE_HUP => $hup, LOAD_MODULES => module_path() for sort keys %suite;
    }
}
passes "the blocks of $_ pass under the runner of the project's own t/*.t",
    $suite{$_} =~ s/use Test::Nginx::Socket 'no_plan';/use Test::Shortlink;/r =~ s/repeat_each\(2\);//r
    for sort keys %suite;

finish;
