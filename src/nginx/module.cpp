// The module as nginx sees it: its hooks, in the order in which they run.
#include "nginx/base/boundary.hpp"
#include "nginx/base/layout_check.hpp"
#include "nginx/conf/domains.hpp"
#include "nginx/directives/arguments.hpp"
#include "nginx/directives/directive_table.hpp"
#include "nginx/directives/finish_conf.hpp"
#include "nginx/directives/link_levels.hpp"
#include "nginx/handlers/no_store_filter.hpp"
#include "nginx/handlers/too_large_filter.hpp"
#include "nginx/http/cache_control.hpp"
#include "nginx/logs/access_log_mask.hpp"
#include "nginx/logs/error_log_mask.hpp"
#include "nginx/visit/phase_handlers.hpp"
#include "nginx/visit/variables.hpp"
#include "nginx/worker/worker.hpp"

namespace shortlink {
namespace {

template <typename Step>
char* configuring(ngx_conf_t* cf, Step step) noexcept {
    try {
        step();
        return NGX_CONF_OK;
    } catch (const std::exception& error) {
        ngx_log_error(NGX_LOG_EMERG, cf->log, 0, "%s", error.what());
        return static_cast<char*>(NGX_CONF_ERROR);
    }
}

ngx_int_t prepare(ngx_conf_t* cf) noexcept {
    return check_layout(cf) == NGX_OK && add_variables(cf) == NGX_OK ? add_error_page_marker(cf) : NGX_ERROR;
}

template <typename Conf>
void* create_conf(ngx_conf_t* cf) noexcept {
    return guarded<void*>(cf->log, nullptr, [&] { return &pool_new<Conf>(cf->pool); });
}

char* init_main_conf(ngx_conf_t* cf, void* conf) noexcept {
    return configuring(cf, [&] { finish_main_conf(cf, *static_cast<MainConf*>(conf)); });
}

char* merge_server(ngx_conf_t* cf, void* /*parent*/, void* conf) noexcept {
    return configuring(cf, [&] { finish_server_conf(cf, *static_cast<ServerConf*>(conf)); });
}

char* merge_location(ngx_conf_t* cf, void* parent, void* conf) noexcept {
    return configuring(
        cf, [&] { merge_location_conf(cf, *static_cast<LocationConf*>(parent), *static_cast<LocationConf*>(conf)); });
}

// The filter that is added last runs first.
ngx_int_t add_filters(ngx_conf_t* cf) noexcept {
    add_no_store_filter();
    return add_too_large_filter(cf);
}

ngx_int_t complete(ngx_conf_t* cf) noexcept {
    bool links_are_sound = false;
    configuring(cf, [&] {
        add_phase_handlers(cf);
        complete_domains(main_conf(cf));
        links_are_sound = read_configured_links(cf);
    });
    return links_are_sound ? add_filters(cf) : NGX_ERROR;
}

ngx_int_t init_process(ngx_cycle_t* cycle) noexcept {
    const auto* conf = static_cast<MainConf*>(ngx_http_cycle_get_module_main_conf(cycle, ngx_http_shortlink_module));
    // The cache manager and loader come through here too.
    const bool serves_requests = ngx_process == NGX_PROCESS_WORKER || ngx_process == NGX_PROCESS_SINGLE;
    if (conf == nullptr || conf->shared_memory.empty() || !serves_requests) {
        return NGX_OK;
    }
    return guarded<ngx_int_t>(cycle->log, NGX_ERROR, [&] {
        mask_error_logs(cycle, conf->error_logs);
        mask_access_logs(cycle);
        start_worker(*conf);
        return NGX_OK;
    });
}

void exit_process(ngx_cycle_t* cycle) noexcept { guarded(cycle->log, stop_worker); }

ngx_http_module_t http_hooks{
    prepare,
    complete,
    create_conf<MainConf>,
    init_main_conf,
    create_conf<ServerConf>,
    merge_server,
    create_conf<LocationConf>,
    merge_location,
};

ngx_http_module_t filter_hooks{nullptr, add_cache_control_filter, nullptr, nullptr, nullptr, nullptr, nullptr, nullptr};

}  // namespace
}  // namespace shortlink

[[gnu::visibility("default")]] ngx_module_t ngx_http_shortlink_module = {
    NGX_MODULE_V1,
    &shortlink::http_hooks,
    shortlink::directive_table(),
    NGX_HTTP_MODULE,
    nullptr,  // init_master
    nullptr,  // init_module
    shortlink::init_process,
    nullptr,  // init_thread
    nullptr,  // exit_thread
    shortlink::exit_process,
    nullptr,  // exit_master
    NGX_MODULE_V1_PADDING,
};

// A module's filters run before those of all modules that stand earlier in nginx's list. So the one filter that has to
// see what `expires` and `add_header` add is a module of its own, which `config` puts in front of theirs.
[[gnu::visibility("default")]] ngx_module_t ngx_http_shortlink_filter_module = {
    NGX_MODULE_V1,
    &shortlink::filter_hooks,
    nullptr,  // commands
    NGX_HTTP_MODULE,
    nullptr,  // init_master
    nullptr,  // init_module
    nullptr,  // init_process
    nullptr,  // init_thread
    nullptr,  // exit_thread
    nullptr,  // exit_process
    nullptr,  // exit_master
    NGX_MODULE_V1_PADDING,
};
