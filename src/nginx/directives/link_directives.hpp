// The directives that put links into the configuration, and those that look for links outside a `shortlink` location.
// While nginx parses; they throw ConfigError.
#pragma once

#include "nginx/conf/conf.hpp"

namespace shortlink::directive {

void link(ngx_conf_t* cf, LocationConf& conf);
void link_file(ngx_conf_t* cf, LocationConf& conf);
void try_link(ngx_conf_t* cf, LocationConf& conf);
void lookup(ngx_conf_t* cf, LocationConf& conf);

}  // namespace shortlink::directive
