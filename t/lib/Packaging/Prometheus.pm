package Packaging::Prometheus;

# A private Prometheus. Option: target, a server whose /metrics it scrapes five times a second.

use v5.36;
use parent qw(Stack::Server Stack::Client);

use Carp qw(croak);
use HTTP::Tiny;
use Stack::Environment qw(write_file);

sub command ($self) {
    my $folder = $self->folder;
    write_file( "$folder/prometheus.yml", <<"END" );
scrape_configs:
  - {job_name: shortlink, scrape_interval: 200ms, static_configs: [{targets: ["@{[ $self->{target}->address ]}"]}]}
END
    return ( 'prometheus', "--config.file=$folder/prometheus.yml", "--storage.tsdb.path=$folder/data",
        '--web.listen-address=' . $self->address );
}

sub is_ready ($self) { return $self->get('/-/ready')->{success} }

# The number of series that the expression yields now.
sub count ( $self, $expression ) {
    my $reply = $self->get( '/api/v1/query?' . HTTP::Tiny->new->www_form_urlencode( { query => $expression } ) );
    croak "$expression: $reply->{content}" if !$reply->{success};
    return scalar @{ $reply->{json}{data}{result} };
}

1;
