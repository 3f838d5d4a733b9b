package Stack::RedisTier;

# An nginx with one worker and no use of its memory tier, so that every visit shows what Redis does.

use v5.36;
use parent 'Stack::Nginx';

use Carp qw(croak);
use Stack::Environment qw(scratch_folder wait_until write_file);
use Stack::SQLite;

sub new ( $class, %options ) {
    return $class->SUPER::new( store => Stack::SQLite->start, workers => 1, server => 'shortlink_cache_bypass 1;', %options );
}

# Makes links, each to https://example.com/CODE, and returns their codes.
sub make_links ( $self, $count ) {
    my @codes = map { 'link' . ++$self->{links_made} } 1 .. $count;
    my $reply = $self->api( POST => 'batch', { links => [ map { { code => $_, url => "https://example.com/$_" } } @codes ] } );
    croak "cannot create links: $reply->{content}" if !$reply->{success};
    return @codes;
}

# Visits each link, and counts the tiers that answered. A wrong answer counts as `wrong`.
sub sources ( $self, @codes ) {
    my %count;
    for my $code (@codes) {
        my $reply = $self->get("/$code");
        $count{ ( $reply->{location} // q{} ) eq "https://example.com/$code" ? $reply->{source} : 'wrong' }++;
    }
    return \%count;
}

# Visits the links until Redis serves them all. False if any answer was wrong meanwhile.
sub settles ( $self, @codes ) {
    my $wrong = 0;
    wait_until(
        'Redis to serve every link',
        sub {
            my $count = $self->sources(@codes);
            $wrong += $count->{wrong} // 0;
            return ( $count->{redis} // 0 ) == @codes;
        }
    );
    return !$wrong;
}

# Waits for a line in the error log, and returns it.
sub logged ( $self, $pattern ) {
    return wait_until( "$pattern in the log", sub { ( $self->error_log =~ /^(.*$pattern.*)$/m )[0] } );
}

# A new authority, and a certificate from it for names such as `IP:127.0.0.1`: Stack::Redis's `tls` option.
sub make_certificate ( $class, $names ) {
    my $folder  = scratch_folder();
    my %tls     = map { $_ => "$folder/$_.pem" } qw(ca cert key);
    my $config  = write_file( "$folder/openssl.cnf", "[req]\ndistinguished_name = name\n[name]\n" );
    my @request = ( qw(openssl req -x509 -days 2 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 -config), $config );
    my $shell   = Stack::Server->new;
    for my $arguments (
        [ qw(-subj /CN=authority -addext basicConstraints=CA:TRUE -out), $tls{ca}, '-keyout', "$folder/ca.key" ],
        [   qw(-subj /CN=server -addext), "subjectAltName=$names", '-out', $tls{cert}, '-keyout', $tls{key},
            '-CA', $tls{ca}, '-CAkey', "$folder/ca.key"
        ]
        )
    {
        $shell->run_client( @request, @{$arguments} ) // croak $shell->{client_output};
    }
    return \%tls;
}

1;
