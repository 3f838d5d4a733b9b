// Notes where the configuration redirects, and which paths the module's other locations take from codes.
// While nginx merges its configuration.
#pragma once

#include <string>

#include "nginx/conf/conf.hpp"

namespace shortlink {

// For a level whose inherited values are in place, and which looks up what follows `prefix` in a path.
void note_redirect_prefix(ngx_conf_t* cf, const LocationConf& conf, const std::string& prefix);

// For such a level that has a handler or shortlink_try.
void note_base_url(ngx_conf_t* cf, const LocationConf& conf);

// For such a level that finds links. The API then knows that the codes of its configured ones are taken.
void note_served_links(ngx_conf_t* cf, LocationConf& conf);

// A site that has moved may well have had /api/ or /data/. So under the charset `path`, a word that is reserved by
// default stays so only where the server has a location of the module by that name.
void free_unused_words(ngx_conf_t* cf, LocationConf& conf);

}  // namespace shortlink
