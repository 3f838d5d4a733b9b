// The module's configuration at each level. Written while nginx parses, and read-only afterwards.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "core/policy.hpp"
#include "core/settings.hpp"
#include "nginx/ngx.hpp"

namespace shortlink {

struct Protocol;

struct MainConf {
    Settings settings;
    std::set<std::string> directives;
    std::string first_handler;  // Empty when no location uses the module.
    // Where short URLs start, as far as the configuration says without a request.
    std::set<std::string> own_prefixes;
    std::span<std::byte> shared_memory;
};

struct ServerConf {
    std::vector<std::string> redirect_prefixes;  // Of its `shortlink` locations.
};

// One shortlink_limit.
struct Limit {
    std::uint32_t requests = 0;
    std::chrono::seconds period{};
    std::chrono::seconds ban{};
    ngx_http_complex_value_t* key = nullptr;  // Null for the client's address.
    std::string text;                         // Where it stands, and its arguments: names its counters.
};

// What a location's handler directive says. Only `if` and `limit_except` blocks make use of an inherited one.
struct Handler {
    ngx_int_t (*serve)(ngx_http_request_t*) = nullptr;
    std::string prefix = "/";  // The location's name; "/" where that is no prefix.
    ngx_http_complex_value_t* code = nullptr;
    const Protocol* protocol = nullptr;
    std::string api_prefix;  // Of shortlink_dashboard.
};

struct LocationConf {
    Handler handler;
    std::shared_ptr<const Policy> policy;
    ngx_http_complex_value_t* base_url = nullptr;
    ngx_http_complex_value_t* space = nullptr;
    ngx_http_complex_value_t* country = nullptr;
    ngx_http_complex_value_t* viewer = nullptr;
    ngx_http_complex_value_t* cache_bypass = nullptr;
    std::vector<Limit> limits;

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

inline ngx_http_core_loc_conf_t& core_location(const ngx_conf_t* cf) {
    return *static_cast<ngx_http_core_loc_conf_t*>(ngx_http_conf_get_module_loc_conf(cf, ngx_http_core_module));
}

// The directives, ended by a null entry.
ngx_command_t* directive_table();

// These throw ConfigError.
void finish_main_conf(ngx_conf_t* cf, MainConf& conf);
void finish_server_conf(ngx_conf_t* cf, const ServerConf& conf);
void merge_location_conf(ngx_conf_t* cf, LocationConf& parent, LocationConf& conf);

}  // namespace shortlink
