#include "nginx/response.hpp"

#include "core/text.hpp"

namespace shortlink {

void set_response_head(ngx_http_request_t* r, const Response& response) {
    // Or nginx would answer a write that has been made with 412 or 304.
    r->disable_not_modified = (r->method & (NGX_HTTP_GET | NGX_HTTP_HEAD)) == 0 ? 1 : 0;
    r->headers_out.status = static_cast<ngx_uint_t>(response.status);
    r->headers_out.content_length_n = static_cast<off_t>(response.body.size());
    r->headers_out.content_type = to_ngx(pool_text(r->pool, std::string_view(response.content_type)));
    r->headers_out.content_type_len = std::min(response.content_type.size(), response.content_type.find(';'));
    r->headers_out.content_type_lowcase = nullptr;
    bool has_cache_control = false;
    for (const auto& [name, value] : response.headers) {
        if (has_control(value)) {
            throw std::logic_error(concat("a control character in the header ", name));
        }
        has_cache_control = has_cache_control || name == "Cache-Control";
        add_header(r, pool_text(r->pool, std::string_view(name)), pool_text(r->pool, std::string_view(value)));
    }
    if (!has_cache_control) {
        add_header(r, "Cache-Control", "no-store");
    }
    add_header(r, "X-Content-Type-Options", "nosniff");
}

ngx_chain_t* make_body_chain(ngx_http_request_t* r, std::string_view body) {
    auto& buffer = pool_new<ngx_buf_t>(r->pool);
    buffer.start = buffer.pos = to_ngx(pool_text(r->pool, body)).data;
    buffer.end = buffer.last = buffer.pos + body.size();
    buffer.memory = body.empty() ? 0 : 1;
    buffer.sync = body.empty() ? 1 : 0;
    buffer.last_buf = r == r->main ? 1 : 0;
    buffer.last_in_chain = 1;
    ngx_chain_t* chain = checked(ngx_alloc_chain_link(r->pool));
    *chain = {&buffer, nullptr};
    return chain;
}

ngx_int_t send_response(ngx_http_request_t* r, const Response& response) {
    if (const ngx_int_t status = ngx_http_discard_request_body(r); status != NGX_OK) {
        return status;
    }
    set_response_head(r, response);
    ngx_chain_t* body = make_body_chain(r, response.body);
    const ngx_int_t status = ngx_http_send_header(r);
    return status == NGX_ERROR || status > NGX_OK || r->header_only ? status : ngx_http_output_filter(r, body);
}

ngx_int_t send_redirect(ngx_http_request_t* r, int status, std::string_view location, std::string_view cache_control) {
    if (const ngx_int_t discarded = ngx_http_discard_request_body(r); discarded != NGX_OK) {
        return discarded;
    }
    r->headers_out.status = static_cast<ngx_uint_t>(status);
    r->headers_out.content_length_n = 0;
    r->headers_out.location = add_header(r, "Location", location);
    add_header(r, "Cache-Control", cache_control);
    r->header_only = 1;
    return ngx_http_send_header(r);
}

void report_error(ngx_http_request_t* r, const Response& response, std::string_view id) {
    add_header(r, "X-Request-Id", pool_text(r->pool, id));
    const ngx_uint_t level = response.status >= 500 ? NGX_LOG_ERR : NGX_LOG_INFO;
    ngx_log_error(level, r->connection->log, 0, "shortlink: request %*s got %d: %s", id.size(), id.data(),
                  response.status, response.cause.c_str());
}

}  // namespace shortlink
