// The short way, which nearly every visit takes: a GET of a plain code, whose link is in shared memory and has no gate,
// rule or quota. It can only say yes. All refusals and waits are decide_visit()'s.
#include "core/code/code.hpp"
#include "service/visit/decision.hpp"
#include "service/visit/link_search.hpp"
#include "service/visit/quota_gate.hpp"

namespace shortlink {
namespace {

bool is_ordinary_request(VisitRequest& request) {
    const Policy& policy = *request.policy;
    return request.method == Method::get && request.links == nullptr && request.limits.empty() &&
           policy.charset != Charset::path && !policy.ignore_case && request.setting(Setting::cache_bypass).empty();
}

bool find_by_plain_code(Visit& visit, const VisitContext& node) {
    VisitRequest& request = visit.request;
    const std::string_view space = request.space();
    const std::string_view code = request.code();
    if (space.empty() || !is_plain_code(code, *request.policy)) {
        return false;
    }
    const HashedKey key = node.zone.hashed(request.keep(space, "/", code));
    const std::optional<Answer> hit = node.memory.find(key, node.instant);
    if (hit) {
        visit.key = key.text;
        visit.hash = key.hash;
        visit.source = hit->source;
        set_link(visit, hit->record, hit->stale);
    }
    return hit.has_value();
}

bool redirects_anyone(const Visit& visit, const VisitContext& node, Time now) {
    const Record& link = visit.record;
    return link.is_ordinary && (!link.forward_query || visit.request.query.empty()) &&
           availability_of(link, now) == Availability::live && !node.blocks.blocks_user(link.owner) &&
           !node.blocks.blocks_url(link.url) && !may_have_quota(visit, node);
}

}  // namespace

[[gnu::hot, gnu::flatten]] std::optional<Redirect> redirect_ordinary_hit(Visit& visit, const VisitContext& node) {
    const Time now = whole_seconds(node.time);
    if (node.blocks_state != BlocksState::level || is_address_blocked(node.blocks, visit.request.address) ||
        !is_ordinary_request(visit.request) || !find_by_plain_code(visit, node) ||
        !redirects_anyone(visit, node, now)) {
        return std::nullopt;
    }
    visit.availability = Availability::live;
    visit.destination = visit.target = visit.record.url;
    return redirect_of(visit, now);
}

}  // namespace shortlink
