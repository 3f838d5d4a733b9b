# A dry run reports what the real run does, also where a file takes many requests.
use v5.36;
use lib 't/lib';

use Stack           qw(finish);
use Stack::Accounts qw(add_key add_user);
use Stack::Ctl      qw(ctl_json file_of);
use Test::More;

# A request holds about 40 rows here.
my $node = Stack::Nginx->start( store => Stack::SQLite->start, server => 'shortlink_ignore_case on; client_max_body_size 3k;' );

sub filler ($name) { return map {"$name$_,https://example.com/$name/$_"} 1 .. 100 }

# Returns the real run's counts.
sub foreseen ( $title, $rows, $options = {}, @flags ) {
    my $file = file_of( join "\n", 'code,url,max_clicks,title', @{$rows}, q{} );
    my ( $dry, $real ) = map { [ ctl_json( $node, $options, import => $file, @flags, @{$_} ) ] } ['--dry-run'], [];
    delete @{$_}{qw(dry_run code short_url)} for @{$dry}, @{$real};
    is_deeply $dry, $real, $title;
    return join q{ }, @{ $real->[-1] }{qw(created unchanged overwritten refused)};
}

my @first = ( 'same,https://example.com/', 'twice,https://example.com/1', 'Case,https://example.com/1', ',example.com/plain' );
my @later = ( 'same,https://example.com/', 'twice,https://example.com/2', 'cASE,https://example.com/2', ',https://example.com/plain' );
is foreseen( 'codes and URLs that come again far below', [ @first, filler('a'), @later ] ), '104 2 0 2', 'are refused or unchanged';

my @versions = ( 'v,https://example.com/1,,kept', filler('b'), 'v,https://example.com/2', filler('c'), 'v,https://example.com/2,,kept' );
is foreseen( 'a row that overwrites an earlier one', \@versions, {}, '--overwrite' ), '201 1 1 0', 'counts for the rows after it';

add_user( $node, 'ann' );
my $ann = { env => { SHORTLINK_KEY => add_key( $node, 'ann', quota => { creates => 150 } )->{key} } };
is foreseen( 'rows within a quota', [ filler('d') ], $ann ), '100 0 0 0', 'go in';
is foreseen( 'rows past what is left of it', [ filler('d'), filler('e'), filler('e') ], $ann ), '50 150 0 100', 'are refused';

my @tickets = ( ',https://example.com/ticket,1', filler('f'), (',https://example.com/ticket,1') x 2 );
is foreseen( 'like rows with a click limit', \@tickets ), '103 0 0 0', 'each get a link';
is foreseen( 'a second run of them',         \@tickets ), '0 103 0 0', 'makes no duplicates';

finish;
