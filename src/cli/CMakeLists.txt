# Not a layer of the module.
find_package(CURL REQUIRED)
find_library(LIBRARY_bsd bsd REQUIRED)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(shortlinkctl ${sources})
target_link_libraries(shortlinkctl PRIVATE shortlink_transfer CURL::libcurl ${LIBRARY_bsd})
compile_by_folder(shortlinkctl ${sources})
