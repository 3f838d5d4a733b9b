# Receivers that are down, slow or wrong. The cases share one node, and each has a path and a webhook of its own.
use v5.36;
use lib 't/lib';

use List::Util qw(uniq);
use Stack      qw(eventually eventually_is eventually_like finish wait_until);
use Stack::Certificate qw(make_certificate);
use Stack::Clicks      qw(metric);
use Stack::Receiver;
use Test::More;

my $store    = Stack::SQLite->start;
my $receiver = Stack::Receiver->start;
my $tls      = make_certificate('IP:127.0.0.1');
my $door     = Stack::Server->new;
my $node     = Stack::Nginx->start( store => $store, workers => 1,
    server => 'listen ' . $door->address . " ssl; ssl_certificate $tls->{cert}; ssl_certificate_key $tls->{key};" );

my %answers = (
    healthy    => [],
    silent     => [ hang    => 1 ],
    endless    => [ status  => 200, endless => 1 ],
    redirects  => [ status  => 307, headers => { location => $receiver->url('/elsewhere') } ],
    broken     => [ status  => 500 ],
    overloaded => [ status  => 503, headers => { 'retry-after' => 1800 } ],
    gone       => [ status  => 410 ],
    picky      => [ status  => 422, only => '"first"' ],
);
my %id = map { $_ => $receiver->subscribe( $node, "/$_", 'link.created' )->{id} } keys %answers;
$receiver->answer( "/$_", @{ $answers{$_} } ) for keys %answers;
$id{untrusted} = $node->api( POST => 'webhooks', { url => 'https://' . $door->address . '/hook?token=hush' } )->{json}{id};
$node->create( code => $_ ) for qw(first second third);

sub hook  ($name) { return $node->api( GET => "webhooks/$id{$name}" )->{json} }
sub codes ($name) { return join q{ }, map { $_->{data}{code} } $receiver->messages("/$name") }

sub mend ($name) {
    $receiver->answer("/$name");
    return $node->api( POST => "webhooks/$id{$name}/retry" );
}

eventually_is sub { codes('healthy') },          'first second third', 'no receiver holds up another';
eventually_is sub { hook('endless')->{delivered} }, 3,                 'a reply that never ends is cut off, and its status counts';

eventually_is sub { hook('redirects')->{last_result}{status} }, 307, 'a redirect is a failure';
is scalar $receiver->requests('/elsewhere'), 0, 'and is not followed';

eventually_like sub { hook('untrusted')->{last_result}{error} }, qr/certificate/, 'a certificate is verified';
eventually_like sub { $node->error_log }, qr/the webhook $id{untrusted} is not delivered: .*certificate/, 'the log names the webhook and the cause';
unlike $node->error_log, qr/hush/, 'but not its URL';

eventually_is sub { hook('gone')->{state} }, 'paused', '410 pauses a webhook';
eventually_is sub { hook('overloaded')->{state} }, 'failing', 'any other failure shows too';

wait_until( 'four attempts', sub { hook('broken')->{failed} >= 4 } );
my @tries = grep { $_->{message}{data}{code} eq 'first' } $receiver->requests('/broken');
is scalar( uniq map {"$_->{id} $_->{body}"} @tries ), 1, 'a retry has the same id and body';
cmp_ok $tries[$_]{time} - $tries[ $_ - 1 ]{time}, '>=', 0.7 * 2**( $_ - 1 ), "retry $_ backs off" for 1 .. 3;
is_deeply [ map { scalar $receiver->requests("/$_") } qw(gone overloaded) ], [ 1, 1 ], 'a pause and Retry-After are kept to';

my $broken = hook('broken');
is_deeply [ @{$broken}{qw(state backlog delivered)}, $broken->{last_result}{status} ], [ 'failing', 3, 0, 500 ], 'the API shows the backlog and the last result';
ok $broken->{waiting_since} && $broken->{next_attempt_at}, 'and since when and until when it waits';
eventually sub { metric( $node, 'webhook_delay_seconds' ) >= 4 }, 'and so does a metric';

for my $name (qw(gone overloaded)) {
    mend($name);
    eventually_is sub { codes($name) }, 'first second third', "after a retry by hand, all that waited for '$name' arrives in order";
}
eventually_is sub { join q{ }, map { $_->{status} } @{ $node->api( GET => "webhooks/$id{gone}/deliveries" )->{json}{deliveries} } },
    '204 204 204 410', 'the deliveries and failures are listed, newest first';

eventually_is sub { codes('picky') }, 'second third', 'a message that is always refused lets the others pass';
eventually_is sub { hook('picky')->{backlog} }, 1, 'but is kept';
mend('picky');
eventually_is sub { codes('picky') }, 'second third first', 'until it is taken';

eventually_like sub { hook('silent')->{last_result}{error} }, qr/timed out/, 'a receiver that never answers is given up on';

$store->sql("UPDATE shortlink_webhook_queue SET id = 'msg_000000000000000001' || SUBSTR(id, 23) WHERE hook_id = $id{redirects} AND body LIKE '%\"third\"%'");
eventually_is sub { metric( $node, 'webhook_messages_dropped_total' ) }, 1, 'a message is dropped once it is 30 days old';
is hook('redirects')->{backlog}, 2, 'and the others stay';

$node->api( DELETE => "webhooks/$_" ) for values %id;
is $store->sql("SELECT COUNT(*) FROM shortlink_webhook_$_"), 0, "deleted webhooks leave no $_" for qw(queue deliveries);
eventually_is sub { metric( $node, 'webhook_delay_seconds' ) }, 0, 'and no delay';

finish;
