file(GLOB sources CONFIGURE_DEPENDS *.cpp)
# These few spare it a build of the whole API.
set(parsers api/formats/archived_link api/formats/cursors api/formats/export_cursor api/formats/link_json
    api/http/accept api/http/cut_url service/access/permission)
list(TRANSFORM parsers REPLACE ".+" "${PROJECT_SOURCE_DIR}/src/\\0.cpp")
add_executable(fuzz ${sources} ${parsers})
target_link_libraries(fuzz PRIVATE shortlink_clicks shortlink_copy shortlink_transfer shortlink_redis shortlink_origin)
target_link_options(fuzz PRIVATE -fsanitize=fuzzer)
