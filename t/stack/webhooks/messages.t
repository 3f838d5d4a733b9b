# What webhooks are sent, and their routes and commands.
use v5.36;
use utf8;
use lib 't/lib';

use List::Util      qw(sum0);
use Stack           qw(each_store eventually_is finish is_problem scratch_folder wait_until);
use Stack::Accounts qw(add_user);
use Stack::Clicks   qw(flood metric %AGENT);
use Stack::Ctl      qw(ctl ctl_json);
use Stack::Receiver;
use Test::More;

sub await_messages ( $receiver, $path, $count ) {
    return @{ wait_until( "$count messages at $path", sub { my @got = $receiver->messages($path); @got >= $count && \@got } ) };
}

sub summary (@messages) { return [ map {"$_->{type} $_->{data}{code}"} @messages ] }

each_store sub ($store) {
    my $receiver = Stack::Receiver->start;
    my ( $node, $other ) = map { Stack::Nginx->start( store => $store, workers => 1 ) } 1, 2;
    $other->create( code => 'earlier' );
    my $deletions = $receiver->subscribe( $node, '/deletions', 'link.deleted' );
    my $hook      = $receiver->subscribe( $node, '/links', qw(link.created link.updated link.deleted) );

    $other->create( code => 'spring', url => 'https://example.com/old', title => qq{春 "\x{1F338}"\n}, password => 'open sesame' );
    $node->api( PATCH  => 'links/spring', { url => 'https://example.com/new', password => 'other words' } );
    $node->api( PATCH  => 'links/spring', { url => 'nonsense' } );
    $node->api( DELETE => 'links/spring' );
    my $code = ( map { $node->create( url => 'https://example.com/twice' )->{code} } 1, 2 )[0];
    $node->api( POST => 'import', "code,url,deleted\nburied,,true\nimported,https://example.com/,\n", headers => { 'content-type' => 'text/csv' } );

    my @messages = await_messages( $receiver, '/links', 5 );
    is_deeply summary(@messages), [ map( {"link.$_ spring"} qw(created updated deleted) ), "link.created $code", 'link.created imported' ],
        'each change since the webhook was made arrives in order, whichever node made it; a refused or reused one does not';
    is_deeply [ @{ $messages[0]{data} }{qw(namespace url title actor owner)} ], [ 'default', 'https://example.com/old', qq{春 "\x{1F338}"\n}, 'admin', 'admin' ],
        'with the link as it was then';
    is_deeply $messages[1]{data}{changes}{url}, { from => 'https://example.com/old', to => 'https://example.com/new' }, 'an edit says what changed';
    is $messages[2]{data}{url}, 'https://example.com/new', 'a deletion says what went';
    like $messages[0]{timestamp}, qr/\A\d{4}-\d\d-\d\dT[\d:.]+Z\z/, 'and each has its time';
    is_deeply [ grep { !$_->{is_signed} } $receiver->requests('/links') ], [], 'the Standard Webhooks library accepts every signature';
    is_deeply [ grep { $_->{body} =~ /sesame|other words|argon2/ } $receiver->requests('/links') ], [], 'no password is sent';
    is_deeply summary( await_messages( $receiver, '/deletions', 1 ) ), ['link.deleted spring'], 'a webhook gets only its events';

    is_deeply [ map { $_->{data}{short_url} } @messages[ 0 .. 2 ] ], [ map { $_->url('/spring') } $other, $node, $node ], 'messages have the short URL';

    $receiver->answer( '/deletions', secret => $hook->{secret} );
    $node->api( DELETE => 'links/imported' );
    await_messages( $receiver, '/deletions', 2 );
    ok !( $receiver->requests('/deletions') )[-1]{is_signed}, 'and has a secret of its own';
    is summary( await_messages( $receiver, '/links', 6 ) )->[5], 'link.deleted imported', 'a deleted code in an import is no new link';
    $node->api( DELETE => "webhooks/$_->{id}" ) for $hook, $deletions;

    $node->api( POST => 'batch', { links => [ map { { code => "link-$_", url => 'https://example.com/' } } 1 .. 900 ] } );
    $receiver->subscribe( $node, '/clicks', 'link.clicked' );
    $node->get( '/earlier', 'user-agent' => $AGENT{crawler} );
    flood( $other, 2700, sub ($number) { ( '/link-' . ( 1 + $number % 900 ), "User-Agent: $AGENT{chrome}" ) } );
    eventually_is sub { $receiver->sums('/clicks')->{clicks} }, 2700, 'all clicks arrive';
    my %clicks;
    $clicks{ $_->{code} } += $_->{clicks} for map { @{ $_->{data}{links} } } $receiver->messages('/clicks');
    is_deeply \%clicks, { map { ( "link-$_" => 3 ) } 1 .. 900 }, 'counted for each link, without those of bots';
    cmp_ok scalar $receiver->messages('/clicks'), '<', 200, 'in batches';
    is_deeply [ grep { !$_->{is_signed} || length $_->{body} > 20_000 } $receiver->requests('/clicks') ], [], 'which are signed, and small';
    eventually_is sub { $store->sql('SELECT COUNT(*) FROM shortlink_webhook_queue') }, 0, 'what is delivered leaves the store';
    cmp_ok sum0( map { metric( $_, 'webhook_attempts_total', result => 'delivered' ) } $node, $other ), '>=', 8, 'and is counted';
};

my $receiver = Stack::Receiver->start;
my $store    = Stack::SQLite->start;
my $node     = Stack::Nginx->start( store => $store, workers => 1 );
my $url      = $receiver->url('/hook');

subtest 'the routes' => sub {
    is_problem $node->api( POST => 'webhooks', { url => $_ } ), 400, 'invalid_url', qr/"url"/, "the URL '$_' is refused"
        for q{}, '/hook', $receiver->address, 'ftp://' . $receiver->address, 'file:///no/such/file', 'http://', "$url\r\nX: y", "/?to=$url";
    is_problem $node->api( POST => 'webhooks', {} ), 400, 'invalid_url', qr/required/, 'and so is none';
    is_problem $node->api( POST => 'webhooks', { url => $url, events => $_ } ), 400, 'invalid_request', qr/"events".*link[.]clicked/,
        'wrong events are refused, with the right ones'
        for [], 'link.created', ['link.made'], [1];
    is_problem $node->api( POST => 'webhooks', { url => $url, event => [] } ), 400, 'invalid_request', qr/"event"/, 'and so is an unknown field';
    is $node->api( GET => 'webhooks', undef, key => add_user( $node, 'ann' ) )->{status}, 403, 'they are for admins';
    is $node->api( $_ => 'webhooks/1', {} )->{status}, 404, "$_ of an unknown webhook is 404" for qw(PATCH DELETE);

    my @hooks = map { $receiver->subscribe( $node, '/hook' ) } 1 .. 32;
    like $hooks[0]{secret}, qr{\Awhsec_[A-Za-z0-9+/]{43}=\z}, 'a new webhook has a secret';
    is scalar @{ $hooks[0]{events} }, 5, 'and all events, unless some are named';
    unlike $node->api( GET => $_ )->{content}, qr/secret|whsec_/, 'the secret is not shown again' for 'webhooks', "webhooks/$hooks[0]{id}", 'events';
    is_problem $node->api( POST => 'webhooks', { url => $url } ), 409, 'conflict', qr/32/, 'their number has a limit';
    is ctl( $node, qw(webhook delete), map { $_->{id} } @hooks )->{status}, 0, 'shortlinkctl deletes them';
    is_deeply $node->api( GET => 'webhooks' )->{json}, { webhooks => [] }, 'all';
};

subtest 'links that move or go while the receiver is down' => sub {
    my $id = $receiver->subscribe( $node, '/late' )->{id};

    # With so long a pause, no courier is under way with a message that is erased.
    $receiver->answer( '/late', status => 503, headers => { 'retry-after' => 1800 } );
    $node->create( code => 'tpyo', external_id => 'customer-7' );
    wait_until( 'the failure', sub { $node->api( GET => "webhooks/$id" )->{json}{state} eq 'failing' } );
    $node->api( PATCH  => 'links/tpyo', { code => 'typo' } );
    $node->api( DELETE => 'links/typo' );
    $node->api( POST   => 'links/typo/undelete' );
    $node->create( code => 'private', url => 'https://example.com/diagnosis' );
    $node->api( PATCH  => 'links/private', { code => 'renamed' } );
    $node->api( DELETE => 'links/renamed?erase=true' );
    unlike $store->sql('SELECT body FROM shortlink_webhook_queue'), qr/diagnosis/, 'erasing takes a link out of the queue, under its old code too';

    $receiver->answer('/late');
    $node->api( POST => "webhooks/$id/retry" );
    my @messages = await_messages( $receiver, '/late', 5 );
    is_deeply summary(@messages), [ 'link.created tpyo', map( {"link.$_ typo"} qw(updated deleted undeleted) ), 'link.deleted renamed' ], 'all else arrives';
    is $messages[0]{data}{external_id}, 'customer-7', 'with the external id';
    is_deeply $messages[1]{data}{changes}{code}, { from => 'tpyo', to => 'typo' }, 'a rename has both codes';
    is_deeply $messages[4]{data}, { namespace => 'default', code => 'renamed', actor => 'admin', erased => Cpanel::JSON::XS::true() }, 'and an erasure only the code';
    $node->api( DELETE => "webhooks/$id" );
};

subtest 'a backup' => sub {
    my $id = $receiver->subscribe( $node, '/restored', 'link.created' )->{id};
    $receiver->answer( '/restored', status => 410 );
    $node->create( code => 'before' );
    wait_until( 'the pause', sub { $node->api( GET => "webhooks/$id" )->{json}{state} eq 'paused' } );
    my $file = scratch_folder() . '/backup';
    ctl( $node, qw(backup -o), $file );
    $node->api( DELETE => "webhooks/$id" );

    my $copy = Stack::Nginx->start( store => Stack::SQLite->start, workers => 1 );
    is ctl( $copy, 'restore', $file )->{status}, 0, 'is restored';
    $copy->create( code => 'after' );
    $receiver->answer('/restored');
    $copy->api( POST => "webhooks/$id/retry" );
    is_deeply summary( await_messages( $receiver, '/restored', 2 ) ), [ 'link.created before', 'link.created after' ], 'with a webhook and its backlog';
    ok( ( $receiver->requests('/restored') )[-1]{is_signed}, 'and its secret' );
};

subtest shortlinkctl => sub {
    my ( $id, $secret ) = ctl( $node, qw(webhook create), $url, qw(--event link.deleted) )->{out} =~ /^id\W+(\d+).*(whsec_\S+)/ms;
    $receiver->answer( '/moved', secret => $secret );
    is_deeply ctl_json( $node, qw(webhook edit), $id, '--url', $receiver->url('/moved'), qw(--event link.created) )->{events}, ['link.created'], 'edits a webhook';
    $node->create( code => 'one' );
    eventually_is sub { ctl_json( $node, qw(webhook get), $id )->{delivered} }, 1, 'shows it';
    ok( ( $receiver->requests('/moved') )[0]{is_signed}, 'with the secret that it printed at first' );
    like ctl( $node, qw(webhook list) )->{out},            qr{$id .*/moved .* ok +0 +204},      'lists it with its backlog and its last result';
    like ctl( $node, qw(webhook deliveries), $id )->{out}, qr/msg_\d+ +link[.]created +204/, 'lists its deliveries';
    is ctl_json( $node, qw(webhook retry), $id )->{state}, 'ok', 'and asks for a retry';
};

finish;
