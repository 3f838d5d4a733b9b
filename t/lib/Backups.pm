package Backups;

# For tests of backups: a store with something of everything, and the blocks of a file.

use v5.36;
use utf8;

use Carp            qw(croak);
use Exporter        qw(import);
use POSIX           qw(strftime);
use Stack           qw(read_file scratch_folder wait_until);
use Stack::Accounts qw(log_in must);
use Stack::Clicks   qw(fold_uploads stats_at %AGENT);
use Stack::Ctl      qw(ctl);
use Test::More;

our @EXPORT_OK = qw(start_on hold_folds fill_store replies_of check_store must_back_up must_restore blocks_of send_block click);

my $HTTP = <<'END';
shortlink_base_url https://s.example/;
shortlink_clicks log;
shortlink_purge expired=off click_log=off change_log=36500d;
map $host $space { default default; other.example other; }
shortlink_namespace $space;
END

# Takes more options of Stack::Nginx, and returns once the node serves.
sub start_on ( $store, %options ) {
    my $node = Stack::Nginx->start( %options, store => $store, http => $HTTP . ( $options{http} // q{} ) );
    wait_until( 'the store', sub { $node->api( GET => 'users' )->{success} } );
    return $node;
}

# No node can claim the work of folding from now on, so uploads stay as they are.
sub hold_folds ($store) {
    my $trigger = 'CREATE TRIGGER no_folds BEFORE UPDATE ON shortlink_fold_head FOR EACH ROW';
    return $store->sql(
        $store->name eq 'SQLite'
        ? "$trigger WHEN NEW.claimed_us <> 0 BEGIN SELECT RAISE(IGNORE); END"
        : "$trigger SET NEW.claimed_us = IF(NEW.claimed_us = 0, 0, NULL)"
    );
}

sub click ( $node, $agent ) { return $node->get( '/counted', 'user-agent' => $AGENT{$agent}, referer => 'https://news.example/' ) }

sub fill_accounts ($node) {
    must $node->api( POST => 'users',          { name  => 'ann', password => 'a long password' } );
    must $node->api( POST => 'users/ann/keys', { key => 'anns-stored-key', scope => 'links' } );
    must $node->api( POST => 'blocks',         { domain => 'blocked.example', reason => "it's \\ «bad»" } );
    must $node->api( POST => 'teams',                   { name => 'sales' } );
    must $node->api( PUT  => 'teams/sales/members/ann', { role => 'editor' } );
    return;
}

sub fill_store ($node) {
    $node->create( code => 'blocked', url => 'https://blocked.example/' );
    fill_accounts($node);
    must $node->api( POST => 'links', { url => 'https://example.com/reused', generator => 'sequence' }, key => 'anns-stored-key' );
    must $node->api( POST => 'links', { url => 'https://example.com/other', code => 'counted' }, headers => { host => 'other.example' } );
    $node->create( code => 'counted', title => "Café ☕ 😀 'x' \\", tags => [qw(b a)], campaign => 'spring', channel => 'sms' );
    $node->create( code => '活动', url => 'https://example.com/old', expires_at => '2100-01-01T00:00:00Z', preview => { title => 'A card' } );
    $node->create( code => 'locked', password   => 'open sesame' );
    $node->create( code => 'once',   max_clicks => 1 );
    $node->create( code => 'deleted',   password => 'open sesame' );
    $node->create( code => 'unclicked', owner    => 'sales', external_id => 'row 7' );
    must $node->api( PATCH  => 'links/%E6%B4%BB%E5%8A%A8', { url => 'https://example.com/new' } );
    must $node->api( DELETE => 'links/deleted' );

    # Two clicks are folded, and one is still an upload.
    $node->get( '/once', 'user-agent' => $AGENT{chrome} );
    click( $node, $_ ) for qw(chrome iphone);
    stats_at( $node, 'stats', 3 );
    fold_uploads( $node, 'unclicked' );
    click( $node, 'chrome' );
    stats_at( $node, 'stats', 4 );
    return;
}

# What the API says about that store, by path.
sub replies_of ($node) {
    my $days  = join '&to=', map { strftime( '%F', gmtime time + $_ * 86_400 ) } -2, 2;
    my @paths = ( qw(links links?deleted=true users teams/sales blocks events webhooks links/counted/clicks), map {"${_}from=$days"} qw(stats? stats?tag=a& links/counted/stats?) );
    return { map { $_ => must $node->api( GET => $_ ) } @paths };
}

# Later releases may add fields, so only those that were there are compared.
sub known_fields ( $wanted, $got ) {
    return { map { $_ => known_fields( $wanted->{$_}, $got->{$_} ) } keys %{$wanted} } if ref $wanted eq 'HASH'  && ref $got eq 'HASH';
    return [ map { known_fields( $wanted->[$_], $got->[$_] ) } keys @{$got} ]          if ref $wanted eq 'ARRAY' && ref $got eq 'ARRAY';
    return $got;
}

sub check_store ( $node, $replies ) {
    is_deeply known_fields( $replies->{$_}, $node->api( GET => $_ )->{json} ), $replies->{$_}, "GET $_" for sort keys %{$replies};
    my $form = { 'content-type' => 'application/x-www-form-urlencoded' };
    is $node->get('/%E6%B4%BB%E5%8A%A8')->{location},                'https://example.com/new',   'a link redirects';
    is $node->get( '/counted', host => 'other.example' )->{location}, 'https://example.com/other', 'so does one of another namespace';
    is $node->get('/deleted')->{status},                              410,                         'a deleted one is gone';
    is $node->get( '/once', 'user-agent' => $AGENT{chrome} )->{status}, 410, 'a spent one stays spent';
    is $node->get('/blocked')->{status},                                403, 'a block holds';
    is $node->request( POST => '/locked', body => 'password=open+sesame', headers => $form )->{status}, 302, 'a link\'s password fits';
    is log_in( $node, 'ann', 'a long password' )->{status},                                             200, 'a user\'s password fits';
    is $node->api( POST => 'links', { url => 'https://example.com/reused', generator => 'sequence' }, key => 'anns-stored-key' )->{status},
        200, 'a key works, and its link is reused';
    is $node->api( PATCH => 'links/unclicked', { title => 'Ours' }, key => 'anns-stored-key' )->{status}, 200, 'a member edits the team\'s link';
    ok must( $node->api( POST => 'links/deleted/undelete' ) )->{has_password}, 'a deleted link comes back with its password';
    return;
}

sub must_run ( $node, @arguments ) {
    my $run = ctl( $node, @arguments );
    return $run->{status} ? croak "shortlinkctl @arguments: $run->{err}" : $run;
}

# Returns the path.
sub must_back_up ( $node, $path = scratch_folder() . '/store.backup' ) {
    must_run( $node, qw(backup -o), $path );
    return $path;
}

sub must_restore ( $node, $path ) { return must_run( $node, restore => $path ) }

sub blocks_of ($path) {
    my ( $rest, @blocks ) = read_file($path);
    while ( length $rest ) {
        my $start = @blocks ? 0 : 1 + index $rest, "\n";
        push @blocks, substr $rest, 0, $start + 37 + unpack( 'V', substr $rest, $start + 1 ), q{};
    }
    return @blocks;
}

sub send_block ( $node, $block, %options ) {
    return $node->api( POST => 'restore', $block, headers => { 'content-type' => 'application/octet-stream' }, %options );
}

1;
