#include "nginx/conf/site_map.hpp"

#include <algorithm>

#include "core/link/url.hpp"
#include "core/text/escapes.hpp"
#include "core/text/text.hpp"
#include "nginx/conf/location_match.hpp"

namespace shortlink {
namespace {

// It shows which location serves a base URL.
constexpr std::string_view ordinary_code = "q7x3k9z";

const LocationConf* own_conf_of(const ngx_http_core_loc_conf_t& core, const ngx_http_core_srv_conf_t& server) {
    void** confs = core.loc_conf != nullptr ? core.loc_conf : server.ctx->loc_conf;
    return static_cast<const LocationConf*>(confs[ngx_http_shortlink_module.ctx_index]);
}

std::string prefix_taken_by(const LocationConf& conf) {
    if (conf.lookup != nullptr) {
        return "";
    }
    if (conf.handler.serve != nullptr) {
        return conf.handler.code != nullptr ? "" : conf.handler.prefix;
    }
    return conf.tried.code != nullptr ? "" : "/";
}

}  // namespace

void SiteMap::note_finder(ngx_conf_t* cf, const LocationConf& parent, const LocationConf& conf) {
    knows_countries = knows_countries || conf.country != nullptr;
    vouches_for_viewers = vouches_for_viewers || conf.viewer != nullptr || conf.user.name != nullptr;
    redirects_permanently = redirects_permanently || is_permanent_status(conf.policy->status);
    logs_clicks = logs_clicks || conf.policy->clicks == ClickMode::log;

    const auto* core =
        static_cast<ngx_http_core_srv_conf_t*>(ngx_http_conf_get_module_srv_conf(cf, ngx_http_core_module));
    Server& server = servers_.try_emplace(core, Server{ServerNames(*core)}).first->second;
    const ngx_http_core_loc_conf_t& location = core_location(cf);
    server.has_fallback =
        server.has_fallback || (location.named && (conf.handler.serve != nullptr || conf.tried.follows_redirects));
    // An `if` block is part of its location.
    prefixes_.try_emplace(location.noname ? &parent : &conf, prefix_taken_by(conf));
}

const ngx_http_core_loc_conf_t* SiteMap::shadowing_on(const ngx_http_core_srv_conf_t& core, const Server& server,
                                                      std::string_view base_path, std::string_view code) const {
    const ngx_http_core_loc_conf_t& location = location_for(core, concat(base_path, code.substr(0, code.find('?'))));
    const LocationConf* conf = own_conf_of(location, core);
    const auto taken = prefixes_.find(conf);
    if (taken != prefixes_.end() ? taken->second.empty() : server.has_fallback && conf->handler.serve == nullptr) {
        return nullptr;
    }
    const auto usual = prefixes_.find(own_conf_of(location_for(core, concat(base_path, ordinary_code)), core));
    if (usual == prefixes_.end() || location.name.len == 0) {
        return nullptr;
    }
    const bool is_reached = taken != prefixes_.end() && (taken->second == usual->second || taken->second == base_path);
    return is_reached ? nullptr : &location;
}

// Any of the servers that fit the URL's host best may get the request, so all of those have to agree.
std::optional<std::string> SiteMap::location_shadowing(std::string_view base_url, std::string_view code) const {
    const std::optional<UrlParts> base = split_url(base_url);
    if (!base || contains(base->rest, "?")) {
        return std::nullopt;
    }
    const std::string host = ascii_lower(base->host);
    HostFit best;
    for (const auto& [core, server] : servers_) {
        best = std::max(best, server.names.fit(host));
    }
    const ngx_http_core_loc_conf_t* shadowing = nullptr;
    for (const auto& [core, server] : servers_) {
        if (server.names.fit(host) < best) {
            continue;
        }
        shadowing = shadowing_on(*core, server, percent_decode(base->rest), code);
        if (shadowing == nullptr) {
            break;
        }
    }
    return shadowing != nullptr ? std::optional(std::string(view(shadowing->name))) : std::nullopt;
}

}  // namespace shortlink
