package Packaging::Containers;

# A private buildah store that holds a minimal Debian under the name that the Dockerfile starts from. It needs no
# engine and no registry: the base comes from this machine's own apt sources. Containers share this machine's network.

use v5.36;

use Carp       qw(croak);
use List::Util qw(uniq);
use Packaging  qw(attempt need_programs output_of);
use Stack::Environment qw(read_file scratch_folder write_file);

our $RELEASE = $ENV{SHORTLINK_DEBIAN} // 'bookworm';
our $BASE    = "debian:$RELEASE-slim";

my @stores;

# An ordinary user becomes root in a user namespace, and only there can remove the files.
my @AS_ROOT = $> == 0 ? () : qw(buildah unshare);

sub new ($class) {
    need_programs(qw(buildah mmdebstrap));
    my ( $refused, $why ) = attempt( @AS_ROOT, qw(unshare --mount chroot --userspec=10001:10001 / true) );
    croak "this test needs mount namespaces, and root or a range in /etc/subuid and /etc/subgid: $why" if $refused;
    my $self = bless { folder => scratch_folder(), owner => $$ }, $class;
    push @stores, $self;
    $self->make_base;
    return $self;
}

sub apt_sources () {
    my $listed = output_of( qw(apt-get indextargets --no-release-info --format), 'deb $(REPO_URI) $(RELEASE) $(COMPONENT)' );
    my @sources = uniq map {s/ (?:bookworm|trixie)\b/ $RELEASE/r} grep {/ (?:bookworm|trixie)(?:-updates|-security)? main\z/} split /\n/, $listed;
    croak q{this test needs Debian 12 or 13 among apt's sources} if !@sources;
    return @sources;
}

sub apt_options () {
    return map {"--aptopt=$_"} grep {/\AAcquire::(?:https?::Proxy|Check-)/i} split /\n/, output_of(qw(apt-config dump));
}

sub make_base ($self) {
    my @sources = apt_sources();
    my $archive = "$self->{folder}/base.tar";
    output_of( 'env', "TMPDIR=$self->{folder}", @AS_ROOT, qw(mmdebstrap --mode=root --variant=apt --skip=output/dev),
        '--dpkgopt=force-unsafe-io', apt_options(), ( grep {/ https:/} @sources ) ? '--include=ca-certificates' : (),
        $RELEASE, $archive, @sources );
    my $container = $self->from('scratch');
    $self->buildah( 'add', $container, $archive, q{/} );

    # As in Debian's own image: installing a server does not start it.
    my $policy = write_file( "$self->{folder}/policy-rc.d", "#!/bin/sh\nexit 101\n" );
    $self->buildah( qw(copy --chmod 755), $container, $policy, '/usr/sbin/' );
    $self->buildah( qw(commit --rm), $container, $BASE );
    unlink $archive;
    return;
}

sub command ( $self, @words ) {
    my $folder = $self->{folder};
    return ( 'env', "TMPDIR=$folder", 'BUILDAH_ISOLATION=chroot',
        'buildah', '--storage-driver=vfs', "--root=$folder/storage", "--runroot=$folder/run", @words );
}

sub buildah ( $self, @words ) { return output_of( $self->command(@words) ) }

# Builds from a Dockerfile, and returns the log.
sub build ( $self, @arguments ) { return $self->buildah( qw(build --pull-never --format=docker), "--build-arg=DEBIAN=$RELEASE", @arguments ) }

# Makes a container, and returns its name.
sub from ( $self, $image ) {
    my $name = 'container-' . ++$self->{containers};
    $self->buildah( qw(from --pull-never --name), $name, $image );
    return $name;
}

# buildah relays a command's output itself, and on a busy machine it can drop that of one which ends at once. So the
# output goes into a file.
sub shell ( $self, $container, $script ) {
    my $output = write_file( "$self->{folder}/output", q{} );
    chmod 0666, $output;
    my ( $code, $complaint )
        = attempt( $self->command( 'run', "--volume=$output:/.output", $container, qw(-- sh -ec), "exec >/.output 2>&1; $script" ) );
    croak "`$script` failed with $code:\n$complaint" . substr read_file($output), -4000 if $code;
    return read_file($output) =~ s/\n\z//r;
}

END {
    local $? = 0;
    for my $store ( grep { $_->{owner} == $$ && !$ENV{SHORTLINK_KEEP} } @stores ) {
        system @AS_ROOT, qw(rm -rf --one-file-system), $store->{folder};
    }
}

1;
