#include "nginx/directives/edge_directives.hpp"

#include <algorithm>

#include "core/fleet/node_report.hpp"
#include "core/link/url.hpp"
#include "core/text/escapes.hpp"
#include "core/text/text.hpp"
#include "core/text/utf8.hpp"
#include "nginx/directives/arguments.hpp"
#include "origin/wire/messages.hpp"

namespace shortlink {
namespace {

std::string read_origin_url(const Argument& argument) {
    const std::string url = argument.text();
    const std::optional<UrlParts> parts = split_url(url);
    if (!parts || (parts->scheme != "http" && parts->scheme != "https") || parts->host.empty() ||
        percent_encode(url, ":/[]%") != url) {
        argument.refuse("give the URL of a shortlink_serve_edges location, such as https://centre.example/edge/");
    }
    return url.ends_with('/') ? url : url + "/";
}

}  // namespace

void directive::origin(ngx_conf_t* cf, MainConf& conf) {
    const Arguments arguments(cf, {"key_file", "ssl_ca", "timeout"});
    OriginSettings& origin = conf.settings.origin.emplace();
    arguments.first();
    for (const Argument& argument : arguments.plain()) {
        std::string url = read_origin_url(argument);
        if (std::ranges::find(origin.urls, url) != origin.urls.end()) {
            argument.refuse("list each URL once");
        }
        origin.urls.push_back(std::move(url));
    }
    // With the centre's own file, the edge takes its first key.
    origin.key = arguments.required("key_file").keys_from_file().front();
    const bool has_tls =
        std::ranges::any_of(origin.urls, [](const std::string& url) { return url.starts_with("https:"); });
    if (arguments.option("ssl_ca") && !has_tls) {
        arguments.required("ssl_ca").refuse("only an https URL is verified; use one, or take this option out");
    }
    origin.ssl_ca = arguments.option("ssl_ca") ? arguments.required("ssl_ca").authorities_path() : "";
    if (const std::optional<Argument> timeout = arguments.option("timeout")) {
        conf.settings.store.timeout = timeout->time();
    }
}

void directive::node_name(ngx_conf_t* cf, MainConf& conf) {
    const Argument name = Arguments(cf).first();
    const std::string& text = conf.settings.node_name = name.text();
    if (text.empty() || text.size() > longest_node_name || !is_utf8(text) || has_control(text)) {
        name.refuse(concat("use up to ", longest_node_name, " bytes of UTF-8"));
    }
}

void finish_edge_conf(const ngx_conf_t* cf, MainConf& conf) {
    if (conf.settings.node_name.empty()) {
        conf.settings.node_name = view(cf->cycle->hostname);
    }
    for (const char* name :
         {"shortlink_sqlite", "shortlink_mysql", "shortlink_redis", "shortlink_bloom", "shortlink_purge"}) {
        if (conf.settings.origin && conf.directives.contains(name)) {
            throw ConfigError(concat(
                quote(name), R"( and "shortlink_origin" do not go together; an edge leaves that to the centre)"));
        }
    }
}

void finish_edge_location(ngx_http_core_loc_conf_t& core, const Settings& settings, const Handler& handler) {
    if (std::ranges::find_first_of(handler.edge_keys, settings.admin_keys) != handler.edge_keys.end()) {
        throw ConfigError(concat("a key of \"shortlink_serve_edges\" in location ", quote(view(core.name)),
                                 " is also an admin key; make another one for edges"));
    }
    core.client_max_body_size = wire::largest_request;
}

}  // namespace shortlink
