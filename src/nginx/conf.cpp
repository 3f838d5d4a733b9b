// What is settled once the directives have been read: inheritance, checks across directives, folders, the zone.
#include "nginx/conf.hpp"

#include "core/text.hpp"
#include "nginx/arguments.hpp"
#include "nginx/handlers.hpp"
#include "nginx/shared_zone.hpp"

namespace shortlink {
namespace {

// Test::Nginx clears folders named *_temp between blocks, and gives up if it finds any other.
constexpr std::string_view default_state_path = "shortlink_temp";

constexpr std::size_t default_request_pool = 4096;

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

void check_api_location(ngx_http_core_loc_conf_t& core, const LocationConf& conf) {
    const Policy& policy = *conf.policy;
    const std::string place = concat(" in location ", quote(view(core.name)));
    if (policy.code_length > policy.code_max_length) {
        throw ConfigError(concat("\"shortlink_code_length\" ", policy.code_length,
                                 " is above \"shortlink_code_max_length\" ", policy.code_max_length, place,
                                 "; lower the one or raise the other"));
    }
    if (policy.anonymous && conf.limits.empty()) {
        throw ConfigError(concat("\"shortlink_anonymous on\" needs a limit", place,
                                 "; add one such as \"shortlink_limit rate=10r/m\""));
    }
    if (core.client_max_body_size == 0 || core.client_max_body_size > largest_body) {
        core.client_max_body_size = largest_body;
    }
}

}  // namespace

void finish_main_conf(ngx_conf_t* cf, MainConf& conf) {
    if (!conf.settings.store.mysql && conf.settings.store.sqlite_path.empty()) {
        if (conf.first_handler.empty()) {
            return;
        }
        throw ConfigError(concat(quote(conf.first_handler),
                                 R"( needs a store; add "shortlink_sqlite" or "shortlink_mysql" to the http block)"));
    }
    register_folders(cf, conf.settings);
    add_shared_zone(cf, conf);
}

void finish_server_conf(ngx_conf_t* cf, const ServerConf& conf) {
    auto* core = static_cast<ngx_http_core_srv_conf_t*>(ngx_http_conf_get_module_srv_conf(cf, ngx_http_core_module));
    // A redirect just outgrows nginx's default pool, and would pay for a second malloc().
    if (!conf.redirect_prefixes.empty() && core->request_pool_size == default_request_pool) {
        core->request_pool_size = 2 * default_request_pool;
    }
    for (const auto& server :
         std::span(static_cast<ngx_http_server_name_t*>(core->server_names.elts), core->server_names.nelts)) {
        for (const std::string& prefix : conf.redirect_prefixes) {
            if (contains(view(server.name), ".")) {
                main_conf(cf).own_prefixes.insert(concat("https://", view(server.name), prefix));
            }
        }
    }
}

void merge_location_conf(ngx_conf_t* cf, LocationConf& parent, LocationConf& conf) {
    // nginx never merges the http level itself.
    if (!parent.policy) {
        inherit_policy(std::make_shared<const Policy>(), parent);
    }
    inherit_policy(parent.policy, conf);
    for (const auto value : {&LocationConf::base_url, &LocationConf::space, &LocationConf::country,
                             &LocationConf::viewer, &LocationConf::cache_bypass}) {
        conf.*value = conf.*value != nullptr ? conf.*value : parent.*value;
    }
    if (!conf.directives.contains("shortlink_limit")) {
        conf.limits = parent.limits;
    }
    ngx_http_core_loc_conf_t& core = core_location(cf);
    if (core.noname && core.handler == nullptr && parent.handler.serve != nullptr) {
        conf.handler = parent.handler;
        core.handler = serve_location;
    }
    if (conf.handler.protocol != nullptr) {
        check_api_location(core, conf);
    }
    if (conf.handler.serve == serve_redirect && conf.policy->clicks == ClickMode::off &&
        main_conf(cf).settings.purge.idle) {
        throw ConfigError(
            R"(with "shortlink_clicks off", "shortlink_purge idle=" would take every link for idle; remove one of the two)");
    }
}

}  // namespace shortlink
