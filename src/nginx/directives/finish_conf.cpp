#include "nginx/directives/finish_conf.hpp"

#include "core/text/escapes.hpp"
#include "core/text/text.hpp"
#include "nginx/conf/conf.hpp"
#include "nginx/conf/domains.hpp"
#include "nginx/conf/site_map.hpp"
#include "nginx/directives/arguments.hpp"
#include "nginx/directives/edge_directives.hpp"
#include "nginx/directives/link_levels.hpp"
#include "nginx/directives/own_places.hpp"
#include "nginx/directives/shared_zone.hpp"
#include "nginx/handlers/handlers.hpp"
#include "nginx/handlers/no_store_filter.hpp"
#include "nginx/visit/redirect_handler.hpp"

namespace shortlink {
namespace {

constexpr std::size_t default_request_pool = 4096;
constexpr std::size_t zone_size_without_store = std::size_t{4} << 20U;

// Test::Nginx clears folders named *_temp between blocks, and gives up if it finds any other.
constexpr std::string_view default_state_path = "shortlink_temp";

// nginx's master creates the folder, and hands it to the workers' user.
void register_folder(ngx_conf_t* cf, const std::string& folder) {
    auto* path = &pool_new<ngx_path_t>(cf->pool);
    path->name = to_ngx(pool_text(cf->pool, std::string_view(folder.c_str(), folder.size() + 1)));
    --path->name.len;
    if (ngx_add_path(cf, &path) != NGX_OK) {
        throw ConfigError(concat("the folder ", quote(folder), " is in use by another directive"));
    }
}

void register_folders(ngx_conf_t* cf, Settings& settings) {
    if (settings.state_path.empty()) {
        settings.state_path = Argument(cf, {}, default_state_path).data_path();
    }
    while (settings.state_path.size() > 1 && settings.state_path.ends_with('/')) {
        settings.state_path.pop_back();
    }
    // A folder that exists may hold other things, such as /var/lib, so its owner stays.
    struct stat status {};
    const std::string& database = settings.store.sqlite_path;
    if (const std::string folder = database.substr(0, database.rfind('/'));
        !folder.empty() && stat(folder.c_str(), &status) != 0) {
        register_folder(cf, folder);
    }
    // The state folder is the module's own, unless it is open to all, as /tmp is.
    if (stat(settings.state_path.c_str(), &status) != 0 || (status.st_mode & S_IWOTH) == 0) {
        register_folder(cf, settings.state_path);
    }
}

void inherit_policy(const std::shared_ptr<const Policy>& inherited, LocationConf& conf) {
    if (conf.policy_changes.empty()) {
        conf.policy = inherited;
        return;
    }
    Policy policy = *inherited;
    for (const auto& change : conf.policy_changes) {
        change(policy);
    }
    conf.policy = std::make_shared<const Policy>(std::move(policy));
}

void inherit_try_and_lookup(const ngx_http_core_loc_conf_t& core, const LocationConf& parent, LocationConf& conf) {
    if (!conf.directives.contains("shortlink_try")) {
        conf.tried = parent.tried;
        // An `if` block is part of its location.
        conf.tried.follows_redirects = core.noname && parent.tried.follows_redirects;
    }
    if (!conf.directives.contains("shortlink_lookup")) {
        conf.lookup = parent.lookup;
    }
}

void require_store(const ngx_http_core_loc_conf_t& core, const Settings& settings) {
    if (!settings.has_store()) {
        throw ConfigError(concat("the location ", quote(view(core.name)), " needs a store; ",
                                 settings.origin ? R"(an edge has none, so use "proxy_pass" to the centre)"
                                                 : R"(add "shortlink_sqlite" or "shortlink_mysql" to the http block)"));
    }
}

void check_api_location(ngx_http_core_loc_conf_t& core, const LocationConf& conf) {
    const Policy& policy = *conf.policy;
    const std::string place = concat(" in location ", quote(view(core.name)));
    if (policy.code_length > policy.code_max_length) {
        throw ConfigError(concat("\"shortlink_code_length\" ", policy.code_length,
                                 " is above \"shortlink_code_max_length\" ", policy.code_max_length, place,
                                 "; lower the one or raise the other"));
    }
    if (policy.anonymous && conf.limits.rates.empty()) {
        throw ConfigError(concat("\"shortlink_anonymous on\" needs a limit", place,
                                 "; add one such as \"shortlink_limit rate=10r/m\""));
    }
    if (core.client_max_body_size == 0 || core.client_max_body_size > largest_body) {
        core.client_max_body_size = largest_body;
    }
}

}  // namespace

void finish_main_conf(ngx_conf_t* cf, MainConf& conf) {
    finish_edge_conf(cf, conf);
    if (conf.settings.has_origin()) {
        register_folders(cf, conf.settings);
    } else if (conf.first_handler.empty()) {
        return;
    } else if (!conf.has_links) {
        throw ConfigError(concat(quote(conf.first_handler),
                                 R"( needs a store; add "shortlink_sqlite" or "shortlink_mysql" to the http block, )"
                                 R"(or name links with "shortlink_link")"));
    } else if (!conf.directives.contains("shortlink_zone")) {
        // Nothing is cached, so it holds only counters and rate limits.
        conf.settings.zone_size = zone_size_without_store;
    }
    add_shared_zone(cf, conf);
}

void finish_server_conf(ngx_conf_t* cf, const ServerConf& conf) {
    auto* core = static_cast<ngx_http_core_srv_conf_t*>(ngx_http_conf_get_module_srv_conf(cf, ngx_http_core_module));
    // A redirect just outgrows nginx's default pool, and would pay for a second malloc().
    if ((conf.redirects || main_conf(cf).settings.copy.is_tried) && core->request_pool_size == default_request_pool) {
        core->request_pool_size = 2 * default_request_pool;
    }
}

void merge_location_conf(ngx_conf_t* cf, LocationConf& parent, LocationConf& conf) {
    // nginx never merges the http level itself.
    if (!parent.policy) {
        main_conf(cf).site_map = &pool_new<SiteMap>(cf->pool);
        inherit_policy(std::make_shared<const Policy>(Policy{.surroundings = main_conf(cf).site_map}), parent);
    }
    inherit_policy(parent.policy, conf);
    CopySettings& copy = main_conf(cf).settings.copy;
    copy.ignores_case = copy.ignores_case || conf.policy->ignore_case;
    copy.has_path_codes = copy.has_path_codes || conf.policy->charset == Charset::path;
    for (const auto value : {&LocationConf::base_url, &LocationConf::space, &LocationConf::country,
                             &LocationConf::viewer, &LocationConf::cache_bypass}) {
        conf.*value = conf.*value != nullptr ? conf.*value : parent.*value;
    }
    free_unused_words(cf, conf);
    if (!conf.directives.contains("shortlink_limit")) {
        conf.limits = parent.limits;
    }
    conf.user = conf.user.name != nullptr ? conf.user : parent.user;
    inherit_domains(parent, conf);
    ngx_http_core_loc_conf_t& core = core_location(cf);
    if (core.noname && core.handler == nullptr && parent.handler.serve != nullptr) {
        conf.handler = parent.handler;
        conf.policy_changes = parent.policy_changes;
        core.handler = serve_location;
    }
    inherit_try_and_lookup(core, parent, conf);
    inherit_links(cf, parent, conf);
    const bool tries = conf.tried.is_on && conf.handler.serve == nullptr;
    const bool finds_links = conf.handler.serve == serve_redirect || tries || conf.lookup != nullptr;
    main_conf(cf).error_logs.push_back(core.error_log);
    if (conf.handler.serve != nullptr) {
        mark_error_pages(cf, core);
    }
    if (conf.handler.serve != nullptr || tries) {
        note_base_url(cf, conf);
    }
    if (finds_links) {
        note_served_links(cf, conf);
        main_conf(cf).site_map->note_finder(cf, parent, conf);
    }
    if (tries && conf.tried.code == nullptr) {
        note_redirect_prefix(cf, conf, "/");
    }
    if (conf.handler.serve == serve_redirect && conf.handler.code == nullptr && !core.exact_match && !core.named &&
        !core.noname) {
        note_redirect_prefix(cf, conf, conf.handler.prefix);
    }
    if (conf.handler.serve == serve_edges) {
        require_store(core, main_conf(cf).settings);
        finish_edge_location(core, main_conf(cf).settings, conf.handler);
    }
    if (conf.handler.protocol != nullptr) {
        require_store(core, main_conf(cf).settings);
        check_api_location(core, conf);
        server_conf(cf).has_single_sign_on |= conf.user.name != nullptr;
        main_conf(cf).apis.push_back(place_of_level(cf, conf));
    }
}

}  // namespace shortlink
