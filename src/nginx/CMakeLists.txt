add_layer(nginx USES node dashboard)
target_include_directories(shortlink_nginx SYSTEM PUBLIC ${NGINX_INCLUDE_DIRS})

# nodelete: a thread that is blocked on a frozen database may outlive nginx's dlclose().
set(link_options -Wl,--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map -Wl,-z,nodelete -Wl,--as-needed)

add_library(ngx_http_shortlink_module MODULE standalone/modules.c)
set_target_properties(ngx_http_shortlink_module PROPERTIES PREFIX "")
target_link_libraries(ngx_http_shortlink_module PRIVATE shortlink_nginx)
target_link_options(ngx_http_shortlink_module PRIVATE ${link_options})

# For `config`, where nginx's own Makefile links the module.
get_property(layers GLOBAL PROPERTY SHORTLINK_LAYERS)
get_property(libraries GLOBAL PROPERTY SHORTLINK_LIBRARIES)
list(REVERSE layers)
list(TRANSFORM layers REPLACE "^(.+)$" "$<TARGET_FILE:\\1>")
string(JOIN "\n" arguments ${link_options} ${layers} ${libraries} -lstdc++ -lm -lpthread)
file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/link_arguments CONTENT "${arguments}\n")
