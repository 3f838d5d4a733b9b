set(NGINX_MODULES_DIR lib/nginx/modules CACHE STRING "Where the module is installed, below the prefix")
install(TARGETS ngx_http_shortlink_module LIBRARY DESTINATION ${NGINX_MODULES_DIR})
