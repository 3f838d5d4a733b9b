// Once a second, brings the store's counts of redirects to RedirectQuotas, and saves this node's own for after a
// restart. Event loop only.
//
// A worker asks the origin if it leads or is counting. The others take what the leading one has saved.
#pragma once

#include <memory>

#include "cache/saved_state.hpp"
#include "core/base/log.hpp"
#include "origin/origin.hpp"
#include "runtime/event_loop.hpp"
#include "runtime/lane.hpp"
#include "service/fleet/redirect_quotas.hpp"

namespace shortlink {

class QuotaWatch {
public:
    QuotaWatch(RedirectQuotas& quotas, const Freshness& freshness, EventLoop& loop, Threads& threads, Origin& origin,
               SavedState& saved);

    void start();
    void stop();

private:
    void tick();
    // On the lane's thread.
    void read_stored_counts(bool asks_origin);

    RedirectQuotas& quotas_;
    const Freshness& freshness_;
    EventLoop& loop_;
    Origin& origin_;
    SavedState& saved_;
    std::unique_ptr<Timer> timer_;
    // Apart, so that a frozen store does not hold up the saving.
    Lane reading_;
    Lane saving_;

    // The reading lane's own.
    QuotaUses stored_;
    ThrottledLog complain_;
};

}  // namespace shortlink
