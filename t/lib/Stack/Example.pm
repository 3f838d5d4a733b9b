package Stack::Example;

# An nginx on a whole configuration from conf/ or the manual, as it is but for its paths and its address.
# Options: text, the configuration; changes, a hash of other texts that it must hold, and what takes their place.

use v5.36;
use parent 'Stack::Nginx';

use Carp               qw(croak);
use Stack::Environment qw(module_path write_file $TEMP_PATHS);

sub configuration ($self) {
    my $folder = $self->folder;
    my $text   = $self->{text} =~ s/^ *#.*//gmr =~ s/ +/ /gr;
    my %asked  = %{ $self->{changes} // {} };
    index( $text, $_ ) >= 0 or croak "the example no longer holds $_" for keys %asked;
    my %changes = (
        'modules/ngx_http_shortlink_module.so' => module_path(),
        'worker_processes auto'                => 'worker_processes 2',
        'listen 80;'                           => 'listen ' . $self->address . '; add_header X-Source $shortlink_source always;',
        '/etc/shortlink'                       => $folder,
        '/var/lib/shortlink'                   => "$folder/data",
        '/var/log/nginx'                       => $folder,
        'http {'                               => "http { $TEMP_PATHS" . ( $text =~ /^ ?access_log/m ? q{} : ' access_log off;' ),
        %asked,
    );
    my $any = join q{|}, map {quotemeta} sort { length $b <=> length $a } keys %changes;
    $text =~ s/($any)/$changes{$1}/g;

    # A machine's hard limit on open files may be lower than what an example asks for.
    $text =~ s/worker_rlimit_nofile \d+;//;
    return $text . 'pid nginx.pid; error_log error.log info;' . ( $> == 0 ? ' user root;' : q{} );
}

# The examples keep the database's password in /etc/shortlink/mysql.
sub command ($self) {
    write_file( $self->folder . '/mysql', "secret\n" );
    return $self->SUPER::command;
}

1;
