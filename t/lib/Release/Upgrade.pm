package Release::Upgrade;

# nginx's binary upgrade from one build's module to another's, while visitors and a writer keep it busy.

use v5.36;

use Exporter qw(import);
use Release::Daemon;
use Stack         qw(repeat_during tally wait_until);
use Stack::Clicks qw(spool_files);
use Test::More;

our @EXPORT_OK = qw(upgrades_under_load);

# Old workers answer 503 once a migration has stopped them.
sub clicks ($node) {
    return wait_until( 'the link', sub { my $reply = $node->api( GET => 'links/abc' ); $reply->{success} && $reply->{json} } )->{clicks};
}

sub await_more_clicks ($node) {
    my $before = clicks($node);
    return wait_until( 'more clicks', sub { clicks($node) > $before } );
}

# The first client visits, and the second creates links. Returns what was asked, and the status.
sub ask ( $node, $client ) {
    return [ visit => $node->get('/abc')->{status} ] if $client == 1;
    return [ create => $node->api( POST => 'links', { url => 'https://example.com/', reuse => \0, tags => ['new'] } )->{status} ];
}

sub upgrades_under_load ( $old, $new, $store ) {
    my $node = Release::Daemon->start( build => $old, store => $store );
    ok $node->has_loaded($old), 'nginx starts with the released module';
    $node->create( code => 'abc' );

    my $upgrade = sub () {
        await_more_clicks($node);
        my $old_master = $node->start_new_master($new);
        await_more_clicks($node);
        $node->quit($old_master);
        await_more_clicks($node);
    };
    my %statuses;
    push @{ $statuses{ $_->[0] } }, $_->[1] for repeat_during( 2, sub ($client) { ask( $node, $client ) }, $upgrade );
    my ( $visits, $creates ) = @statuses{qw(visit create)};

    ok $node->has_loaded($new), 'its new master has the new one';
    is_deeply tally( @{$visits} ),  { 302 => scalar @{$visits} },  'every visit is redirected';
    my $accepted = grep { $_ == 201 } @{$creates};
    is $creates->[-1], 201, 'creates are accepted again once the old workers have gone';
    is $node->api( GET => 'export?format=jsonl&tag=new', undef, raw => 1 )->{content} =~ tr/\n//, $accepted, 'and exactly those that were accepted are stored';
    wait_until( 'all clicks', sub { clicks($node) >= @{$visits} && !spool_files($node) } );
    is clicks($node), scalar @{$visits}, 'every click is counted once';
    $node->quit;
    return is_deeply [ $node->alerts ], [], 'nginx logs no alert';
}

1;
