# Not a layer of the module, which must not come to depend on libcurl.
find_package(CURL REQUIRED)
find_package(date REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(shortlinkctl ${sources})
target_link_libraries(shortlinkctl PRIVATE shortlink_core CURL::libcurl date::date-tz)
