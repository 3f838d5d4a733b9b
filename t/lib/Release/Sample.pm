package Release::Sample;

# Some of everything that a node stores, made through the API, and the requests that show it again.
# Every release is given the same calls, so they use only what 1.0.0 has.

use v5.36;
use utf8;

use Carp qw(croak);
use List::Util    qw(sum0);
use POSIX         qw(strftime);
use Stack         qw(wait_until);
use Stack::Clicks qw(%AGENT);

our $SETTINGS = <<'END';
shortlink_base_url https://s.example/;
shortlink_clicks log ip=full;
shortlink_country $http_x_country;
shortlink_cache_bypass $http_x_bypass;
shortlink_purge expired=off;
map $host $links_of_host { default default; other.example other; }
shortlink_namespace $links_of_host;
END

my $PASSWORD = 'a long password';
my %OTHER    = ( host => 'other.example' );
my %FORM     = ( 'content-type' => 'application/x-www-form-urlencoded' );

# The code 活动/🎉, as it stands in a path.
my $WIDE_PATH = '%E6%B4%BB%E5%8A%A8%2F%F0%9F%8E%89';

my %ADMINS_LINKS = (
    plain     => {},
    '活动/🎉' => { url => 'https://bücher.example/ä b?x=%20#y', title => qq{Größe, "quoted"; =1+1 \\ 🎉}, tags => [ '促销', 'a b' ] },
    full      => {
        title           => 'Every field', tags => [qw(sale sms)], campaign => 'spring', channel => 'mail', forward_query => \1,
        redirect_status => 307, starts_at => '2020-01-02T03:04:05Z', expires_at => '2090-01-02T03:04:05Z', max_clicks => 1000,
        expired_url     => 'https://example.com/over', clicks => 40, created_at => '2019-05-06T07:08:09Z',
    },
    rules => {
        rules => [
            { if    => { device   => 'ios' }, url => 'https://example.com/ios' },
            { if    => { language => 'zh', country => 'CN' }, url => 'https://example.com/zh' },
            { split => [ map { { weight => $_, url => "https://example.com/side$_" } } 1 .. 5 ] },
        ]
    },
    permanent => { redirect_status => 301 },
    locked    => { password        => $PASSWORD },
    private   => { viewers         => ['ann'] },
    disabled  => { enabled         => \0 },
    early     => { starts_at       => '2090-01-01' },
    expired   => { expires_in      => 1 },
    moved     => { expires_in      => 1, expired_url => 'https://example.com/over' },
    once      => { max_clicks      => 1 },
    twice     => { max_clicks      => 2 },
    blocked   => { url             => 'https://www.bad.example/' },
    edited    => { title           => 'Before', campaign => 'cleared' },
    deleted   => {},
);

my @VISITORS = (
    { 'user-agent' => $AGENT{chrome}, 'accept-language' => 'zh-CN,en;q=0.8', 'x-country' => 'CN', referer => 'https://news.example/a' },
    { 'user-agent' => $AGENT{chrome}, 'accept-language' => 'de', 'x-country' => 'DE', accept => 'text/html' },
    { 'user-agent' => $AGENT{iphone} },
    { 'user-agent' => $AGENT{crawler} },
);

# Calls the API and returns the JSON of its reply, or dies.
sub call ( $self, @arguments ) {
    my $reply = $self->{node}->api(@arguments);
    return $reply->{success} ? $reply->{json} : croak "@arguments[0, 1] gave $reply->{status} $reply->{content}";
}

# Fills the store of a node that has $SETTINGS and one worker.
sub fill ( $class, $node ) {
    my @days = map { strftime( '%F', gmtime time + $_ * 86_400 ) } -1, 2;
    my $self = bless { node => $node, period => "from=$days[0]&to=$days[1]" }, $class;
    $self->add_accounts;
    $self->add_links;
    $self->spend_limits;
    $self->add_blocks;
    $self->repeated_creates;
    return $self;
}

sub add_accounts ($self) {
    $self->call( POST => 'users', $_ ) for { name => 'ann', password => $PASSWORD }, { name => 'root', admin => \1 }, map { { name => $_ } } qw(bob gone);
    my %keys = (
        roomy   => [ ann  => { label => 'Größe', expires_at => '2090-01-01', quota => { creates => 100, redirects => 1000 } } ],
        spent   => [ ann  => { quota => { creates => 1, redirects => 1 } } ],
        revoked => [ ann  => {} ],
        yourls  => [ ann  => { key => 'a-token-of-yourls', timed_signatures => \1 } ],
        admin   => [ root => {} ],
        blocked => [ bob  => {} ],
        deleted => [ gone => {} ],
    );
    my %made = map { $_ => $self->call( POST => "users/$keys{$_}[0]/keys", $keys{$_}[1] ) } sort keys %keys;
    $made{$_} = $self->call( POST => 'login', { name => 'ann', password => $PASSWORD }, key => undef ) for qw(login logout);
    $self->{key}{$_} = $made{$_}{key} for keys %made;
    $self->call( DELETE => "users/ann/keys/$made{revoked}{id}" );
    $self->call( POST   => 'logout', {}, key => $self->{key}{logout} );
    return;
}

sub add_links ($self) {
    $self->call( POST => 'links', { url => "https://example.com/$_", code => $_, %{ $ADMINS_LINKS{$_} } } ) for sort keys %ADMINS_LINKS;
    $self->call( POST => 'links', { url => 'https://example.com/', code => "key-$_" }, key => $self->{key}{$_} ) for qw(roomy spent blocked deleted);
    $self->call( POST => 'links', { url => 'https://example.com/other', code => 'plain' }, headers => \%OTHER );
    $self->call( PATCH  => 'links/edited', { url => 'https://example.com/after', title => 'After', campaign => undef } );
    $self->call( DELETE => 'links/deleted' );
    return;
}

sub spend_limits ($self) {
    my $node = $self->{node};
    $node->get("/$_") for qw(once twice key-spent);
    $self->await_spent_quota;
    wait_until( 'the links to expire', sub { $node->request( HEAD => '/moved' )->{location} =~ /over/ } );
    return;
}

# A worker learns of spent quotas within a second, also when it starts.
sub await_spent_quota ($self) {
    return wait_until( 'the spent quota to count', sub { $self->{node}->request( HEAD => '/key-spent' )->{status} == 429 } );
}

sub add_blocks ($self) {
    $self->call( POST => 'blocks', $_ ) for { domain => 'bad.example', reason => 'Größe' }, { ip => '127.0.0.9' }, { ip => '2001:db8::/32' };
    $self->call( PATCH  => 'users/bob', { blocked => \1 } );
    $self->call( DELETE => 'users/gone?links=keep' );
    return;
}

# Creates that make their links the first time, and find them again every time after. Returns the codes.
sub repeated_creates ($self) {
    my %fresh  = ( url => 'https://example.com/retried', reuse => \0 );
    my %fields = ( %{ $ADMINS_LINKS{full} }, %{ $ADMINS_LINKS{rules} }, url => 'https://example.com/reused' );
    delete @fields{qw(clicks created_at max_clicks)};
    my %codes = ( 'reused with many fields' => $self->call( POST => 'links', \%fields )->{code} );
    for my $generator (qw(sequence hash snowflake)) {
        my $link = { url => "https://example.com/$generator", generator => $generator };
        $codes{"reused $generator"} = $self->call( POST => 'links', $link, key => $self->{key}{roomy} )->{code};
    }
    $codes{retried} = $self->call( POST => 'links', \%fresh, headers => { 'idempotency-key' => 'one' } )->{code};
    $codes{batch}   = [ map { $_->{code} } @{ $self->call( POST => 'batch', { links => [ \%fresh, \%fresh ] }, headers => { 'idempotency-key' => 'two' } )->{results} } ];
    $codes{locked}  = $self->call( POST => 'links', { %fresh, password => $PASSWORD }, headers => { 'idempotency-key' => 'three' } )->{code};
    return \%codes;
}

# The statuses of other requests with the Idempotency-Keys of those creates.
sub misused_keys ($self) {
    my %fresh = ( url => 'https://example.com/retried', reuse => \0 );
    my @calls = ( [ two => links => \%fresh ], [ two => batch => { links => [ \%fresh ] } ], [ three => links => { %fresh, password => 'another one' } ] );
    return [ map { $self->{node}->api( POST => $_->[1], $_->[2], headers => { 'idempotency-key' => $_->[0] } )->{status} } @calls ];
}

# The codes of the links that redirect without asking the store.
sub cacheable_codes ($self) { return ( qw(plain rules permanent edited moved key-roomy key-deleted), $WIDE_PATH ) }

# What visitors get, by a description of each visit. The headers are added to all of them.
sub visits ( $self, %headers ) {
    my %options = (
        '/locked with the password'   => { method  => 'POST', body => "password=$PASSWORD", headers => \%FORM },
        '/locked with a wrong one'    => { method  => 'POST', body => 'password=wrong',     headers => \%FORM },
        '/private as its viewer'      => { headers => { cookie => "shortlink_session=$self->{key}{login}" } },
        '/plain from a blocked place' => { from    => '127.0.0.9' },
        map { ( "/$_" => {} ) } $self->cacheable_codes, qw(locked private disabled early expired once blocked deleted unknown key-spent key-blocked),
    );
    for my $path ( '/rules', '/full?utm_source=poster&a%20b' ) {
        $options{"$path as visitor $_"} = { headers => $VISITORS[$_] } for keys @VISITORS;
    }
    my %got;
    for my $visit ( sort keys %options ) {
        my %given = %{ $options{$visit} };
        my $reply = $self->{node}->request( $given{method} // 'GET', $visit =~ s/ .*//r, %given, headers => { %headers, %{ $given{headers} // {} } } );
        $got{$visit} = { %{$reply}{qw(status location result)}, %{ $reply->{headers} }{'cache-control'} };
    }
    return \%got;
}

# What the API answers, by a description of each call. None of the calls changes anything.
sub answers ($self) {
    my @paths = (
        qw(links?limit=1000 links?limit=3 links?tag=sale links?campaign=spring links?owner=ann links?q=every users users?limit=1 blocks),
        map( {"users/$_"} qw(ann ann/keys bob bob/keys root gone) ),
        map( {"links/$_"} qw(full deleted rules/clicks full/clicks), $WIDE_PATH ),
        map {"$_$self->{period}"} qw(stats? stats?owner=ann& stats?interval=hour& links/rules/stats? links/full/stats?interval=hour&),
    );
    my %calls = map { ( "GET $_" => [ GET => $_ ] ) } @paths;
    $self->{cursor} //= $self->call( GET => 'links?limit=3' )->{next_cursor};
    $calls{'a cursor'}                   = [ GET => "links?limit=3&cursor=$self->{cursor}" ];
    $calls{"the $_ key"}                 = [ GET => 'me', undef, key => $self->{key}{$_} ] for keys %{ $self->{key} };
    $calls{'a user\'s links'}            = [ GET => 'links', undef, key => $self->{key}{roomy} ];
    $calls{'a spent quota'}              = [ POST => 'links', { url => 'https://example.com/more' }, key => $self->{key}{spent} ];
    $calls{'another\'s deleted code'}     = [ POST => 'links', { url => 'https://example.com/', code => 'deleted' }, key => $self->{key}{roomy} ];
    $calls{'a deleted user\'s name'}     = [ POST => 'users', { name => 'gone' } ];
    $calls{'a blocked domain'}           = [ POST => 'links', { url => 'https://bad.example/' } ];
    $calls{'a misused Idempotency-Key'}  = [ POST => 'links', { url => 'https://example.com/else' }, headers => { 'idempotency-key' => 'one' } ];

    my %got;
    for my $name ( keys %calls ) {
        my $reply = $self->{node}->api( @{ $calls{$name} } );

        # A problem's id is random, and its detail is for people to read.
        delete @{ $reply->{json} }{qw(request_id detail)};
        $got{$name} = { %{$reply}{qw(status json)} };
    }
    return \%got;
}

sub logs_in ($self) { return $self->{node}->api( POST => 'login', { name => 'ann', password => $PASSWORD }, key => undef )->{success} }

# One link has a namespace to itself, so that its clicks change none of the answers above.
sub click_apart ( $self, $count ) {
    $self->{node}->get( '/plain', %OTHER, %{ $VISITORS[0] } )->{status} == 302 or croak 'the link does not redirect' for 1 .. $count;
    return;
}

# Its clicks, by each place that counts them.
sub clicks_apart ($self) {
    my ( $link, $stats, $all, $log ) =
        map { $self->call( GET => $_, undef, headers => \%OTHER ) } 'links/plain', "links/plain/stats?$self->{period}", "stats?$self->{period}", 'links/plain/clicks';
    return {
        link      => $link->{clicks},
        stats     => $stats->{clicks},
        namespace => $all->{clicks},
        log       => scalar @{ $log->{clicks} },
        map { $_ => sum0 map { $_->{clicks} } @{ $stats->{$_} } } qw(series referrers browsers languages countries),
    };
}

1;
