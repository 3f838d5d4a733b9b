package Stack::Certificate;

# Certificates for the servers that a test reaches over TLS.

use v5.36;

use Exporter           qw(import);
use Packaging          qw(output_of);
use Stack::Environment qw(scratch_folder write_file);

our @EXPORT_OK = qw(make_certificate);

# Makes a new authority, and a certificate from it for names such as `IP:127.0.0.1`. Returns the paths ca, cert and key.
sub make_certificate ($names) {
    my $folder  = scratch_folder();
    my %tls     = map { $_ => "$folder/$_.pem" } qw(ca cert key);
    my $config  = write_file( "$folder/openssl.cnf", "[req]\ndistinguished_name = name\n[name]\n" );
    my @request = ( qw(openssl req -x509 -days 2 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 -config), $config );
    output_of( @request, qw(-subj /CN=authority -addext basicConstraints=CA:TRUE -out), $tls{ca}, '-keyout', "$folder/ca.key" );
    output_of( @request, qw(-subj /CN=server -addext), "subjectAltName=$names", '-out', $tls{cert}, '-keyout', $tls{key},
        '-CA', $tls{ca}, '-CAkey', "$folder/ca.key" );
    return \%tls;
}

1;
