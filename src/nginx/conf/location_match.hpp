// The location that nginx chooses for a path, without a request. Any thread, once nginx has read its configuration.
#pragma once

#include <string_view>

#include "nginx/base/ngx.hpp"

namespace shortlink {

#if (NGX_PCRE)
bool matches_expression(const ngx_http_regex_t& expression, std::string_view path);
#endif

// The server's own level if it has none for that decoded path.
const ngx_http_core_loc_conf_t& location_for(const ngx_http_core_srv_conf_t& server, std::string_view path);

}  // namespace shortlink
