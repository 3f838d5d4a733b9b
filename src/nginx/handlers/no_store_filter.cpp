// After error_page, a request is in another location, and has lost its modules' contexts. nginx has no hook for that
// moment, and some refusals, such as a 413, come before any handler runs. But nginx does evaluate the page's address
// then. So each address gets a variable in front, which is empty and marks the request. A redirect pays nothing.
#include "nginx/handlers/no_store_filter.hpp"

#include <span>
#include <utility>

#include "nginx/base/boundary.hpp"
#include "nginx/conf/conf.hpp"
#include "nginx/http/cache_control.hpp"

namespace shortlink {
namespace {

constexpr std::string_view marker_variable = "shortlink_error_page";

ngx_http_output_header_filter_pt filter_after_no_store = nullptr;

ngx_int_t mark_as_refused(ngx_http_request_t* r, ngx_http_variable_value_t* value, uintptr_t /*data*/) noexcept {
    *value = ngx_http_variable_null_value;
    return guarded<ngx_int_t>(r->connection->log, NGX_ERROR, [&] {
        mark_refusal(r);
        return NGX_OK;
    });
}

bool is_refused(const ngx_http_request_t* r) {
    return is_marked_refusal(r) || (r->err_status >= NGX_HTTP_BAD_REQUEST && location_conf(r).handler.serve != nullptr);
}

// What a file or an upstream server says about caching is true of the page, but not of this URL.
void forbid_storing(ngx_http_request_t* r) {
    ngx_http_clear_last_modified(r);
    ngx_http_clear_etag(r);
    r->disable_not_modified = 1;
    add_cache_control(r, "no-store", Caching::firm);
}

[[gnu::hot]] ngx_int_t filter_refusal(ngx_http_request_t* r) noexcept {
    const auto forbid = [&] {
        forbid_storing(r);
        return NGX_OK;
    };
    return is_refused(r) && guarded_step(r, forbid) != NGX_OK ? NGX_ERROR : filter_after_no_store(r);
}

}  // namespace

ngx_int_t add_error_page_marker(ngx_conf_t* cf) noexcept {
    ngx_str_t name = to_ngx(marker_variable);
    ngx_http_variable_t* variable = ngx_http_add_variable(cf, &name, NGX_HTTP_VAR_NOCACHEABLE | NGX_HTTP_VAR_NOHASH);
    if (variable == nullptr) {
        return NGX_ERROR;
    }
    variable->get_handler = mark_as_refused;
    return NGX_OK;
}

void mark_error_pages(ngx_conf_t* cf, ngx_http_core_loc_conf_t& location) {
    if (location.error_pages == nullptr) {
        return;
    }
    // Other locations may have inherited the same list.
    const std::span pages(static_cast<const ngx_http_err_page_t*>(location.error_pages->elts),
                          location.error_pages->nelts);
    location.error_pages = checked(ngx_array_create(cf->pool, pages.size(), sizeof(ngx_http_err_page_t)));
    for (const ngx_http_err_page_t& page : pages) {
        auto* marked = static_cast<ngx_http_err_page_t*>(checked(ngx_array_push(location.error_pages)));
        *marked = page;
        // nginx has cut the query off an address without variables, and does that for the others as it uses them.
        ngx_str_t address = to_ngx(pool_text(cf->pool, "${", marker_variable, "}", view(page.value.value),
                                             page.args.len > 0 ? "?" : "", view(page.args)));
        ngx_http_compile_complex_value_t compilation{};
        compilation.cf = cf;
        compilation.value = &address;
        compilation.complex_value = &marked->value;
        if (ngx_http_compile_complex_value(&compilation) != NGX_OK) {
            throw std::bad_alloc();
        }
    }
}

void add_no_store_filter() { filter_after_no_store = std::exchange(ngx_http_top_header_filter, filter_refusal); }

}  // namespace shortlink
