/* What nginx's own build generates for a dynamic module, for builds by CMake alone. */
#include <ngx_config.h>
/* The order matters. */
#include <ngx_core.h>

extern ngx_module_t ngx_http_shortlink_module;
extern ngx_module_t ngx_http_shortlink_filter_module;

ngx_module_t* ngx_modules[] = {&ngx_http_shortlink_module, &ngx_http_shortlink_filter_module, NULL};
char* ngx_module_names[] = {"ngx_http_shortlink_module", "ngx_http_shortlink_filter_module", NULL};
char* ngx_module_order[] = {"ngx_http_shortlink_filter_module", "ngx_http_headers_filter_module", NULL};
