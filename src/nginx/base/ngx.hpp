// nginx's headers with C linkage, every check of its version, and conversions of its strings.
#pragma once

extern "C" {
#include <ngx_config.h>
// The order matters.
#include <ngx_core.h>
// The order matters.
#include <nginx.h>
#include <ngx_http.h>

extern ngx_module_t ngx_http_shortlink_module;
}

#include <new>
#include <string_view>

#include "core/base/store_clock.hpp"
#include "core/base/time.hpp"

namespace shortlink {

inline std::string_view view(ngx_str_t text) { return {reinterpret_cast<const char*>(text.data), text.len}; }

// nginx does not write to the strings that it is handed.
inline ngx_str_t to_ngx(std::string_view text) {
    return {text.size(), reinterpret_cast<u_char*>(const_cast<char*>(text.data()))};
}

template <typename T>
T* checked(T* allocated) {
    if (allocated == nullptr) {
        throw std::bad_alloc();
    }
    return allocated;
}

// The parts, one after the other, in the pool.
template <typename... Parts>
std::string_view pool_text(ngx_pool_t* pool, const Parts&... parts) {
    const std::size_t size = (std::string_view(parts).size() + ...);
    char* const start = static_cast<char*>(checked(ngx_pnalloc(pool, size)));
    char* out = start;
    ((out += std::string_view(parts).copy(out, size)), ...);
    return {start, size};
}

// An object that lives as long as the pool.
template <typename T, typename... Arguments>
T& pool_new(ngx_pool_t* pool, Arguments&&... arguments) {
    void* memory = checked(ngx_palloc(pool, sizeof(T)));
    ngx_pool_cleanup_t* cleanup =
        std::is_trivially_destructible_v<T> ? nullptr : checked(ngx_pool_cleanup_add(pool, 0));
    T* object = new (memory) T(std::forward<Arguments>(arguments)...);
    if (cleanup != nullptr) {
        cleanup->handler = [](void* data) { static_cast<T*>(data)->~T(); };
        cleanup->data = object;
    }
    return *object;
}

// The clocks as of this turn of the event loop.
inline Instant loop_instant() { return Instant(std::chrono::milliseconds(ngx_current_msec)); }
inline PreciseTime loop_time() {
    return store_time_at(loop_instant(), from_unix(ngx_time()) + std::chrono::milliseconds(ngx_cached_time->msec));
}

// Name and value must outlive the request, and the value must hold no control bytes.
inline ngx_table_elt_t* add_header(ngx_http_request_t* r, std::string_view name, std::string_view value) {
    auto* header = static_cast<ngx_table_elt_t*>(checked(ngx_list_push(&r->headers_out.headers)));
    *header = {};  // Newer versions have a `next` here.
    header->hash = 1;
    header->key = to_ngx(name);
    header->value = to_ngx(value);
    return header;
}

// Calls `visit` with the lower-case name and the value of each request header. Unlike the fields of
// headers_in, this is the same in every version.
template <typename Visit>
void for_each_header(const ngx_http_request_t* r, Visit visit) {
    for (const ngx_list_part_t* part = &r->headers_in.headers.part; part != nullptr; part = part->next) {
        const auto* headers = static_cast<const ngx_table_elt_t*>(part->elts);
        for (ngx_uint_t i = 0; i < part->nelts; ++i) {
            visit(view({headers[i].key.len, headers[i].lowcase_key}), view(headers[i].value));
        }
    }
}

// The first request header of that lower-case name, or nothing.
inline std::string_view request_header(const ngx_http_request_t* r, std::string_view wanted) {
    std::string_view found;
    for_each_header(r, [&](std::string_view name, std::string_view value) {
        if (found.empty() && name == wanted) {
            found = value;
        }
    });
    return found;
}

inline ngx_http_core_loc_conf_t& core_location(const ngx_http_request_t* r) {
    return *static_cast<ngx_http_core_loc_conf_t*>(ngx_http_get_module_loc_conf(r, ngx_http_core_module));
}

inline bool is_regex_location([[maybe_unused]] const ngx_http_core_loc_conf_t& location) {
#if (NGX_PCRE)
    return location.regex != nullptr;
#else
    return false;
#endif
}

// Nothing for a directive that is not set.
inline std::string_view evaluate(ngx_http_request_t* r, ngx_http_complex_value_t* value) {
    ngx_str_t result{};
    if (value != nullptr && ngx_http_complex_value(r, value, &result) != NGX_OK) {
        throw std::bad_alloc();
    }
    return view(result);
}

}  // namespace shortlink
