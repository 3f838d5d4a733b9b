// Keeps browsers from storing a refusal that nginx finishes itself, with its own page or through error_page. A stored
// 410 would outlast the link's return. Event loop only.
#pragma once

#include "nginx/base/ngx.hpp"

namespace shortlink {

// Before the configuration is read.
ngx_int_t add_error_page_marker(ngx_conf_t* cf) noexcept;

// For a location of the module, once nginx has merged it. Makes its error pages mark the requests that they take.
void mark_error_pages(ngx_conf_t* cf, ngx_http_core_loc_conf_t& location);

void add_no_store_filter();

}  // namespace shortlink
