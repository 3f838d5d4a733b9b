// The directives of an edge, and of the centre that serves it. While nginx parses; they throw ConfigError.
#pragma once

#include "nginx/conf/conf.hpp"

namespace shortlink {
namespace directive {

void origin(ngx_conf_t* cf, MainConf& conf);
void node_name(ngx_conf_t* cf, MainConf& conf);

}  // namespace directive

// Once the http block is read.
void finish_edge_conf(const ngx_conf_t* cf, MainConf& conf);

// For a location with shortlink_serve_edges.
void finish_edge_location(ngx_http_core_loc_conf_t& core, const Settings& settings, const Handler& handler);

}  // namespace shortlink
