#include "nginx/visit.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "nginx/error_page.hpp"
#include "nginx/observe.hpp"
#include "nginx/response.hpp"

namespace shortlink {
namespace {

constexpr std::size_t longest_channel = 255;

// Its address marks the pool cleanup that holds a visit.
void visit_marker(void* /*visit*/) {}

Outcome outcome_of(Error error) {
    switch (describe(error).status) {
        case 401: return Outcome::unauthorized;
        case 403: return Outcome::blocked;
        case 404: return Outcome::not_found;
        case 410: return Outcome::gone;
        case 429: return Outcome::limited;
        case 500:
        case 503: return Outcome::unavailable;
        default: return Outcome::invalid;
    }
}

}  // namespace

ngx_int_t refuse_visit(Visit& visit, const Problem& problem) {
    visit.outcome = outcome_of(problem.error);
    observe_visit(visit);
    ngx_pool_cleanup_t* keeper = checked(ngx_pool_cleanup_add(visit.r->pool, 0));
    keeper->handler = visit_marker;
    keeper->data = &visit;
    return send_error_page(visit.r, problem);
}

ngx_int_t answer_visit(Visit& visit, Outcome outcome, const Response& page) {
    visit.outcome = outcome;
    observe_visit(visit);
    return send_response(visit.r, page);
}

Visit* find_visit(const ngx_http_request_t* r) {
    void* context = ngx_http_get_module_ctx(r, ngx_http_shortlink_module);
    if (context != nullptr && location_conf(r).handler.protocol == nullptr) {
        return static_cast<Visit*>(context);
    }
    for (const ngx_pool_cleanup_t* cleanup = r->pool->cleanup; cleanup != nullptr; cleanup = cleanup->next) {
        if (cleanup->handler == visit_marker && static_cast<Visit*>(cleanup->data)->r == r) {
            return static_cast<Visit*>(cleanup->data);
        }
    }
    return nullptr;
}

std::string_view channel_of(const Visit& visit) {
    ngx_str_t name = to_ngx("utm_source");
    ngx_str_t value{};
    if (visit.r->args.len == 0 || ngx_http_arg(visit.r, name.data, name.len, &value) != NGX_OK) {
        return visit.record.channel;
    }
    // Decoded in the pool, since a hit in memory does not allocate otherwise.
    const ngx_str_t copy = to_ngx(pool_text(visit.r->pool, view(value)));
    std::replace(copy.data, copy.data + copy.len, '+', ' ');
    u_char* read = copy.data;
    u_char* write = copy.data;
    ngx_unescape_uri(&write, &read, copy.len, 0);
    const std::string_view source =
        truncate_utf8(trim(view({static_cast<std::size_t>(write - copy.data), copy.data})), longest_channel);
    return source.empty() || has_control(source) || !is_utf8(source) ? visit.record.channel : source;
}

}  // namespace shortlink
