file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(fuzz ${sources})
target_link_libraries(fuzz PRIVATE shortlink_clicks shortlink_redis)
target_link_options(fuzz PRIVATE -fsanitize=fuzzer)
