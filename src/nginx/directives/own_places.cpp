#include "nginx/directives/own_places.hpp"

#include <algorithm>

#include "core/link/url.hpp"
#include "core/text/text.hpp"
#include "nginx/conf/domains.hpp"
#include "nginx/directives/link_levels.hpp"

namespace shortlink {
namespace {

// Each location of a server with shortlink_try says the same again.
template <typename Item>
void add_once(std::vector<Item>& items, const Item& item) {
    if (std::ranges::find(items, item) == items.end()) {
        items.push_back(item);
    }
}

}  // namespace

void note_redirect_prefix(ngx_conf_t* cf, const LocationConf& conf, const std::string& prefix) {
    const std::string folder = prefix.ends_with('/') ? prefix : prefix + "/";
    add_once(server_conf(cf).redirect_prefixes, {folder, namespace_at(conf, "")});
    note_prefix_of_links(conf, folder);
    auto* core = static_cast<ngx_http_core_srv_conf_t*>(ngx_http_conf_get_module_srv_conf(cf, ngx_http_core_module));
    for (const auto& server :
         std::span(static_cast<ngx_http_server_name_t*>(core->server_names.elts), core->server_names.nelts)) {
        const std::string_view host = view(server.name);
        if (contains(host, ".")) {
            main_conf(cf).own_prefixes.insert({concat("https://", host, folder), namespace_at(conf, host)});
            note_prefix_of_links(conf, concat("https://", host, folder));
        }
    }
}

void note_base_url(ngx_conf_t* cf, const LocationConf& conf) {
    if (conf.base_url != nullptr && conf.base_url->lengths == nullptr) {
        const std::string url = as_base_url(view(conf.base_url->value));
        main_conf(cf).own_prefixes.insert({url, namespace_at(conf, split_url(url)->host)});
        note_prefix_of_links(conf, url);
    }
}

void note_served_links(ngx_conf_t* cf, LocationConf& conf) {
    main_conf(cf).link_finders.push_back(place_of_level(cf, conf));
    if (conf.links) {
        const std::string space = namespace_at(conf, "");
        add_once(space.empty() ? server_conf(cf).links_in_any_namespace : main_conf(cf).links_by_namespace[space],
                 conf.links);
    }
}

void free_unused_words(ngx_conf_t* cf, LocationConf& conf) {
    if (conf.policy->charset != Charset::path || conf.policy->reserved != Policy().reserved) {
        return;
    }
    Policy policy = *conf.policy;
    std::erase_if(policy.reserved, [&](const std::string& word) {
        return std::ranges::none_of(server_conf(cf).other_locations, [&](const std::string& name) {
            return concat(name, "/").starts_with(concat("/", word, "/"));
        });
    });
    conf.policy = std::make_shared<const Policy>(std::move(policy));
}

}  // namespace shortlink
