cmake_minimum_required(VERSION 3.22)
project(ngx_shortlink VERSION 2.0.0 LANGUAGES C CXX)

set(NGINX_SOURCE_DIR /usr/share/nginx/src CACHE PATH "nginx's source tree, or nginx-dev's headers")
set(NGINX_BUILD_DIR "" CACHE PATH "The objs folder of a configured nginx; without it, one is configured here")
option(SHORTLINK_TESTS "Add the targets of the unit tests and the benchmark's tools" ON)
option(SHORTLINK_WERROR "Treat warnings as errors" OFF)
option(SHORTLINK_PRECOMPILE "Parse the headers of the standard library and nlohmann/json only once" OFF)
set(SHORTLINK_SANITIZE "" CACHE STRING "A list for -fsanitize=, such as address,undefined")

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_CXX_FLAGS_RELEASE "-O2")
set(CMAKE_CXX_FLAGS_DEBUG "-O0 -g1 -D_GLIBCXX_ASSERTIONS")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_compile_options(-Wall -Wextra -Wshadow $<$<BOOL:${SHORTLINK_WERROR}>:-Werror>)
# An update of a library may deprecate a call that has no successor in an older Debian. That must not stop a build.
add_compile_options(-Wno-error=deprecated-declarations)
# GCC 12 reports overlaps and bounds in std::string's own inlined code.
add_compile_options("$<$<CXX_COMPILER_ID:GNU>:-Wno-restrict;-Wno-maybe-uninitialized>")
# In a unity build, GCC takes each source file for a header.
add_compile_options($<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-subobject-linkage>)
add_compile_definitions(SHORTLINK_VERSION="${PROJECT_VERSION}")
if(SHORTLINK_SANITIZE)
    add_compile_options(-fsanitize=${SHORTLINK_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
    # ThreadSanitizer cannot follow the cache's fences, which order processes and not threads.
    add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-tsan>)
    add_link_options(-fsanitize=${SHORTLINK_SANITIZE})
endif()

include(GNUInstallDirs)
include(cmake/layer.cmake)
include(cmake/embed.cmake)
include(cmake/nginx.cmake)

# Each folder may include only those before it; src/includes.txt has the exact rule.
foreach(folder core transfer runtime cache copy clicks dashboard redis store origin service api node nginx cli)
    add_subdirectory(src/${folder})
endforeach()
include(cmake/install.cmake)

# The context of an image leaves the tests out.
if(SHORTLINK_TESTS AND EXISTS ${PROJECT_SOURCE_DIR}/t)
    add_subdirectory(t/unit EXCLUDE_FROM_ALL)
    add_subdirectory(t/bench EXCLUDE_FROM_ALL)
    add_subdirectory(t/fuzz EXCLUDE_FROM_ALL)
endif()
