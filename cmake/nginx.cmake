# Sets NGINX_INCLUDE_DIRS. Debian's nginx lays out its structs differently from upstream's of the same version,
# and the loader cannot tell, so a module for Debian's must be built against nginx-dev.
if(NOT EXISTS ${NGINX_SOURCE_DIR}/src/core/nginx.h)
    message(FATAL_ERROR "${NGINX_SOURCE_DIR} holds no nginx source. Install nginx-dev, or set NGINX_SOURCE_DIR.")
endif()

if(NOT NGINX_BUILD_DIR)
    set(nginx_copy ${PROJECT_BINARY_DIR}/nginx)
    set(NGINX_BUILD_DIR ${nginx_copy}/objs)
    file(SHA256 ${NGINX_SOURCE_DIR}/src/core/nginx.h nginx_digest)
    if(NOT "${NGINX_SOURCE_DIR} ${nginx_digest}" STREQUAL "${NGINX_CONFIGURED_FOR}")
        message(STATUS "Configuring nginx from ${NGINX_SOURCE_DIR}")
        file(REMOVE_RECURSE ${nginx_copy})
        file(MAKE_DIRECTORY ${nginx_copy})
        file(CREATE_LINK ${NGINX_SOURCE_DIR}/auto ${nginx_copy}/auto SYMBOLIC)
        file(CREATE_LINK ${NGINX_SOURCE_DIR}/src ${nginx_copy}/src SYMBOLIC)
        execute_process(
            COMMAND bash -c [[
                NGX_CONF_FLAGS=(--with-compat --with-threads --with-http_ssl_module --with-http_v2_module)
                [ ! -f "$0/conf_flags" ] || . "$0/conf_flags"
                [ -f "$0/configure" ] && script=$0/configure || script=$0/auto/configure
                sh "$script" "${NGX_CONF_FLAGS[@]}"]] ${NGINX_SOURCE_DIR}
            WORKING_DIRECTORY ${nginx_copy} OUTPUT_VARIABLE output ERROR_VARIABLE output RESULT_VARIABLE failed)
        if(failed)
            message(FATAL_ERROR "nginx's configure failed:\n${output}")
        endif()
        set(NGINX_CONFIGURED_FOR "${NGINX_SOURCE_DIR} ${nginx_digest}" CACHE INTERNAL "")
    endif()
endif()

set(NGINX_INCLUDE_DIRS core event event/modules event/quic os/unix http http/modules http/v2 http/v3)
list(TRANSFORM NGINX_INCLUDE_DIRS PREPEND ${NGINX_SOURCE_DIR}/src/)
list(APPEND NGINX_INCLUDE_DIRS ${NGINX_BUILD_DIR})

# From config.make: what nginx's own files are compiled with, such as the headers of --with-openssl.
separate_arguments(other_include_dirs UNIX_COMMAND "${NGINX_OTHER_INCLUDE_DIRS}")
list(APPEND NGINX_INCLUDE_DIRS ${other_include_dirs})
separate_arguments(nginx_flags UNIX_COMMAND "${NGINX_FLAGS}")
add_compile_options(${nginx_flags})
