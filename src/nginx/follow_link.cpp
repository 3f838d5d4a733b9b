#include "nginx/follow_link.hpp"

#include "core/availability.hpp"
#include "nginx/guard.hpp"
#include "nginx/observe.hpp"
#include "nginx/response.hpp"

namespace shortlink {
namespace {

constexpr std::array gates{access_gate};

ngx_int_t redirect_visit(Visit& visit) {
    const int status = visit.record.redirect_status != 0 ? visit.record.redirect_status : visit.conf.policy->status;
    visit.target = visit.destination;
    visit.outcome = visit.stale ? Outcome::stale : Outcome::ok;
    observe_visit(visit);
    return send_redirect(visit.r, status, visit.target,
                         status == 301 || status == 308 ? "private, max-age=3600" : "no-store");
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
    switch (availability_of(visit.record, loop_time())) {
        case Availability::live: break;
        case Availability::not_started:
            return refuse_visit(visit, {Error::not_found, "there is no link with this code"});
        case Availability::withdrawn: return refuse_visit(visit, {Error::gone, "the link has been removed"});
        case Availability::expired:
        case Availability::used_up: return refuse_visit(visit, {Error::gone, "the link has expired"});
    }
    if ((visit.r->method & (NGX_HTTP_GET | NGX_HTTP_HEAD)) == 0) {
        add_header(visit.r, "Allow", "GET, HEAD");
        return refuse_visit(visit, {Error::method_not_allowed, "this link takes GET and HEAD"});
    }
    visit.destination = visit.record.url;
    return pass_gates(visit);
}

}  // namespace shortlink
