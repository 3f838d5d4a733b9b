package Test::Shortlink;

# Runs a file's blocks under Test::Nginx::Socket where that is installed, and otherwise under
# Test::Shortlink::Blocks, which knows the sections that these tests use. Each file says which of them ran it.
#
# Every block gets the module, a SQLite store and the admin key "secret", unless its http_config names a store
# or it has a `--- no_store` section. Every block fails on an alert in the error log.

use v5.36;

use Stack::Environment qw(module_path nginx_binary scratch_folder free_port write_file $BAD_LOG_LINE);
use Test::Builder;

my $runner;

BEGIN {
    my $folder = scratch_folder();
    my $port   = free_port();
    write_file( "$folder/admin.key", "secret\n" );
    ## no critic (RequireLocalizedPunctuationVars)
    $ENV{TEST_NGINX_BINARY}       = nginx_binary();
    $ENV{TEST_NGINX_LOAD_MODULES} = module_path();
    $ENV{TEST_NGINX_SERVROOT}     = "$folder/servroot";
    $ENV{TEST_NGINX_SERVER_PORT}  = "127.0.0.1:$port";
    $ENV{TEST_NGINX_CLIENT_PORT}  = $port;
    $ENV{TEST_NGINX_KEY_FILE}     = "$folder/admin.key";
    $ENV{TEST_NGINX_LOG_LEVEL}    = 'info';
    ## use critic
    $runner = ( grep { -f "$_/Test/Nginx/Socket.pm" } @INC ) ? 'Test::Nginx::Socket' : 'Test::Shortlink::Blocks';
    require( ( $runner =~ s{::}{/}gr ) . '.pm' );
}

sub add_defaults ($block) {
    my $http = $block->http_config // q{};
    if ( !defined $block->no_store && $http !~ /shortlink_(?:sqlite|mysql)/ ) {
        $http .= "\nshortlink_sqlite shortlink_temp/links.db;\nshortlink_admin_key_file $ENV{TEST_NGINX_KEY_FILE};";
    }
    $block->set_value( http_config  => $http );
    $block->set_value( no_error_log => [$BAD_LOG_LINE] ) if !defined $block->no_error_log && !defined $block->must_die;
    return;
}

sub import {    ## no critic (RequireArgUnpacking)
    if ( $runner eq 'Test::Nginx::Socket' ) {
        Test::Builder->new->note('These blocks run under Test::Nginx::Socket.');
        Test::Nginx::Util::add_block_preprocessor( \&add_defaults );
        Test::Nginx::Util::no_root_location();
        Test::Nginx::Util::no_shuffle();
    }
    else {
        Test::Builder->new->diag("$0 runs under Test::Shortlink::Blocks, since Test::Nginx is not installed.");
        Test::Shortlink::Blocks::add_block_preprocessor( \&add_defaults );
    }
    @_ = ( $runner, 'no_plan' );
    goto &{ $runner->can('import') };
}

1;
