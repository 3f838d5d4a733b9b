# The components are "module" and "tools"; debian/rules leaves the first to nginx's own build.
set(NGINX_MODULES_DIR lib/nginx/modules CACHE STRING "Where the module is installed, below the prefix")
install(TARGETS ngx_http_shortlink_module LIBRARY DESTINATION ${NGINX_MODULES_DIR} COMPONENT module)
if(TARGET shortlinkctl)
install(TARGETS shortlinkctl RUNTIME COMPONENT tools)
endif()
install(FILES conf/minimal.conf conf/three-tier.conf conf/edge.conf
    DESTINATION ${CMAKE_INSTALL_DOCDIR}/examples COMPONENT examples)
