#include "cache/freshness.hpp"

#include <limits>

namespace shortlink {
namespace {

// How late a poll may be before answers are marked stale.
constexpr std::chrono::seconds poll_grace{1};

template <typename T>
void raise_to(std::atomic<T>& value, T least) {
    for (T seen = value; seen < least && !value.compare_exchange_weak(seen, least);) {
    }
}

}  // namespace

Freshness::Freshness(std::span<std::byte> memory, const Settings& settings)
    : state_(reinterpret_cast<State*>(memory.data())),
      floors_(reinterpret_cast<std::atomic<Position>*>(state_ + 1), (memory.size() - sizeof(State)) / sizeof(Position)),
      poll_interval_(settings.poll_interval),
      stale_(settings.stale) {
    static_assert(std::atomic<Instant>::is_always_lock_free && std::atomic<Position>::is_always_lock_free);
}

void Freshness::format(Instant now) {
    state_->replayed_from = std::numeric_limits<Position>::max();
    state_->polled_at = now;
}

Trust Freshness::judge(std::uint64_t hash, Position as_of, Instant now) const {
    // Read before the floor: a poll or a replay raises floors first, and says that it is done afterwards.
    const bool covered = as_of >= replayed_from();
    const bool current = is_current(now);
    const Contact state = contact();
    if (is_overtaken(hash, as_of)) {
        return Trust::outdated;
    }
    if (covered && current) {
        return Trust::fresh;
    }
    if (!may_serve_stale(now)) {
        return Trust::outdated;
    }
    return state == Contact::lost || (covered && state == Contact::following) ? Trust::stale : Trust::unverified;
}

bool Freshness::is_current(Instant now) const {
    return contact() == Contact::following && now - polled_at() <= poll_interval_ + poll_grace;
}

bool Freshness::may_serve_stale(Instant now) const { return stale_.count() > 0 && now - polled_at() <= stale_; }

void Freshness::note_commit(Position position) { raise_to(state_->head, position); }

void Freshness::note_edit(std::uint64_t hash, Position position) { raise_to(floor_of(hash), position); }

void Freshness::note_access_change(Position position) { raise_to(state_->access_version, position); }

void Freshness::note_reset(Position position) {
    note_commit(position);
    raise_to(state_->reset_at, position);
    note_access_change(position);
}

bool Freshness::claim_poll(Instant now) {
    Instant due = state_->next_poll;
    return now >= due && state_->next_poll.compare_exchange_strong(due, now + poll_interval_);
}

void Freshness::start_at(Position head) {
    note_commit(head);
    note_access_change(head);
    Position none = 0;
    state_->cursor.compare_exchange_strong(none, head);
}

void Freshness::advance_cursor(Position position) { raise_to(state_->cursor, position); }

void Freshness::extend_replay(Position position) {
    for (Position seen = replayed_from();
         seen > position && !state_->replayed_from.compare_exchange_weak(seen, position);) {
    }
}

void Freshness::note_poll(Contact contact, Instant started) {
    if (contact == Contact::following) {
        raise_to(state_->polled_at, started);
    }
    // A poll that hung says nothing once another worker's later poll has succeeded.
    if (started >= polled_at()) {
        state_->contact = contact;
    }
}

}  // namespace shortlink
