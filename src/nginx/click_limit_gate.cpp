#include "nginx/click_limit_gate.hpp"

#include "core/text.hpp"
#include "core/user_agent.hpp"
#include "nginx/error_page.hpp"
#include "nginx/follow_link.hpp"
#include "nginx/suspension.hpp"
#include "nginx/worker.hpp"
#include "service/click_limit.hpp"

namespace shortlink {
namespace {

// Long, since giving up may waste a click. An outage ends the wait sooner.
constexpr std::chrono::seconds spend_timeout{30};

// Browsers fetch ahead what the user may never open, and say so.
bool is_prefetch(const ngx_http_request_t* r) {
    bool found = false;
    for_each_header(r, [&](std::string_view name, std::string_view value) {
        const bool states_purpose =
            name == "sec-purpose" || name == "purpose" || name == "x-purpose" || name == "x-moz";
        found = found || (states_purpose && (contains(value, "prefetch") || contains(value, "preview")));
    });
    return found;
}

// A POST is a press of a button, whatever the User-Agent says.
bool only_looks(const ngx_http_request_t* r) {
    return r->method == NGX_HTTP_HEAD ||
           (r->method == NGX_HTTP_GET && (is_preview(request_header(r, "user-agent")) || is_prefetch(r)));
}

ngx_int_t refuse_unspent(Visit& visit) {
    return refuse_visit(visit,
                        {Error::unavailable, "the link has a limit on clicks, which cannot be counted right now"});
}

}  // namespace

Verdict spend_visit_click(Visit& visit) {
    Node& node = this_worker->node;
    if (visit.stale || node.zone.freshness().store_is_down()) {
        return refuse_unspent(visit);
    }
    if (only_looks(visit.r)) {
        return answer_visit(visit, Outcome::preview, page_response(visit.r, NGX_HTTP_OK, preview_page()));
    }
    const auto work = [&node, key = std::string(visit.key)]() -> Continuation {
        return [unspent = spend_click(node, key)](ngx_http_request_t* r) {
            return unspent ? follow_reread_link(*find_visit(r), *unspent) : pass_gates(*find_visit(r));
        };
    };
    const auto refuse = [](ngx_http_request_t* r, const Problem&) { return refuse_unspent(*find_visit(r)); };
    return run_job(visit.r, node.visitor_lane, {work, refuse, spend_timeout});
}

}  // namespace shortlink
