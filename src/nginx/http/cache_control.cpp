#include "nginx/http/cache_control.hpp"

#include <array>
#include <utility>

#include "core/text/text.hpp"

namespace shortlink {
namespace {

// By Caching. The address of a header's name tells that it is the module's, and of which kind.
constexpr std::array own_cache_controls{std::to_array("Cache-Control"), std::to_array("Cache-Control")};

ngx_http_output_header_filter_pt filter_after_cache_control = nullptr;

// Its address marks the pool cleanup that names a refused request.
void refusal_marker(void* /*request*/) {}

std::string_view own_cache_control(Caching caching) {
    const auto& name = own_cache_controls[static_cast<std::size_t>(caching)];
    return {name.data(), name.size() - 1};
}

bool is_own(const ngx_table_elt_t& header, Caching caching) {
    return view(header.key).data() == own_cache_control(caching).data();
}

template <typename Visit>
void for_each_header_sent(ngx_http_request_t* r, Visit visit) {
    for (ngx_list_part_t* part = &r->headers_out.headers.part; part != nullptr; part = part->next) {
        for (ngx_uint_t i = 0; i < part->nelts; ++i) {
            if (ngx_table_elt_t& header = static_cast<ngx_table_elt_t*>(part->elts)[i]; header.hash != 0) {
                visit(header);
            }
        }
    }
}

bool is_named(const ngx_table_elt_t& header, std::string_view name) {
    return header.key.len == name.size() && equals_ignoring_case(view(header.key), name);
}

bool is_about_caching(const ngx_table_elt_t& header) {
    return is_named(header, "cache-control") || is_named(header, "expires");
}

// Beside the module's own header, the configuration has added one about caching.
[[gnu::cold]] void settle_conflict(ngx_http_request_t* r, ngx_table_elt_t& own) {
    const bool is_firm = is_own(own, Caching::firm);
    for_each_header_sent(r, [&](ngx_table_elt_t& header) {
        if (&header != &own && (is_firm ? is_about_caching(header) : is_named(header, "cache-control"))) {
            (is_firm ? header : own).hash = 0;
        }
    });
}

[[gnu::hot]] ngx_int_t settle_cache_control(ngx_http_request_t* r) noexcept {
    ngx_table_elt_t* own = nullptr;
    std::size_t count = 0;
    for_each_header_sent(r, [&](ngx_table_elt_t& header) {
        const bool is_firm = is_own(header, Caching::firm);
        const bool is_by_default = is_own(header, Caching::by_default);
        own = is_firm || (is_by_default && own == nullptr) ? &header : own;
        count += is_firm || is_by_default || is_about_caching(header) ? 1 : 0;
    });
    if (own != nullptr && count > 1) {
        settle_conflict(r, *own);
    }
    return filter_after_cache_control(r);
}

}  // namespace

void add_cache_control(ngx_http_request_t* r, std::string_view value, Caching caching) {
    add_header(r, own_cache_control(caching), value);
}

void mark_refusal(ngx_http_request_t* r) {
    ngx_pool_cleanup_t* mark = checked(ngx_pool_cleanup_add(r->pool, 0));
    mark->handler = refusal_marker;
    mark->data = r;
}

[[gnu::hot]] bool is_marked_refusal(const ngx_http_request_t* r) {
    for (const ngx_pool_cleanup_t* cleanup = r->pool->cleanup; cleanup != nullptr; cleanup = cleanup->next) {
        if (cleanup->handler == refusal_marker && cleanup->data == r) {
            return true;
        }
    }
    return false;
}

ngx_int_t add_cache_control_filter(ngx_conf_t* /*cf*/) noexcept {
    filter_after_cache_control = std::exchange(ngx_http_top_header_filter, settle_cache_control);
    return NGX_OK;
}

}  // namespace shortlink
