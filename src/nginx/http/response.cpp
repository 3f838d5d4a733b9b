#include "nginx/http/response.hpp"

#include <algorithm>

#include "api/http/protocol.hpp"
#include "cache/api_calls.hpp"
#include "cache/condition_table.hpp"
#include "core/text/text.hpp"
#include "nginx/worker/worker.hpp"

namespace shortlink {
namespace {

std::string_view cache_control_for(ngx_http_request_t* r, std::chrono::seconds lifetime) {
    if (lifetime.count() == 0) {
        return "no-store";
    }
    // Short enough for the string to hold it without allocating.
    return pool_text(r->pool, "private, max-age=", std::to_string(lifetime.count()));
}

}  // namespace

void set_response_head(ngx_http_request_t* r, const Response& response) {
    // Or nginx would answer a write that has been made with 412 or 304.
    r->disable_not_modified = (r->method & (NGX_HTTP_GET | NGX_HTTP_HEAD)) == 0 ? 1 : 0;
    r->headers_out.status = static_cast<ngx_uint_t>(response.status);
    r->headers_out.content_length_n = static_cast<off_t>(response.body.size());
    r->headers_out.content_type = to_ngx(pool_text(r->pool, std::string_view(response.content_type)));
    r->headers_out.content_type_len = std::min(response.content_type.size(), response.content_type.find(';'));
    r->headers_out.content_type_lowcase = nullptr;
    std::string_view cache_control = "no-store";
    for (const auto& [name, value] : response.headers) {
        if (has_control(value)) {
            throw std::logic_error(concat("a control character in the header ", name));
        }
        if (name == "Cache-Control") {
            cache_control = pool_text(r->pool, std::string_view(value));
        } else {
            add_header(r, pool_text(r->pool, std::string_view(name)), pool_text(r->pool, std::string_view(value)));
        }
    }
    add_cache_control(r, cache_control, Caching::firm);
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

ngx_file_t& keep_for_reply(ngx_http_request_t* r, std::shared_ptr<const OpenFile> file) {
    auto& kept = pool_new<ngx_file_t>(r->pool);
    kept.fd = pool_new<std::shared_ptr<const OpenFile>>(r->pool, std::move(file))->number();
    kept.name = to_ngx("a reply of shortlink_api");
    kept.log = r->connection->log;
    return kept;
}

ngx_chain_t* make_file_chain(ngx_http_request_t* r, ngx_file_t& file, std::uint64_t start, std::uint64_t end) {
    ngx_chain_t* chain = make_body_chain(r, {});
    if (start < end) {
        chain->buf->sync = 0;
        chain->buf->in_file = 1;
        chain->buf->file = &file;
        chain->buf->file_pos = static_cast<off_t>(start);
        chain->buf->file_last = static_cast<off_t>(end);
    }
    return chain;
}

ngx_int_t send_response(ngx_http_request_t* r, const Response& response) {
    return send_response(r, response, make_body_chain(r, response.body));
}

ngx_int_t send_response(ngx_http_request_t* r, const Response& head, ngx_chain_t* body) {
    if (const ngx_int_t status = ngx_http_discard_request_body(r); status != NGX_OK) {
        return status;
    }
    set_response_head(r, head);
    r->headers_out.content_length_n = ngx_buf_size(body->buf);
    const ngx_int_t status = ngx_http_send_header(r);
    return status == NGX_ERROR || status > NGX_OK || r->header_only ? status : ngx_http_output_filter(r, body);
}

ngx_int_t send_redirect(ngx_http_request_t* r, int status, std::string_view location,
                        std::chrono::seconds browser_cache, Caching caching) {
    if (const ngx_int_t discarded = ngx_http_discard_request_body(r); discarded != NGX_OK) {
        return discarded;
    }
    r->headers_out.status = static_cast<ngx_uint_t>(status);
    r->headers_out.content_length_n = 0;
    ngx_table_elt_t* header = add_header(r, "Location", location);
    // nginx would put its own scheme and port before a path, and those are wrong behind a proxy.
    r->headers_out.location = location.starts_with('/') ? nullptr : header;
    add_cache_control(r, cache_control_for(r, browser_cache), caching);
    r->header_only = 1;
    return ngx_http_send_header(r);
}

void report_error(ngx_http_request_t* r, const Response& response, std::string_view id) {
    add_header(r, "X-Request-Id", pool_text(r->pool, id));
    const std::string line = concat("request ", id, " got ", response.status, ": ", response.cause);
    // An outage or an overload hits requests by the thousand, so those are summed up.
    const bool is_summed = response.status == NGX_HTTP_SERVICE_UNAVAILABLE;
    if (is_summed) {
        this_worker->node.zone.conditions().raise(Condition::requests_unserved, line);
    }
    const ngx_uint_t level = response.status >= 500 && !is_summed ? NGX_LOG_ERR : NGX_LOG_INFO;
    ngx_log_error(level, r->connection->log, 0, "shortlink: %s", line.c_str());
}

void report_api_response(ngx_http_request_t* r, const Request& request, const Response& response) {
    if (response.status >= 400) {
        report_error(r, response, request.id);
    }
    // nginx keeps a request's start by the machine's date, which may have been set back since.
    const auto time = machine_time().time_since_epoch() - std::chrono::seconds(r->start_sec) -
                      std::chrono::milliseconds(r->start_msec);
    ApiCalls(this_worker->node.zone.api_call_memory())
        .count(location_conf(r).handler.protocol->metric_labels(request, response.status),
               std::max<std::chrono::microseconds>(time, {}));
}

}  // namespace shortlink
