# The field `utm`, and the parts of `utm` and `preview` in forms, the configuration, files and shortlinkctl.
use v5.36;
use utf8;
use lib 't/lib';

use Stack      qw(finish);
use Stack::Ctl qw(ctl ctl_json);
use Test::More;

my $node = Stack::Nginx->start( store => Stack::SQLite->start, server => 'shortlink_link fixed https://example.com/ utm.source=print;' );
my $site = 'https://example.com';

for my $case (
    [ '/',                                  { source => 'a b&c=春' },                 '/?utm_source=a%20b%26c%3D%E6%98%A5' ],
    [ '/p?b=%2f+&&a#top?x',                 { medium => 'sms', source => 's' },      '/p?b=%2f+&&a&utm_source=s&utm_medium=sms#top?x' ],
    [ '/?utm_source=old&x=1&utm%5Fsource=2', { source => 'new' },                     '/?utm_source=new&x=1' ],
    [ '/?my_utm_term=1&utm_content=kept',   { term   => 't' },                       '/?my_utm_term=1&utm_content=kept&utm_term=t' ],
    [ '/?utm_term=t&utm_source=s#f',        { term   => undef, source => q{} },      '/#f' ],
    [ '/?',                                 { term   => undef },                     '/?' ],
    )
{
    my ( $before, $utm, $after ) = @{$case};
    is $node->create( url => "$site$before", utm => $utm )->{url}, "$site$after", "utm makes $after of $before";
}

my $code = $node->create( url => "$site/a?utm_source=sms" )->{code};
is $node->create( url => "$site/a", utm => { source => 'sms' } )->{code}, $code, 'a link with the same result is reused';
is $node->api( PATCH => "links/$code", { utm => { source => 'mail' } } )->{json}{url}, "$site/a?utm_source=mail", 'an edit changes the stored URL';
is $node->api( PATCH => "links/$code", { utm => { term => 't' }, url => "$site/b" } )->{json}{url}, "$site/b?utm_term=t", 'or the one that it brings';
is $node->get('/fixed')->{location}, "$site/?utm_source=print", 'a configured link has it too';

for my $case (
    [ { utm     => { sauce => 'x' } },                   'utm.sauce',     'unknown_field' ],
    [ { utm     => { term  => 1 } },                     'utm.term',      'wrong_type' ],
    [ { preview => { title => 'x' x 301 } },             'preview.title', 'too_long' ],
    [ { preview => { image => 'javascript:alert(1)' } }, 'preview.image', 'scheme_not_allowed' ],
    [ { preview => { image => '/a.png' } },              'preview.image', 'not_a_web_url' ],
    [ { url     => q{ }, utm => { term => 't' } },       'url',           'required' ],
    )
{
    my ( $fields, @wanted ) = @{$case};
    is_deeply [ @{ $node->api( POST => 'links', { url => $site, %{$fields} } )->{json} }{qw(field reason)} ], \@wanted, "a refusal says @wanted";
}

my $form = sub ($body) { $node->api( POST => 'links', "url=$site/&$body", headers => { 'content-type' => 'application/x-www-form-urlencoded' } )->{json} };
is_deeply [ @{ $form->('utm.source=a&utm[term]=b&preview.title=T') }{qw(url preview)} ], [ "$site/?utm_source=a&utm_term=b", { title => 'T' } ],
    'a form gives each part by itself';
is $form->('utm.source=a&utm.source=b')->{reason}, 'given_twice', 'but only once';

my $made = ctl_json( $node, create => "$site/", qw(--utm-source sms --preview-title T --preview-image), "$site/a.png", '--confirm' );
is_deeply [ @{$made}{qw(url preview)}, !!$made->{confirm} ], [ "$site/?utm_source=sms", { title => 'T', image => "$site/a.png" }, !!1 ], 'so does shortlinkctl';
like ctl( $node, get => $made->{code} )->{out}, qr/^state +live$/mi, 'which shows the state';
my $slip = ctl( $node, create => 'brochure.pdf' );
ok $slip->{status} == 0 && $slip->{out} =~ /\Ahttp\S+\n\z/ && $slip->{err} =~ /warning: .*brochure[.]pdf/, 'and warnings, beside its output';

for my $format (qw(csv jsonl)) {
    my $other = Stack::Nginx->start( store => Stack::SQLite->start, workers => 1 );
    $other->api( POST => 'import', $node->api( GET => "export?format=$format", undef, raw => 1 )->{content} );
    is_deeply [ @{ $other->api( GET => "links/$made->{code}" )->{json} }{qw(preview confirm)} ], [ @{$made}{qw(preview confirm)} ], "an export as $format keeps the card and the button";
}

finish;
