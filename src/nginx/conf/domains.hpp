// Gives each shortlink_domain the rules of the location that redirects for it. While nginx reads its configuration.
#pragma once

#include <string>
#include <string_view>

#include "nginx/conf/conf.hpp"

namespace shortlink {

// The namespace of requests to that host. Empty where only a request can tell.
std::string namespace_at(const LocationConf& conf, std::string_view host);

// The configured links that a server serves in a namespace. Also once nginx runs.
ConfiguredTables links_in_namespace(const MainConf& main, const ServerConf& server, const std::string& space);

// For a level whose policy is in place. Until they are completed, its domains have that policy.
void inherit_domains(const LocationConf& parent, LocationConf& conf);

// The level that nginx is merging.
Place place_of_level(ngx_conf_t* cf, LocationConf& conf);

// After all levels have been merged. Throws if a domain's rules contradict each other.
void complete_domains(MainConf& main);

}  // namespace shortlink
