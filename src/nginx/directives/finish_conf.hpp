// What is settled once the directives have been read: inheritance, checks across directives, folders, the zone.
// While nginx parses; they throw ConfigError.
#pragma once

#include "nginx/conf/conf.hpp"

namespace shortlink {

void finish_main_conf(ngx_conf_t* cf, MainConf& conf);
void finish_server_conf(ngx_conf_t* cf, const ServerConf& conf);
void merge_location_conf(ngx_conf_t* cf, LocationConf& parent, LocationConf& conf);

}  // namespace shortlink
