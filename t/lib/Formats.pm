package Formats;

# Writes the samples of what this build stores, for t/stack/store/node_formats.t and t/stack/backup/sample.t.
# docs/testing.md has the command.

use v5.36;

use Backups            qw(click fill_store hold_folds must_back_up replies_of start_on);
use Carp               qw(croak);
use File::Glob         qw(bsd_glob);
use File::Path         qw(make_path remove_tree);
use IO::Compress::Gzip qw(gzip);
use JSON::PP;
use Stack           qw(read_file wait_until write_file);
use Stack::Accounts qw(must);
use Stack::Clicks   qw(hold_uploads spool_files spool_folder);
use Stack::Copy     qw(await_copy);
use Stack::Ctl      qw(ctl);
use Stack::Receiver;

sub write_json ( $path, $value ) { return write_file( $path, JSON::PP->new->utf8->canonical->pretty->encode($value) ) }

sub write_sqlite_store ($folder) {
    my $node = start_on( my $store = Stack::SQLite->start );
    hold_folds($store);
    fill_store($node);

    # No test deletes a link of the sample, so nothing is ever sent.
    must $node->api( POST => 'webhooks', { url => 'https://hooks.invalid/', events => ['link.deleted'] } );
    chmod 0644, must_back_up( $node, "$folder/store-1.backup" );
    write_json( "$folder/store-1.json", replies_of($node) );
    write_file( "$folder/node/export.$_", ctl( $node, qw(export --format), $_ )->{out} ) for qw(csv jsonl);
    $node->stop;
    return $store->sql("DROP TRIGGER no_folds; VACUUM INTO '$folder/node/sqlite.db'");
}

# One webhook is paused, so that its messages wait in the store. Returns them as another one has got them.
sub fill_with_backlog ($node) {
    my $receiver = Stack::Receiver->start;
    my ( $paused, $served ) = map { $receiver->subscribe( $node, $_ ) } qw(/paused /served);
    $receiver->answer( '/paused', status => 410 );
    fill_store($node);
    wait_until( 'the pause',    sub { must( $node->api( GET => "webhooks/$paused->{id}" ) )->{state} eq 'paused' } );
    wait_until( 'the messages', sub { !must( $node->api( GET => "webhooks/$served->{id}" ) )->{backlog} } );
    must $node->api( DELETE => "webhooks/$served->{id}" );
    return { %{$paused}{qw(id secret)}, messages => [ $receiver->messages('/served') ] };
}

# Kills the node while one click is in a spool file and one in a buffer.
sub write_state_path ( $node, $folder ) {
    my $hold = hold_uploads($node);
    click( $node, 'chrome' );
    wait_until( 'the spool', sub { spool_files($node) } );
    click( $node, 'iphone' );
    $node->crash;
    croak 'the kill came too late; try again' if spool_files($node) != 1;

    my $path = spool_folder($node);
    make_path( map {s/\A\Q$path\E/$folder/r} bsd_glob "$path/copy-*" );
    write_file( s/\A\Q$path\E/$folder/r, read_file($_) ) for bsd_glob "$path/{*.clicks,copy-*/links}";
    for my $file ( bsd_glob "$path/*.{state,index}" ) {
        $node->run_client( 'sqlite3', $file, "VACUUM INTO '" . $file =~ s/\A\Q$path\E/$folder/r . q{'} ) // croak "cannot copy $file";
    }

    # Its name holds the id of the machine's boot, and it is mostly zeros.
    my ($buffers) = bsd_glob "$path/*.buffers";
    return gzip( $buffers, "$folder/" . $buffers =~ s/.*-/worker-BOOT-/r . '.gz', Minimal => 1 ) || croak "cannot pack $buffers";
}

sub write_mariadb_store ($folder) {
    my ( $store, $redis ) = ( Stack::MariaDB->start( lean => 1 ), Stack::Redis->start );
    my $node = start_on( $store, workers => 1, redis => $redis, http => 'shortlink_cache_bypass 1;' );
    hold_folds($store);
    write_json( "$folder/webhook.json", fill_with_backlog($node) );
    write_json( "$folder/mariadb.json", { %{ replies_of($node) }, webhooks => {} } );

    wait_until( 'Redis', sub { $node->request( HEAD => '/counted' ); $redis->has_link('counted') } );
    write_file( "$folder/counted.redis", $redis->cli( GET => 'shortlink:default/counted' ) );

    $node->reload( http => "$node->{http} shortlink_copy on;" );
    await_copy( $node, 'ok' );
    must $node->api( GET => 'links?q=caf' );    # The search index catches up for this.
    write_state_path( $node, "$folder/state" );
    return write_file( "$folder/mariadb.sql", $store->backup(qw(--skip-triggers --skip-comments)) );
}

sub write_samples ($folder) {
    remove_tree("$folder/node");
    make_path("$folder/node/state");
    write_sqlite_store($folder);
    return write_mariadb_store("$folder/node");
}

1;
