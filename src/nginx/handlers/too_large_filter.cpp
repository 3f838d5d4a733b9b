#include "nginx/handlers/too_large_filter.hpp"

#include "api/http/protocol.hpp"
#include "core/text/text.hpp"
#include "nginx/http/request.hpp"
#include "nginx/http/response.hpp"

namespace shortlink {
namespace {

ngx_http_output_header_filter_pt next_header_filter = nullptr;
ngx_http_output_body_filter_pt next_body_filter = nullptr;

bool is_too_large_for_api(const ngx_http_request_t* r) {
    return r->err_status == NGX_HTTP_REQUEST_ENTITY_TOO_LARGE && location_conf(r).handler.protocol != nullptr;
}

// Leaves the new body in the module's context, which API locations have no other use for.
ngx_int_t replace_head(ngx_http_request_t* r) {
    const Request request = read_request(r);
    const Problem problem{Error::too_large,
                          concat("the body is larger than ", core_location(r).client_max_body_size,
                                 " bytes; send less at a time, or raise client_max_body_size, up to 16m")};
    const Response response = location_conf(r).handler.protocol->refuse(request, problem);
    set_response_head(r, response);
    report_api_response(r, request, response);
    ngx_http_set_ctx(r, make_body_chain(r, response.body), ngx_http_shortlink_module);
    return NGX_OK;
}

[[gnu::hot]] ngx_int_t filter_head(ngx_http_request_t* r) noexcept {
    if (is_too_large_for_api(r) && guarded_step(r, [&] { return replace_head(r); }) != NGX_OK) {
        return NGX_ERROR;
    }
    return next_header_filter(r);
}

ngx_int_t filter_body(ngx_http_request_t* r, ngx_chain_t* body) noexcept {
    if (is_too_large_for_api(r) && body != nullptr) {
        body = static_cast<ngx_chain_t*>(std::exchange(ngx_http_get_module_ctx(r, ngx_http_shortlink_module), nullptr));
    }
    return next_body_filter(r, body);
}

}  // namespace

ngx_int_t add_too_large_filter(ngx_conf_t* /*cf*/) noexcept {
    next_header_filter = std::exchange(ngx_http_top_header_filter, filter_head);
    next_body_filter = std::exchange(ngx_http_top_body_filter, filter_body);
    return NGX_OK;
}

}  // namespace shortlink
