# What a node of 2.0.0 or later has left in its store, in Redis, under its state path and in exports opens whole.
# t/lib/Formats.pm writes the samples.
use v5.36;
use lib 't/lib';

use Backups                qw(check_store start_on);
use File::Basename         qw(basename dirname);
use File::Copy             qw(copy);
use File::Glob             qw(bsd_glob);
use IO::Uncompress::Gunzip qw(gunzip);
use JSON::PP;
use Stack           qw(eventually_is finish project_root read_file scratch_folder wait_until);
use Stack::Accounts qw(must);
use Stack::Clicks   qw(spool_folder);
use Stack::Ctl      qw(ctl);
use Stack::Receiver;
use Stack::Search qw(search);
use Test::More;

sub read_json ($path) { return decode_json( read_file($path) ) }

sub sqlite_opens ($folder) {
    my $store = Stack::SQLite->start;
    copy( "$folder/sqlite.db", $store->path );
    return check_store( start_on($store), read_json( dirname($folder) . '/store-1.json' ) );
}

sub exports_open ($folder) {
    my @fields = qw(code url title tags campaign channel owner expires_at max_clicks has_password preview external_id created_at clicks);
    my $listed = sub ($page) { [ map { +{ %{$_}{@fields} } } @{ $page->{links} } ] };
    for my $format (qw(csv jsonl)) {
        my $node = start_on( Stack::SQLite->start, workers => 1 );
        must $node->api( POST => 'users', { name => 'ann' } );
        must $node->api( POST => 'teams', { name => 'sales' } );
        my $run = ctl( $node, import => "$folder/export.$format" );
        is $run->{status}, 0, "export.$format is imported" or diag $run->{err};
        is_deeply $listed->( must $node->api( GET => 'links' ) ), $listed->( read_json( dirname($folder) . '/store-1.json' )->{links} ), 'and gives the same links';
    }
    return;
}

# The store is never started.
sub state_path_opens ($folder) {
    my $node = Stack::Nginx->new( store => Stack::MariaDB->new, workers => 1, http => 'shortlink_copy on; shortlink_stale 36500d;' );
    mkdir spool_folder($node);
    $node->run_client( 'cp', '-r', bsd_glob("$folder/state/{*.state,copy-*}"), spool_folder($node) );
    $node->start;
    eventually_is sub { $node->get('/%E6%B4%BB%E5%8A%A8')->{location} }, 'https://example.com/new', 'a link redirects';
    is $node->get('/deleted')->{status}, 410, 'a deleted one is gone';
    is $node->get('/blocked')->{status}, 403, 'a block holds';
    return $node->stop;
}

# A value is its format, its store, its `as_of` and its record. The sample's goes under another link's key, with that
# link's `as_of`, since a node trusts no old one.
sub redis_value_opens ( $folder, $node, $redis ) {
    my ( $number, $key ) = ( qr/[\x80-\xff]*[\x00-\x7f]/, 'shortlink:default/other' );
    $node->create( code => 'other', url => 'https://example.com/other' );
    wait_until( 'Redis', sub { $node->request( HEAD => '/other' )->{source} eq 'redis' } );
    my ($as_of) = $redis->cli( GET => $key ) =~ /\A(?:$number){2}($number)/;
    my $value   = read_file("$folder/counted.redis") =~ s/\A(?:$number){2}\K$number/$as_of/r;
    $redis->cli( '--quoted-input', SET => $key, q{"} . unpack( 'H*', $value ) =~ s/(..)/\\x$1/gr . q{"} );
    return eventually_is sub { $node->request( HEAD => '/other' )->{location} }, 'https://example.com/', 'a value in Redis is used';
}

sub messages_are_sent ( $folder, $node ) {
    my ( $hook, $receiver, $json ) = ( read_json("$folder/webhook.json"), Stack::Receiver->start, JSON::PP->new->canonical );
    $receiver->answer( '/moved', secret => $hook->{secret} );
    must $node->api( PATCH => "webhooks/$hook->{id}", { url => $receiver->url('/moved') } );
    my $missing = sub () {
        my %got = map { $json->encode( $_->{message} ) => 1 } grep { $_->{is_signed} } $receiver->requests('/moved');
        return join "\n", grep { !$got{$_} } map { $json->encode($_) } @{ $hook->{messages} };
    };
    cmp_ok scalar @{ $hook->{messages} }, '>', 10, 'messages wait for a webhook';
    return eventually_is $missing, q{}, 'and they are sent as they were, signed with its secret';
}

sub clicks_are_counted ( $folder, $node ) {
    my $boot = read_file('/proc/sys/kernel/random/boot_id') =~ s/\n//r;
    $node->stop;
    copy( $_, spool_folder($node) ) for bsd_glob "$folder/state/*.clicks";
    gunzip( $_, spool_folder($node) . q{/} . basename( $_, '.gz' ) =~ s/BOOT/$boot/r ) for bsd_glob "$folder/state/*.gz";
    $node->start;
    return eventually_is sub { $node->api( GET => 'links/counted' )->{json}{clicks} }, 3 + 2, 'the clicks of a spool file and of a buffer are counted';
}

# A later release may pass over an index of another format, but may not misread it.
sub index_opens ($node) {
    is search( $node, 'caf' ), 'counted', 'a search finds its link';
    return unlike $node->error_log, qr/search index is built anew/, 'and no fault in the index';
}

sub mariadb_opens ($folder) {
    my ( $store, $redis ) = ( Stack::MariaDB->start( lean => 1 ), Stack::Redis->start );

    # A message's id starts with its time. This moves it into the future, since one that is 30 days old is dropped.
    $store->sql( read_file("$folder/mariadb.sql") . q{UPDATE shortlink_webhook_queue SET id = REPLACE(id, 'msg_00', 'msg_01')} );
    my $home = scratch_folder();
    mkdir "$home/shortlink_temp";
    copy( $_, "$home/shortlink_temp" ) for bsd_glob "$folder/state/*.index";
    my $node = start_on( $store, folder => $home, workers => 1, redis => $redis->directive('timeout=10s'), http => 'shortlink_cache_bypass 1;' );
    index_opens($node);
    check_store( $node, read_json("$folder/mariadb.json") );
    redis_value_opens( $folder, $node, $redis );
    messages_are_sent( $folder, $node );
    clicks_are_counted( $folder, $node );
    return $node->stop;
}

my @folders = bsd_glob project_root() . '/t/data/formats/*/node';
ok scalar @folders, 'there are samples';
for my $folder (@folders) {
    subtest 'an SQLite store'                      => sub { sqlite_opens($folder) };
    subtest 'exports'                              => sub { exports_open($folder) };
    subtest 'the state file and the copy, alone'   => sub { state_path_opens($folder) };
    subtest 'a MariaDB store, and what goes in it' => sub { mariadb_opens($folder) };
}

finish;
