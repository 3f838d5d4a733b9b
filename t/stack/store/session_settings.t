# What a MySQL server forces on its sessions changes nothing that a node reads or stores.
use v5.36;
use utf8;
use lib 't/lib';

use Stack           qw(finish);
use Stack::Accounts qw(must);
use Test::More;

my $TITLE = '🎉 Größe 短链';
my $store = Stack::MariaDB->start( lean => 1, patient => 1, arguments => [qw(--skip-character-set-client-handshake --character-set-server=latin1)] );

my @FORCED = (
    q{},
    'SET NAMES utf8',
    'SET character_set_results = latin1, collation_connection = utf16_general_ci',
    'SET sql_select_limit = 1, max_join_size = 1, sql_safe_updates = 1',
    q{SET time_zone = '+09:00', timestamp = 1000, sql_mode = 'EMPTY_STRING_IS_NULL,ANSI_QUOTES'},
    'SET completion_type = 2, autocommit = 0',
    'START TRANSACTION READ ONLY',
);

while ( my ( $number, $forced ) = each @FORCED ) {
    subtest $forced || 'no handshake' => sub {
        $store->sql(qq{SET GLOBAL init_connect = "$forced"});
        my $node = Stack::Nginx->start( store => $store, workers => 1, http => "shortlink_namespace space$number;" );
        $node->create( code => $_, title => $TITLE ) for qw(one two);
        is must( $node->api( PATCH => 'links/one', { url => 'https://example.com/edited' } ) )->{title}, $TITLE, 'text survives an edit';
        is_deeply [ map { $_->{title} } @{ must( $node->api( GET => 'links?q=%F0%9F%8E%89' ) )->{links} } ], [ $TITLE, $TITLE ],
            'a search finds all links by it';
        my $stored_age = $store->sql("SELECT UNIX_TIMESTAMP() - updated_at FROM shortlink_links WHERE namespace = 'space$number' AND code = 'one'");
        cmp_ok abs $stored_age, '<', 60, 'and the time is right';
    };
}

finish;
