#include "nginx/follow_link.hpp"

#include "core/availability.hpp"
#include "core/routing.hpp"
#include "core/user_agent.hpp"
#include "nginx/click_limit_gate.hpp"
#include "nginx/guard.hpp"
#include "nginx/observe.hpp"
#include "nginx/password_gate.hpp"
#include "nginx/response.hpp"

namespace shortlink {
namespace {

// A click is spent last, so that no visit that is refused costs one.
constexpr std::array gates{access_gate, password_gate, click_limit_gate};

std::string_view choose_destination(const Visit& visit) {
    if (visit.record.rules.empty()) {
        return visit.record.url;
    }
    ngx_http_request_t* r = visit.r;
    const std::string_view agent = request_header(r, "user-agent");
    const Visitor visitor{device_of(agent), preferred_language(request_header(r, "accept-language")),
                          evaluate(r, visit.conf.country), draw_lot(visit.key, view(r->connection->addr_text), agent)};
    return apply_rules(visit.record.rules, visitor).value_or(visit.record.url);
}

std::string_view target_of(const Visit& visit) {
    std::string_view query = view(visit.r->args);
    if (!visit.record.forward_query || query.empty()) {
        return visit.destination;
    }
    if (!is_forwardable(query)) {
        query = pool_text(visit.r->pool, make_forwardable(query));
    }
    return std::apply([&](auto... parts) { return pool_text(visit.r->pool, parts...); },
                      with_query(visit.destination, query));
}

int redirect_status_of(const Visit& visit) {
    // After a 307 or 308 the browser would post the password to the destination.
    if (visit.r->method == NGX_HTTP_POST) {
        return NGX_HTTP_MOVED_TEMPORARILY;
    }
    return visit.record.redirect_status != 0 ? visit.record.redirect_status : visit.conf.policy->status;
}

std::string_view cache_control_of(const Visit& visit, int status) {
    const bool permanent = status == NGX_HTTP_MOVED_PERMANENTLY || status == NGX_HTTP_PERMANENT_REDIRECT;
    const std::int64_t seconds = permanent ? browser_cache_time(visit.record, loop_time()).count() : 0;
    if (seconds == 0) {
        return "no-store";
    }
    std::array<u_char, NGX_INT64_LEN> digits{};
    const u_char* end = ngx_sprintf(digits.data(), "%L", seconds);
    return pool_text(visit.r->pool,
                     "private, max-age=", view({static_cast<std::size_t>(end - digits.data()), digits.data()}));
}

ngx_int_t redirect_visit(Visit& visit) {
    if (visit.link_has_ended) {
        visit.target = visit.destination;
        visit.outcome = Outcome::gone;
        observe_visit(visit);
        return send_redirect(visit.r, NGX_HTTP_MOVED_TEMPORARILY, visit.target, "no-store");
    }
    const int status = redirect_status_of(visit);
    visit.target = target_of(visit);
    visit.outcome = visit.stale ? Outcome::stale : Outcome::ok;
    observe_visit(visit);
    return send_redirect(visit.r, status, visit.target, cache_control_of(visit, status));
}

Verdict check_visit_method(Visit& visit) {
    // The password form posts to the short URL, and so does the button on the page for previews.
    const bool takes_post = visit.record.has_password || visit.record.click_limited || visit.gates_passed > 0;
    if ((visit.r->method & (NGX_HTTP_GET | NGX_HTTP_HEAD | (takes_post ? NGX_HTTP_POST : 0))) != 0) {
        return {};
    }
    add_header(visit.r, "Allow", takes_post ? "GET, HEAD, POST" : "GET, HEAD");
    return refuse_visit(visit, {Error::method_not_allowed, "this link does not take this method"});
}

}  // namespace

ngx_int_t pass_gates(Visit& visit) {
    while (visit.gates_passed < gates.size()) {
        if (const Verdict verdict = gates[visit.gates_passed++](visit)) {
            return *verdict;
        }
    }
    return redirect_visit(visit);
}

ngx_int_t follow_link(Visit& visit) {
    const Availability availability = availability_of(visit.record, loop_time());
    if (availability == Availability::not_started) {
        return refuse_visit(visit, {Error::not_found, "there is no link with this code"});
    }
    if (availability == Availability::withdrawn) {
        return refuse_visit(visit, {Error::gone, "the link has been removed"});
    }
    visit.link_has_ended = availability != Availability::live;
    if (visit.link_has_ended && visit.record.expired_url.empty()) {
        return refuse_visit(visit, {Error::gone, availability == Availability::expired
                                                     ? "the link has expired"
                                                     : "the link has had all the clicks that it allows"});
    }
    if (const Verdict verdict = check_visit_method(visit)) {
        return *verdict;
    }
    visit.destination = visit.link_has_ended ? visit.record.expired_url : choose_destination(visit);
    visit.gates_passed = 0;
    return pass_gates(visit);
}

ngx_int_t follow_reread_link(Visit& visit, const Link& link) {
    visit.record = {};
    decode_record(pool_text(visit.r->pool, encode_record(link)), visit.record);
    visit.stale = false;
    return follow_link(visit);
}

}  // namespace shortlink
