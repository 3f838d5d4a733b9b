// The quotas on a link's redirects: that of the key that made it, and that of its owner. Event loop only.
#pragma once

#include <algorithm>
#include <utility>

#include "service/visit/visit.hpp"

namespace shortlink {

inline bool may_have_quota(const Visit& visit, const VisitContext& node) {
    return (visit.record.key_id != 0 || node.blocks.has(Block::Kind::quota)) && !visit.repeats_redirect();
}

inline QuotaHolder key_holder(const Visit& visit) { return {visit.record.key_id, visit.record.quota}; }

inline QuotaHolder owner_holder(const Visit& visit, const VisitContext& node) {
    const Quota* quota = node.blocks.quota_of(visit.record.owner);
    if (quota == nullptr) {
        return {};
    }
    return {owner_quota_id(visit.record.owner),
            {quota->redirects.value_or(0), static_cast<std::uint8_t>(quota->period)}};
}

// Zero, or how long the link stays stopped. It counts nothing.
inline std::chrono::seconds wait_for_quota(const Visit& visit, const VisitContext& node, Time now) {
    if (!may_have_quota(visit, node)) {
        return {};
    }
    return std::max(node.quotas.wait(key_holder(visit), now, node.instant),
                    node.quotas.wait(owner_holder(visit, node), now, node.instant));
}

inline Refusal quota_refusal(std::chrono::seconds wait) {
    if (wait.count() == 0) {
        return {};
    }
    return Problem{Error::too_many_requests, "this link has used up its quota of redirects", {}, wait}.because(
        "over_quota");
}

// For a visit that is about to be redirected. It takes from both quotas, or from neither.
inline Refusal take_from_quota(Visit& visit, const VisitContext& node) {
    if (!may_have_quota(visit, node) || visit.request.only_looks()) {
        return {};
    }
    const Time now = whole_seconds(node.time);
    if (Refusal refusal = quota_refusal(node.quotas.take(key_holder(visit), now, node.instant))) {
        return refusal;
    }
    const QuotaHolder owner = owner_holder(visit, node);
    if (Refusal refusal = quota_refusal(node.quotas.take(owner, now, node.instant))) {
        node.quotas.give_back(key_holder(visit), now);
        return refusal;
    }
    visit.charged_owner = owner;
    return {};
}

// For a redirect that was taken and then not made.
inline void give_back_to_quota(Visit& visit, const VisitContext& node) {
    const Time now = whole_seconds(node.time);
    node.quotas.give_back(key_holder(visit), now);
    node.quotas.give_back(std::exchange(visit.charged_owner, {}), now);
}

}  // namespace shortlink
