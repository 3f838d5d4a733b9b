# The components are "module" and "tools"; debian/rules leaves the first to nginx's own build.
set(NGINX_MODULES_DIR lib/nginx/modules CACHE STRING "Where the module is installed, below the prefix")
install(TARGETS ngx_http_shortlink_module LIBRARY DESTINATION ${NGINX_MODULES_DIR} COMPONENT module)
install(TARGETS shortlinkctl RUNTIME COMPONENT tools)
install(FILES docs/shortlinkctl.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 COMPONENT tools)
install(FILES conf/minimal.conf conf/three-tier.conf conf/centre.conf conf/edge.conf
    DESTINATION ${CMAKE_INSTALL_DOCDIR}/examples COMPONENT examples)
