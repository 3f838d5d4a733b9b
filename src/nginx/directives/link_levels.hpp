// The links of each level of the configuration. They are read last, once it is known which locations see them.
// While nginx parses; these throw ConfigError.
#pragma once

#include "api/import/link_sources.hpp"
#include "nginx/conf/conf.hpp"

namespace shortlink {

void add_link_source(ngx_conf_t* cf, LocationConf& conf, LinkSource source);

// For a level whose policy is in place.
void inherit_links(ngx_conf_t* cf, LocationConf& parent, LocationConf& conf);

// The level's links redirect under this URL or bare path, so a destination there may close a cycle.
void note_prefix_of_links(const LocationConf& conf, const std::string& prefix);

// After all levels have been merged. False if a link is bad, which it has logged.
bool read_configured_links(ngx_conf_t* cf);

}  // namespace shortlink
