// Links with max_clicks.
#include "core/visitor/user_agent.hpp"
#include "service/visit/gates.hpp"
#include "service/visit/quota_gate.hpp"

namespace shortlink {
namespace {

// A POST is a press of a button, whatever the User-Agent says.
bool gets_preview_page(VisitRequest& request) {
    return request.only_looks() || (request.method == Method::get && is_preview(request.header("user-agent")));
}

Problem cannot_count() {
    return {Error::unavailable, "the link has a limit on clicks, which cannot be counted right now"};
}

}  // namespace

Decision ask_for_click(Visit& visit, const VisitContext& node) {
    if (visit.stale || node.zone.freshness().store_is_down()) {
        return cannot_count();
    }
    if (gets_preview_page(visit.request)) {
        return Interstitial{Interstitial::Kind::preview};
    }
    if (Refusal refusal = take_from_quota(visit, node)) {
        return *refusal;
    }
    return admission_for(visit, node, Admission::Kind::click);
}

void take_click(Visit& visit, const VisitContext& node, const Result<Admitted>& admitted) {
    if (admitted.ok() && admitted->refusal) {
        visit.record.used_up = true;
    } else if (admitted.ok()) {
        visit.click_is_spent = admitted->record.empty();
    } else {
        visit.failure = cannot_count();
    }
    if (!visit.click_is_spent) {
        recheck_password(visit);
        give_back_to_quota(visit, node);
    }
}

}  // namespace shortlink
