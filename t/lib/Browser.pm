package Browser;

# Runs a folder of flows in one Chromium, and makes a test of each.

use v5.36;

use Exporter qw(import);
use JSON::PP;
use Stack qw(project_root read_file scratch_folder wait_until);
use Stack::Process;
use Test::More;

our @EXPORT_OK = qw(run_flows);

# $flows is a folder in t/browser/. The orders are what a flow can have done to the servers, by `server.order(NAME)`.
sub run_flows ( $flows, $url, %orders ) {
    my $folder  = scratch_folder();
    my @command = ( 'node', project_root() . '/t/browser/run.js', $flows, $url, $Stack::Client::ADMIN_KEY, $folder );
    my $browser = Stack::Process->start( "$folder/log", @command );
    my $serve   = sub {
        for my $name ( grep { -e "$folder/$_" } keys %orders ) {
            $orders{$name}->();
            unlink "$folder/$name";
        }
        return !$browser->is_running;
    };
    wait_until( 'the flows to end', $serve, 3600 );

    my @results = map { decode_json($_) } split /\n/, -e "$folder/results" ? read_file("$folder/results") : q{};
    for my $result (@results) {
    SKIP: {
            skip "SHORTLINK_FLOWS leaves out: $result->{title}", 1 if $result->{skipped};
            is $result->{failure}, q{}, $result->{title};
        }
    }
    ok scalar( grep { !$_->{skipped} } @results ), 'there were flows to run';
    is $browser->status, 0, 'the browser gets through them all' or diag read_file("$folder/log");
    return;
}

1;
