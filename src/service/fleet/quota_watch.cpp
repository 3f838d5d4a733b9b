#include "service/fleet/quota_watch.hpp"

#include <algorithm>
#include <iterator>
#include <tuple>

#include "core/text/text.hpp"

namespace shortlink {
namespace {

constexpr std::chrono::seconds quota_interval{1};

}  // namespace

QuotaWatch::QuotaWatch(RedirectQuotas& quotas, const Freshness& freshness, EventLoop& loop, Threads& threads,
                       Origin& origin, SavedState& saved)
    : quotas_(quotas),
      freshness_(freshness),
      loop_(loop),
      origin_(origin),
      saved_(saved),
      reading_(threads, "sl-quotas", {1, 1}),
      saving_(threads, "sl-quota-save", {1, 16}) {}

void QuotaWatch::start() {
    quotas_.learn(saved_.recall_quota_uses(), current_time());
    timer_ = loop_.make_timer([this] { tick(); });
    timer_->fire_in(quota_interval);
}

void QuotaWatch::stop() {
    timer_->cancel();
    reading_.close();
    saving_.close();
    saved_.save_quota_uses(quotas_.take_news());
}

// A lane that is still busy skips this turn, and a later count stands for the earlier ones.
void QuotaWatch::tick() {
    timer_->fire_in(quota_interval);
    QuotaUses news = quotas_.take_news();
    const bool asks_origin = freshness_.lead().is_mine() || !news.empty();
    if (!news.empty()) {
        std::ignore = saving_.submit([this, news = std::move(news)] { saved_.save_quota_uses(news); });
    }
    if (!freshness_.store_is_down()) {
        std::ignore = reading_.submit([this, asks_origin] { read_stored_counts(asks_origin); });
    }
}

void QuotaWatch::read_stored_counts(bool asks_origin) {
    try {
        QuotaUses now = asks_origin ? origin_.changes({.quota_uses = true}).quota_uses : saved_.recall_quota_uses();
        QuotaUses changed;
        std::set_difference(now.begin(), now.end(), stored_.begin(), stored_.end(),
                            std::inserter(changed, changed.end()));
        stored_ = std::move(now);
        if (asks_origin) {
            saved_.save_quota_uses(changed);
        }
        if (!changed.empty()) {
            loop_.post([this, changed = std::move(changed)] { quotas_.learn(changed, current_time()); });
        }
    } catch (const std::exception& error) {
        complain_(Severity::warning, concat("cannot read the use of quotas: ", error.what()));
    }
}

}  // namespace shortlink
