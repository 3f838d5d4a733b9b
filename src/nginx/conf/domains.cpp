#include "nginx/conf/domains.hpp"

#include <stdexcept>
#include <tuple>

#include "core/text/escapes.hpp"
#include "core/text/text.hpp"
#include "nginx/conf/server_names.hpp"

namespace shortlink {
namespace {

// Null if only other machines redirect for the domain.
const Place* find_redirecting_place(const MainConf& main, const Place& api, const Domain& domain) {
    const UrlParts url = *split_url(domain.base_url);
    const std::string host = ascii_lower(url.host);
    const Place* best = nullptr;
    std::tuple<HostFit, bool, std::size_t, bool> best_fit;
    for (const Place& place : main.link_finders) {
        const std::string space = namespace_at(*place.conf, host);
        if (!space.empty() && space != domain.space) {
            continue;
        }
        const Handler& handler = place.conf->handler;
        const bool takes_path = handler.serve != nullptr && url.rest.starts_with(handler.prefix);
        const std::tuple fit(ServerNames(*place.core_server).fit(host), !space.empty(),
                             takes_path ? handler.prefix.size() : 0, place.server == api.server);
        if (best == nullptr || fit > best_fit) {
            best = &place;
            best_fit = fit;
        }
    }
    return best;
}

// As if the API's location stood inside the one that redirects. Who may call it is still its own affair.
Policy policy_at(const LocationConf& redirecting, const LocationConf& api) {
    Policy policy = *redirecting.policy;
    for (const auto& change : api.policy_changes) {
        change(policy);
    }
    if (api.directives.contains("shortlink_reserved")) {
        const std::vector<std::string>& words = redirecting.policy->reserved;
        policy.reserved.insert(policy.reserved.end(), words.begin(), words.end());
    }
    policy.anonymous = api.policy->anonymous;
    policy.cors_origins = api.policy->cors_origins;
    return policy;
}

void complete_domain(const MainConf& main, const Place& api, Domain& domain) {
    const Place* place = find_redirecting_place(main, api, domain);
    if (place != nullptr) {
        domain.policy = std::make_shared<const Policy>(policy_at(*place->conf, *api.conf));
    }
    domain.configured = links_in_namespace(main, *(place != nullptr ? place : &api)->server, domain.space);
    if (domain.policy->code_length > domain.policy->code_max_length) {
        throw std::runtime_error(concat("\"shortlink_code_length\" ", domain.policy->code_length,
                                        " is above \"shortlink_code_max_length\" ", domain.policy->code_max_length,
                                        " for the domain ", quote(domain.base_url),
                                        "; lower the one or raise the other"));
    }
}

}  // namespace

std::string namespace_at(const LocationConf& conf, std::string_view host) {
    if (conf.space == nullptr) {
        return "default";
    }
    const std::string_view text = view(conf.space->value);
    if (text == "$host") {
        return ascii_lower(host);
    }
    return conf.space->lengths == nullptr ? std::string(text) : std::string();
}

ConfiguredTables links_in_namespace(const MainConf& main, const ServerConf& server, const std::string& space) {
    ConfiguredTables tables = server.links_in_any_namespace;
    if (const auto found = main.links_by_namespace.find(space); found != main.links_by_namespace.end()) {
        tables.insert(tables.end(), found->second.begin(), found->second.end());
    }
    return tables;
}

void inherit_domains(const LocationConf& parent, LocationConf& conf) {
    if (conf.domains.empty()) {
        conf.domains = parent.domains;
    }
    for (Domain& domain : conf.domains) {
        domain.policy = conf.policy;
    }
}

Place place_of_level(ngx_conf_t* cf, LocationConf& conf) {
    return {&conf, &server_conf(cf),
            static_cast<ngx_http_core_srv_conf_t*>(ngx_http_conf_get_module_srv_conf(cf, ngx_http_core_module))};
}

void complete_domains(MainConf& main) {
    for (const Place& api : main.apis) {
        for (Domain& domain : api.conf->domains) {
            complete_domain(main, api, domain);
        }
    }
}

}  // namespace shortlink
