package Stack;

# For tests on several real servers. Importing it also loads the servers' classes.

use v5.36;

use Carp     qw(croak);
use Exporter qw(import);
use POSIX    qw(_exit);
use Storable qw(nstore retrieve);
use Stack::Environment qw(project_root build_folder scratch_folder free_port read_file write_file poll wait_until);
use Stack::MariaDB;
use Stack::Nginx;
use Stack::Redis;
use Stack::SQLite;
use Test::More ();

our @EXPORT_OK = qw(
    each_store in_background in_parallel repeat_during tally eventually eventually_is eventually_like is_problem finish
    project_root build_folder scratch_folder free_port read_file write_file wait_until
);

binmode Test::More->builder->$_, ':encoding(UTF-8)' for qw(output failure_output);

# Runs the code as a subtest on a fresh store of each kind. SHORTLINK_STORES names other classes under Stack::.
sub each_store ($code) {
    for my $kind ( split q{ }, $ENV{SHORTLINK_STORES} // 'SQLite MariaDB' ) {
        require( 'Stack/' . $kind . '.pm' );
        Test::More::subtest( "on $kind" => sub { $code->( "Stack::$kind"->start( lean => 1, patient => 1 ) ) } );
    }
    return;
}

# Of each task that nobody has waited for, its parent. Were one to outlive a test that died, prove would wait for it.
my %parent_of;

END { kill 'KILL', grep { $parent_of{$_} == $$ } keys %parent_of }

# Runs the code in a child process. Returns a function that waits for it and returns its results.
sub in_background ($code) {
    state $folder = scratch_folder();
    my $pid = fork // croak "cannot fork: $!";
    if ( !$pid ) {
        srand;
        my $stored = eval { nstore( [ $code->() ], "$folder/$$" ) } or print {*STDERR} $@;
        _exit( $stored ? 0 : 1 );
    }
    $parent_of{$pid} = $$;
    return sub {
        waitpid $pid, 0;
        delete $parent_of{$pid};
        croak 'a background task failed' if $?;
        return @{ retrieve("$folder/$pid") };
    };
}

# Calls the code with 1 to $count, all at once, and returns all results.
sub in_parallel ( $count, $code ) {
    my @tasks;
    for my $number ( 1 .. $count ) {
        push @tasks, in_background( sub { $code->($number) } );
    }
    return map { $_->() } @tasks;
}

# Calls $step over and over in each of $count child processes, with the child's number from 1, until $event returns.
# Returns the results of all calls.
sub repeat_during ( $count, $step, $event ) {
    my $done = scratch_folder() . '/done';
    my @tasks;
    for my $number ( 1 .. $count ) {
        push @tasks, in_background( sub { my @results; push @results, $step->($number) until -e $done; return @results } );
    }
    my $error = eval { $event->(); 1 } ? undef : $@;
    write_file( $done, q{} );
    my @results = map { $_->() } @tasks;
    return defined $error ? die $error : @results;    ## no critic (RequireCarping)
}

# How often each value occurs.
sub tally (@values) {
    my %count;
    $count{ $_ // 'undef' }++ for @values;
    return \%count;
}

# These three are like Test::More's ok, is and like, but they call the code until it gives what is wanted. If it never
# does, that one test fails, and the file goes on.
sub eventually ( $code, $title ) {
    local $Test::Builder::Level = $Test::Builder::Level + 1;    ## no critic (ProhibitPackageVars)
    return Test::More::ok( scalar poll($code), $title );
}

sub eventually_is ( $code, $wanted, $title ) {
    local $Test::Builder::Level = $Test::Builder::Level + 1;    ## no critic (ProhibitPackageVars)
    my $got;
    poll( sub { $got = $code->(); defined $got && $got eq $wanted } );
    return Test::More::is( $got, $wanted, $title );
}

sub eventually_like ( $code, $pattern, $title ) {
    local $Test::Builder::Level = $Test::Builder::Level + 1;    ## no critic (ProhibitPackageVars)
    my $got;
    poll( sub { $got = $code->(); defined $got && $got =~ $pattern } );
    return Test::More::like( $got, $pattern, $title );
}

# Checks a problem+json reply's status, its `error`, and its `detail` against a pattern.
sub is_problem ( $reply, $status, $error, $detail, $title ) {
    local $Test::Builder::Level = $Test::Builder::Level + 1;    ## no critic (ProhibitPackageVars)
    my $problem = $reply->{json} // {};
    my $got     = join q{ }, map { $_ // q{-} } $reply->{status}, $reply->{headers}{'content-type'}, @{$problem}{qw(status error detail)};
    return Test::More::like( $got, qr{\A$status application/problem[+]json $status $error .*$detail}s, $title );
}

# In place of done_testing.
sub finish () {
    $_->stop for grep { $_ && $_->{should_run} } @Stack::Nginx::STARTED;
    return Test::More::done_testing();
}

1;
