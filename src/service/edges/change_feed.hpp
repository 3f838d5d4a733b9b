// The end of the change log, with its records and blocks, kept in a worker for the edges that poll it. Event loop only.
//
// The worker reads each change once, however many edges wait for it, and reads nothing while the log stands still. It
// does so only while edges ask.
#pragma once

#include <deque>
#include <memory>
#include <set>

#include "cache/freshness.hpp"
#include "core/base/log.hpp"
#include "origin/wire/messages.hpp"
#include "runtime/event_loop.hpp"
#include "runtime/lane.hpp"

namespace shortlink {

class ChangeFeed {
public:
    class Waiter {
    public:
        // There may be news. The waiter is no longer parked.
        virtual void on_wake() noexcept = 0;

    protected:
        ~Waiter() = default;
    };

    enum class Standing {
        behind,   // reply_to() has news.
        level,    // reply_to() says that there is none.
        ahead,    // The edge has seen more than the feed, which should soon get there.
        unknown,  // Only the store can answer.
    };

    ChangeFeed(const Freshness& freshness, EventLoop& loop, Threads& threads, Origin& origin);

    // Also starts the feed.
    Standing compare(const wire::Poll& poll);
    wire::PollReply reply_to(const wire::Poll& poll) const;

    void park(Waiter& waiter) { parked_.insert(&waiter); }
    void unpark(Waiter& waiter);

    // For a worker that is to exit, which a parked poll would hold up.
    void retire();
    bool is_retired() const { return is_retired_; }
    void stop();

private:
    // One read of the log.
    struct Stretch {
        Position after = 0;
        LogPage page{};
        std::optional<BlockPage> blocks{};  // Empty where they were too many.
        std::size_t bytes = 0;
    };
    struct Reading {
        Instant began;
        std::optional<Stretch> stretch{};
        bool has_more = false;
        std::optional<QuotaUses> quota_uses{};
        bool failed = false;
    };

    bool is_level() const;
    bool holds(Position position) const;
    bool has_other_quotas(const wire::Poll& poll) const;

    void tick();
    void start_over();
    void begin_reading(bool log, bool quotas);
    void finish_reading(Reading& reading);
    void wake_all();
    void wake_some();
    // On the lane's thread.
    Stretch read_stretch(const LogPlace& place, bool& has_more);

    const Freshness& freshness_;
    EventLoop& loop_;
    Origin& origin_;
    Lane lane_;
    std::unique_ptr<Timer> timer_;
    std::unique_ptr<Timer> wake_timer_;
    ThrottledLog complain_;

    std::deque<Stretch> stretches_;
    std::size_t bytes_ = 0;
    std::uint64_t store_id_ = 0;
    Position end_ = 0;
    Instant level_at_{};  // When the feed last had all that the node knew of.
    QuotaUses quota_uses_;
    std::uint64_t quota_digest_ = 0;
    Instant quotas_read_at_{};

    bool is_reading_ = false;
    bool is_retired_ = false;
    Instant resume_at_{};  // After a failure.
    Instant asked_at_{};
    std::set<Waiter*> parked_;
    std::set<Waiter*> waking_;
};

}  // namespace shortlink
