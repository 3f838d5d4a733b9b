// The module's configuration at each level. Written while nginx parses, and read-only afterwards.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "core/configured/configured_links.hpp"
#include "core/configured/domain.hpp"
#include "core/link/url.hpp"
#include "core/settings/policy.hpp"
#include "core/settings/settings.hpp"
#include "nginx/base/ngx.hpp"
#include "service/visit/client_limits.hpp"

namespace shortlink {

struct LinkLevel;
struct LocationConf;
struct Protocol;
class SiteMap;
struct ServerConf;

// A level of the configuration, and the server that it is in.
struct Place {
    LocationConf* conf;
    const ServerConf* server;
    const ngx_http_core_srv_conf_t* core_server;
};

struct MainConf {
    Settings settings;
    std::set<std::string> directives;
    std::string first_handler;  // Empty when no location uses the module.
    // Where short URLs start, as far as the configuration says without a request.
    std::set<OwnPrefix> own_prefixes;
    std::span<std::byte> shared_memory;
    std::vector<ngx_log_t*> error_logs;  // Of every server and location.
    bool has_lookups = false;
    bool has_links = false;
    std::vector<LinkLevel*> link_levels;
    std::map<std::string, ConfiguredTables> links_by_namespace;
    SiteMap* site_map = nullptr;
    std::vector<Place> link_finders;
    std::vector<Place> apis;
};

struct ServerConf {
    bool redirects = false;
    bool has_single_sign_on = false;  // In some location of the API.
    std::string dashboard;            // The prefix of the first one, where visitors can sign in.
    // Bare paths, of its `shortlink` locations. Where a variable names the namespace, that is left empty.
    std::vector<OwnPrefix> redirect_prefixes;
    std::vector<std::string> other_locations;  // The names of those with another handler of the module.
    ConfiguredTables links_in_any_namespace;   // Those that it serves where a variable names the namespace.
};

// A location's shortlink_limit directives. Both lists have an entry for each.
struct Limits {
    std::vector<RateLimit> rates;
    std::vector<ngx_http_complex_value_t*> keys;  // Null for the client's address.
};

// What a location's handler directive says. Only `if` and `limit_except` blocks make use of an inherited one.
struct Handler {
    ngx_int_t (*serve)(ngx_http_request_t*) = nullptr;
    std::string prefix = "/";  // The location's name; "/" where that is no prefix.
    ngx_http_complex_value_t* code = nullptr;
    const Protocol* protocol = nullptr;
    std::string api_prefix;  // Of shortlink_dashboard.
    // Both of shortlink_serve_edges.
    std::vector<std::string> edge_keys;
    bool trusts_viewers = false;
};

// What shortlink_try says.
struct Try {
    bool is_on = false;
    ngx_http_complex_value_t* code = nullptr;
    bool follows_redirects = false;  // It also looks at a request that an internal redirect has brought.
};

// What shortlink_user says.
struct UserValues {
    ngx_http_complex_value_t* name = nullptr;
    ngx_http_complex_value_t* admin = nullptr;
    ngx_http_complex_value_t* teams = nullptr;
};

struct LocationConf {
    Handler handler;
    std::shared_ptr<const Policy> policy;
    ngx_http_complex_value_t* base_url = nullptr;
    ngx_http_complex_value_t* space = nullptr;
    ngx_http_complex_value_t* country = nullptr;
    ngx_http_complex_value_t* viewer = nullptr;
    ngx_http_complex_value_t* cache_bypass = nullptr;
    UserValues user;
    Limits limits;
    std::vector<Domain> domains;  // complete_domains() adds their rules.
    Try tried;
    ngx_http_complex_value_t* lookup = nullptr;
    // Both are those of the nearest level that has links.
    std::shared_ptr<const ConfiguredLinks> links;
    LinkLevel* link_level = nullptr;

    // This level's own directives.
    std::set<std::string> directives;
    std::vector<std::function<void(Policy&)>> policy_changes;
};

inline const LocationConf& location_conf(const ngx_http_request_t* r) {
    return *static_cast<LocationConf*>(ngx_http_get_module_loc_conf(r, ngx_http_shortlink_module));
}

inline MainConf& main_conf(const ngx_conf_t* cf) {
    return *static_cast<MainConf*>(ngx_http_conf_get_module_main_conf(cf, ngx_http_shortlink_module));
}

inline ServerConf& server_conf(const ngx_conf_t* cf) {
    return *static_cast<ServerConf*>(ngx_http_conf_get_module_srv_conf(cf, ngx_http_shortlink_module));
}

inline ngx_http_core_loc_conf_t& core_location(const ngx_conf_t* cf) {
    return *static_cast<ngx_http_core_loc_conf_t*>(ngx_http_conf_get_module_loc_conf(cf, ngx_http_core_module));
}

}  // namespace shortlink
