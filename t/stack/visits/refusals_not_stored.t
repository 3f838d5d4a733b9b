use v5.36;
use lib 't/lib';

use Stack              qw(finish);
use Stack::Environment qw(scratch_folder write_file);
use Test::More;

my $pages = scratch_folder();
write_file( "$pages/lost.html", 'lost' );

my $old = Stack::Nginx->start( plain => 1, quiet => 1, locations => 'location / { expires 1y; return 301 https://old.example$request_uri; }' );

# Each location's error_page, and the status that it gives.
my %forms = (
    file     => [ '/lost.html',                  410 ],
    as_200   => [ '=200 /lost.html',             200 ],
    as_is    => [ '= /lost.html',                200 ],
    named    => [ '@lost',                       410 ],
    proxied  => [ '= @old',                      301 ],
    query    => [ '= /echo?from=page',           200 ],
    variable => [ '= /echo?from=$request_method', 200 ],
    url      => [ 'https://example.com/lost',    302 ],
    as_301   => [ '=301 https://example.com/lost', 301 ],
);
my $node = Stack::Nginx->start(
    store     => Stack::SQLite->start,
    server    => "root $pages; error_page 403 413 =200 /lost.html;",
    locations => join( q{}, map {"location /$_/ { shortlink; error_page 404 410 $forms{$_}[0]; }\n"} keys %forms ) . <<"END",
location = /lost.html { }
location = /echo      { return 200 \$args; }
location \@lost        { try_files /lost.html =500; }
location \@old         { proxy_pass http://@{[ $old->address ]}; }
location /denied/     { shortlink; deny all; }
location /foreign/    { deny all; }
location /small/      { shortlink_api; client_max_body_size 10; }
location /plain/      { shortlink; client_max_body_size 10; error_page 500 /lost.html; }
location /api/        { shortlink_api; }
location = /metrics   { shortlink_metrics; }
location = /health    { shortlink_health; }
END
);

sub caching ($reply) { return [ $reply->{status}, @{ $reply->{headers} }{qw(cache-control expires etag last-modified)} ] }
sub unstored ($status) { return [ $status, 'no-store', undef, undef, undef ] }

$node->create( code => $_, reuse => \0 ) for qw(live gone);
$node->api( DELETE => 'links/gone' );

for my $form ( sort keys %forms ) {
    my ( $page, $status ) = @{ $forms{$form} };
    is_deeply caching( $node->get("/$form/gone") ), unstored($status), "a 410 through error_page $page is not to be stored";
}
is_deeply caching( $node->get('/file/unknown') ), unstored(404), 'nor is a 404';
is $node->get('/query/gone')->{content},    'from=page', q{a page's address keeps its query};
is $node->get('/variable/gone')->{content}, 'from=GET',  'and its variables';

my $page = $node->get('/lost.html');
is_deeply caching( $node->get( '/as_200/gone', 'if-none-match' => $page->{headers}{etag} ) ), unstored(200),
    'a browser that kept the page is not told to go on using it';
is_deeply caching( $node->get('/denied/live') ), unstored(200), q{nginx's own refusal of a visit is not to be stored};
is_deeply caching( $node->request( POST => '/small/v1/links', body => 'x' x 20 ) ), unstored(200), 'nor is a 413 through error_page';
is_deeply caching( $node->request( POST => '/plain/live',     body => 'x' x 20 ) ), unstored(413), q{nor one with nginx's page};
is_deeply caching( $node->request( DELETE => $_ ) ), unstored(405), "nor the 405 of $_" for qw(/health /metrics /plain/live);

is $page->{headers}{'cache-control'}, undef, 'the page at its own address is left alone';
is_deeply caching( $node->get('/foreign/') ), caching($page), q{and so is another location's refusal};

finish;
