use v5.36;
use lib 't/lib';

use Encode     qw(encode);
use IO::Select;
use IPC::Open2 qw(open2);
use Stack      qw(finish);
use Stack::Ctl qw(ctl file_of);
use Stack::Environment qw(build_folder);
use Test::More;

my $KEY  = $Stack::Client::ADMIN_KEY;
my $node = Stack::Nginx->start( store => Stack::SQLite->start, locations => <<'END' );
location / { shortlink; }
location /api/ { shortlink_api; }
location /small/api/ { shortlink_api; client_max_body_size 1k; }
location /busy/ { add_header Retry-After 90 always; return 503 '{"detail":"away"}'; }
END

# Runs `list` on a terminal, and types the keys at its prompt. Returns what the terminal shows, and then its settings.
sub typed_at_prompt ($keys) {
    local $ENV{SHELL}    = '/bin/bash';
    local $ENV{no_proxy} = q{*};
    my $list  = sprintf q{'%s/shortlinkctl' --api %s --key-file - list}, build_folder(), $node->url('/api/');
    my $pid   = open2( my $screen, my $keyboard, qw(script -qec), "trap : INT; $list; stty -a", '/dev/null' );
    my $shown = q{};
    my $typed = 0;

    # A Ctrl-C that comes between the prompt and its read is noticed only with the next, so it is pressed again.
    while ( !IO::Select->new($screen)->can_read(2) || sysread $screen, $shown, 4096, length $shown ) {
        syswrite $keyboard, $keys if $shown =~ /Type the key: \z/ && ( $keys eq "\cC" || !$typed++ );
    }
    waitpid $pid, 0;
    return $shown;
}

subtest 'a flag outranks the environment' => sub {
    my $wrong = { env => { SHORTLINK_API => $node->url('/busy/'), SHORTLINK_KEY => 'wrong' } };
    my @flags = ( '--api', $node->url('/api/'), '--key-file', file_of($KEY) );
    is ctl( $node, $wrong, @flags, qw(user list) )->{status}, 0, 'before the command';
    is ctl( $node, $wrong, 'user', @flags, 'list' )->{status}, 0, 'between its words';
    is ctl( $node, $wrong, qw(user list), @flags )->{status}, 0, 'and after it';
    is ctl( $node, $wrong, $KEY, 'list' )->{status}, 2, 'the key is never an argument';
};

subtest 'a key in UTF-16' => sub {
    is ctl( $node, '--key-file', file_of( encode( 'UTF-16', "$KEY\r\n" ) ), 'list' )->{status}, 0, 'is read with a byte-order mark';
    like ctl( $node, '--key-file', file_of( encode( 'UTF-16LE', "$KEY\r\n" ) ), 'list' )->{err}, qr/holds no key in UTF-8/, 'and refused without';
};

subtest 'the prompt' => sub {
    my $shown = typed_at_prompt("$KEY\n");
    like $shown,   qr/Type the key: .*CODE/s, 'takes a key';
    unlike $shown, qr/\Q$KEY\E/,              'and does not show it';
    like typed_at_prompt("\cC"), qr/Type the key: .*\secho\s/s, 'the terminal shows typing again after Ctrl-C';
};

subtest 'a small limit on the body' => sub {
    my @urls  = map {"https://example.com/small/$_"} 1 .. 100;
    my @small = ( '--api', $node->url('/small/api/') );
    my $run   = ctl( $node, @small, create => @urls, '--json' );
    is_deeply [ $run->{status}, $run->{out} =~ /"url":"([^"]+)"/g ], [ 0, @urls ], 'lets all URLs through, in their order';
    $run = ctl( $node, @small, create => $urls[0], 'https://example.com/' . 'x' x 1500 );
    like "$run->{status} $run->{out}", qr{\A1 http\S+\n\z}, 'up to one that is too large alone';
};

subtest 'an import that meets a taken code' => sub {
    ctl( $node, qw(create https://example.com/first --code taken) );
    like ctl( $node, import => file_of("code,url\ntaken,https://example.com/second\n") )->{err}, qr/note: --overwrite/, 'points to --overwrite';
    unlike ctl( $node, import => file_of("code,url\nfree,nowhere\n") )->{err}, qr/--overwrite/, 'which another refusal does not';
};

like ctl( $node, '--api', $node->url('/busy/'), 'list' )->{err}, qr/away; the server asks to wait 90 s/, 'the wait that a server asks for is shown';

finish;
