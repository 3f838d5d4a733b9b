# Runs the flows of t/browser/flows/ in one Chromium. SHORTLINK_SCREENSHOTS=DIR keeps a picture of every page.
use v5.36;
use lib 't/lib';

use JSON::PP;
use Stack qw(finish project_root read_file scratch_folder);
use Stack::Process;
use Test::More;

my $node = Stack::Nginx->start(
    store  => Stack::SQLite->start,
    redis  => Stack::Redis->start,
    server => 'shortlink_clicks log; shortlink_country $http_x_country; set_real_ip_from 127.0.0.1;',
);

my $folder  = scratch_folder();
my @command = ( 'node', project_root() . '/t/browser/run.js', $node->url, $Stack::Client::ADMIN_KEY, "$folder/results" );
my $status  = Stack::Process->start( "$folder/log", @command )->await(900);

for my $result ( map { decode_json($_) } split /\n/, -e "$folder/results" ? read_file("$folder/results") : q{} ) {
    is $result->{failure}, q{}, $result->{title};
}
is $status, 0, 'the browser gets through all flows' or diag read_file("$folder/log");

finish;
