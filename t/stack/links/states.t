# What a link's `state`, `warnings` and ETag tell its maker.
use v5.36;
use utf8;
use lib 't/lib';

use Stack           qw(each_store finish in_parallel);
use Stack::Accounts qw(add_key add_user must);
use Test::More;

my $URL = 'https://example.com/';

each_store sub ($store) {
    my $node = Stack::Nginx->start(
        store  => $store,
        server => 'add_header X-State $shortlink_state always; gzip on; gzip_types *; gzip_min_length 1; shortlink_cors https://app.example;'
    );
    my %key    = map { $_ => add_user( $node, $_ ) } qw(bob carol gone);
    my $create = sub ( $key, %fields ) { must $node->api( POST => 'links', { url => $URL, reuse => \0, %fields }, key => $key ) };

    subtest state => sub {
        my $metered = add_key( $node, 'carol', quota => { redirects => 1 } );
        my %code    = map { $_->[0] => $create->( @{$_}[ 1 .. $#{$_} ] )->{code} } (
            [ live          => $key{bob}, max_clicks => 5 ],
            [ scheduled     => $key{bob}, starts_at  => '2999-01-01' ],
            [ expired       => $key{bob}, expires_at => '2020-01-01' ],
            [ used_up       => $key{bob}, max_clicks => 1 ],
            [ disabled      => $key{bob}, enabled    => \0 ],
            [ blocked       => $key{bob}, url        => 'https://www.Bad.example/' ],
            [ blocked_owner => $key{gone} ],
            [ live_in_part  => $key{bob}, rules => [ { if => { device => 'ios' }, url => 'https://bad.example/' } ] ],
            [ over_quota    => $metered->{key} ],
            [ over_quota_of_owner => add_user( $node, 'dave', quota => { redirects => 1 } ) ],
        );
        $node->get("/$_") for @code{qw(live used_up over_quota over_quota_of_owner)};
        must $node->api( POST  => 'blocks',     { domain  => 'bad.example' } );
        must $node->api( PATCH => 'users/gone', { blocked => \1 } );

        my %listed = map { $_->{code} => $_ } @{ must( $node->api( GET => 'links' ) )->{links} };
        for my $name ( sort keys %code ) {
            my $state = $name =~ s/_(?:owner|in_part|of_owner)$//r;
            is_deeply [
                $listed{ $code{$name} }{state},
                $node->api( GET  => "links/$code{$name}" )->{json}{state},
                $node->api( POST => 'batch/edit', { codes => [ $code{$name} ], add_tags => ['a'] } )->{json}{results}[0]{state},
                $node->request( HEAD => "/$code{$name}" )->{headers}{'x-state'}
                ],
                [ ($state) x 4 ], "$name: a list, a read, a batch and a visit agree";
        }
        my %cause = map { $_ => $listed{ $code{$_} }{state_cause} } keys %code;
        is_deeply $cause{blocked},       { reason => 'domain_blocked',      values => { domain => 'bad.example' } }, 'the cause names the blocked domain';
        is_deeply $cause{live_in_part},  { reason => 'rule_domain_blocked', values => { domain => 'bad.example' } }, 'also that of a rule';
        is_deeply $cause{blocked_owner}, { reason => 'owner_blocked',       values => { owner  => 'gone' } },        'the blocked owner';
        is_deeply [ $cause{over_quota}{reason}, @{ $cause{over_quota}{values} }{qw(key limit period)} ], [ 'key_quota', $metered->{id}, 1, 'month' ],
            'the key whose quota is spent';
        is_deeply [ $cause{over_quota_of_owner}{reason}, $cause{over_quota_of_owner}{values}{owner} ], [qw(owner_quota dave)], 'or the user';
        is_deeply [ map { $listed{ $code{$_} }{clicks_left} } qw(live used_up expired) ], [ 4, 0, undef ], 'a limited link has its clicks left';
        is $create->( $metered->{key} )->{state}, 'over_quota', 'a new link may be stopped from the start';
        unlike $node->api( GET => 'export?format=jsonl' )->{content}, qr/"(?:state|warnings)"/, 'an export holds no state';
    };

    subtest warnings => sub {
        my $names = sub ($link) { join q{ }, map {"$_->{field}:$_->{warning}"} @{ $link->{warnings} } };
        my @cases = (
            [ 'url:doubled_scheme',         url         => 'https://https://example.com/' ],
            [ 'url:unknown_suffix',         url         => 'brochure.pdf' ],
            [ 'expired_url:unknown_suffix', expired_url => 'https://example.con/' ],
            [ 'expires_at:expiry_in_past',  expires_at  => '2020-01-01' ],
            [ 'rules:rule_takes_everyone',  rules       => [ { url => $URL } ] ],
            [ 'rules:no_country_source',    rules       => [ { if  => { country => 'CN' }, url => $URL } ] ],
            ( map { [ 'viewers:unknown_viewer', viewers => [$_] ] } 'Bob', '@bob', 'bob carol', 'bob、carol', 'nobody' ),
            [ q{}, viewers => [qw(bob admin)] ],
            [ q{}, rules   => [ { split => [ { url => $URL }, { url => "${URL}b" } ] } ] ],
            map { [ q{}, url => $_ ] } qw(https://shop.example/ https://a.co.za/ https://例子.中国/ http://intranet/ http://10.0.0.1/ http://[::1]/ /page),
        );
        my $batch = must $node->api( POST => 'batch', { links => [ map { +{ url => $URL, @{$_}[ 1, 2 ] } } @cases ] } );
        is_deeply [ map { $names->($_) } @{ $batch->{results} } ], [ map { $_->[0] } @cases ], 'each slip has its warning, and nothing else has';
        is $create->( $key{bob}, viewers => ['bob、carol'] )->{warnings}[0]{values}{suggestion}, 'bob, carol', 'with the users who may be meant';

        my $edit = sub ( $link, %fields ) { $names->( must $node->api( PATCH => "links/$link->{code}", \%fields ) ) };
        my $kept = $create->( $key{bob}, redirect_status => 301, url => 'brochure.pdf' );
        is $edit->( $kept, title => 'A' ),  q{},                    'an edit warns only about what it changes';
        is $edit->( $kept, url   => $URL ), 'url:kept_by_browsers', 'such as a redirect that browsers have kept';
        is $names->( $node->api( POST => 'batch/edit', { codes => [ $kept->{code} ], set => { enabled => \0 } } )->{json}{results}[0] ),
            'enabled:kept_by_browsers', 'in a batch too';
        is $edit->( $create->( $key{bob} ), url => "${URL}b" ), q{}, 'which they do not with a 302';
    };

    subtest ETag => sub {
        my $made  = $node->api( POST => 'links', { url => $URL, max_clicks => 9, viewers => [] } );
        my $path  = "links/$made->{json}{code}";
        my $first = $made->{headers}{etag};
        my $if    = sub ( $etag, $method, $body = undef ) { $node->api( $method => $path, $body, headers => { 'if-match' => $etag } ) };
        $node->get("/$made->{json}{code}");
        my $read = $node->api( GET => $path, undef, raw => 1, headers => { 'accept-encoding' => 'gzip', origin => 'https://app.example' } );
        is_deeply [ @{ $read->{headers} }{qw(content-encoding etag)} ], [ 'gzip', $first ], 'is changed by neither a click nor gzip';
        like $read->{headers}{'access-control-expose-headers'}, qr/\bETag\b/, 'and other sites can read it';
        is $node->api( GET => $path, undef, headers => { 'if-none-match' => $first } )->{json}{clicks_left}, 8, 'it keeps no count from a reader';

        my $edited = $if->( $first, PATCH => { tags => ['b'] } );
        ok $edited->{success} && $edited->{headers}{etag} ne $first, 'an edit with it gets a new one';
        is_deeply [ map { @{ $_->{json} }{qw(status error)} } $if->( $first, PATCH => { tags => ['a'] } ), $if->( $first, 'DELETE' ) ],
            [ ( 412, 'out_of_date' ) x 2 ], 'the old one is refused';
        is $node->api( DELETE => "$path?erase=true", undef, headers => { 'if-match' => $first } )->{status}, 412, 'also for erasing';
        is_deeply $node->api( GET => $path )->{json}{tags}, ['b'], 'and changes nothing';
        is $if->( $_, PATCH => { tags => ['b'] } )->{status}, 200, "$_ fits" for q{*}, "W/$edited->{headers}{etag}", "$first, $edited->{headers}{etag}";

        my $locked = $if->( q{*}, PATCH => { password => 'one' } )->{headers}{etag};
        my $etag   = $if->( q{*}, PATCH => { password => 'two' } )->{headers}{etag};
        isnt $etag, $locked, 'a new password changes it';
        my @statuses = in_parallel( 4, sub ($number) { $if->( $etag, PATCH => { title => "tab $number" } )->{status} } );
        is_deeply [ sort @statuses ], [ 200, 412, 412, 412 ], 'of several edits with one tag, one wins';
        is $if->( $node->api( GET => $path )->{headers}{etag}, 'DELETE' )->{status}, 204, 'the current one deletes';
    };
};

finish;
