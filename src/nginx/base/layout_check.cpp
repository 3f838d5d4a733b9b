#include "nginx/base/layout_check.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <span>
#include <utility>

namespace shortlink {
namespace {

// nginx's tables of directives and variables hold the offsets of the fields behind them.
bool directive_is_at(std::string_view name, std::size_t offset) {
    for (const ngx_command_t* command = ngx_http_core_module.commands; command->name.len != 0; ++command) {
        if (view(command->name) == name) {
            return command->offset == offset;
        }
    }
    return false;
}

bool variable_is_at(const ngx_conf_t* cf, std::string_view name, std::size_t offset) {
    const auto* core =
        static_cast<ngx_http_core_main_conf_t*>(ngx_http_conf_get_module_main_conf(cf, ngx_http_core_module));
    const ngx_array_t& keys = core->variables_keys->keys;
    return std::ranges::any_of(
        std::span(static_cast<const ngx_hash_key_t*>(keys.elts), keys.nelts), [&](const ngx_hash_key_t& key) {
            return view(key.key) == name && static_cast<const ngx_http_variable_t*>(key.value)->data == offset;
        });
}

// No table tells where a flag lies, so nginx is asked to set one, on a connection and a cycle that are made for that.
bool connection_flags_match(ngx_log_t* log) {
    ngx_cycle_t cycle{};
    cycle.log = log;
    ngx_queue_init(&cycle.reusable_connections_queue);
    std::array<ngx_connection_t, 2> room{};  // nginx's connection may be the larger.
    ngx_connection_t& connection = room.front();
    connection.log = log;

    volatile ngx_cycle_t* const real_cycle = std::exchange(ngx_cycle, &cycle);
    ngx_reusable_connection(&connection, 1);
    const bool matches = connection.reusable != 0;
    ngx_reusable_connection(&connection, 0);
    ngx_cycle = real_cycle;
    return matches;
}

// Null if none is found. Each check relies only on structs that the ones before it have covered.
const char* struct_that_differs(const ngx_conf_t* cf) {
    if (!directive_is_at("variables_hash_bucket_size",
                         offsetof(ngx_http_core_main_conf_t, variables_hash_bucket_size))) {
        return "ngx_http_core_main_conf_t";
    }
    if (!directive_is_at("underscores_in_headers", offsetof(ngx_http_core_srv_conf_t, underscores_in_headers))) {
        return "ngx_http_core_srv_conf_t";
    }
    if (!directive_is_at("types_hash_bucket_size", offsetof(ngx_http_core_loc_conf_t, types_hash_bucket_size))) {
        return "ngx_http_core_loc_conf_t";
    }
    if (!variable_is_at(cf, "request_uri", offsetof(ngx_http_request_t, unparsed_uri)) ||
        !variable_is_at(cf, "limit_rate", offsetof(ngx_http_request_t, limit_rate))) {
        return "ngx_http_request_t";
    }
    return connection_flags_match(cf->log) ? nullptr : "ngx_connection_t";
}

}  // namespace

ngx_int_t check_layout(ngx_conf_t* cf) noexcept {
    const char* const name = struct_that_differs(cf);
    if (name == nullptr) {
        return NGX_OK;
    }
    ngx_log_error(NGX_LOG_EMERG, cf->log, 0,
                  "ngx_http_shortlink_module was built for another nginx " NGINX_VERSION
                  ", whose %s differs; build it for this one with scripts/build-for-nginx",
                  name);
    return NGX_ERROR;
}

}  // namespace shortlink
