// The directives of the http block. While nginx parses; they throw ConfigError.
#pragma once

#include "nginx/conf/conf.hpp"

namespace shortlink::directive {

void sqlite(ngx_conf_t* cf, MainConf& conf);
void mysql(ngx_conf_t* cf, MainConf& conf);
void redis(ngx_conf_t* cf, MainConf& conf);
void zone(ngx_conf_t* cf, MainConf& conf);
void bloom(ngx_conf_t* cf, MainConf& conf);
void copy(ngx_conf_t* cf, MainConf& conf);
void state_path(ngx_conf_t* cf, MainConf& conf);
void admin_key_file(ngx_conf_t* cf, MainConf& conf);
void poll_interval(ngx_conf_t* cf, MainConf& conf);
void stale(ngx_conf_t* cf, MainConf& conf);
void purge(ngx_conf_t* cf, MainConf& conf);

}  // namespace shortlink::directive
