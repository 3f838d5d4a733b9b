// The module as nginx sees it: its hooks, in the order in which they run.
#include "nginx/arguments.hpp"
#include "nginx/boundary.hpp"
#include "nginx/conf.hpp"
#include "nginx/too_large_filter.hpp"
#include "nginx/variables.hpp"
#include "nginx/worker.hpp"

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

ngx_int_t init_process(ngx_cycle_t* cycle) noexcept {
    const auto* conf = static_cast<MainConf*>(ngx_http_cycle_get_module_main_conf(cycle, ngx_http_shortlink_module));
    // The cache manager and loader come through here too.
    const bool serves_requests = ngx_process == NGX_PROCESS_WORKER || ngx_process == NGX_PROCESS_SINGLE;
    if (conf == nullptr || conf->shared_memory.empty() || !serves_requests) {
        return NGX_OK;
    }
    return guarded<ngx_int_t>(cycle->log, NGX_ERROR, [&] {
        start_worker(*conf);
        return NGX_OK;
    });
}

void exit_process(ngx_cycle_t* cycle) noexcept { guarded(cycle->log, stop_worker); }

ngx_http_module_t http_hooks{
    add_variables,           add_too_large_filter, create_conf<MainConf>,     init_main_conf,
    create_conf<ServerConf>, merge_server,         create_conf<LocationConf>, merge_location,
};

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
