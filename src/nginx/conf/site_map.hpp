// Surroundings, from nginx's own servers and locations. Filled while nginx merges its configuration.
#pragma once

#include <map>

#include "core/settings/surroundings.hpp"
#include "nginx/conf/conf.hpp"
#include "nginx/conf/server_names.hpp"

namespace shortlink {

class SiteMap final : public Surroundings {
public:
    // For a level that finds links, once its inherited values are in place.
    void note_finder(ngx_conf_t* cf, const LocationConf& parent, const LocationConf& conf);

    std::optional<std::string> location_shadowing(std::string_view base_url, std::string_view code) const override;

private:
    struct Server {
        ServerNames names;
        // It finds links in a named location, to which any other may pass a request on.
        bool has_fallback = false;
    };

    const ngx_http_core_loc_conf_t* shadowing_on(const ngx_http_core_srv_conf_t& core, const Server& server,
                                                 std::string_view base_path, std::string_view code) const;

    std::map<const ngx_http_core_srv_conf_t*, Server> servers_;
    // What each level takes off a path to get the code. Empty where a variable gives the code.
    std::map<const LocationConf*, std::string> prefixes_;
};

}  // namespace shortlink
