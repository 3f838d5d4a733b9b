#include "cache/freshness.hpp"

#include <limits>

namespace shortlink {
namespace {

// How late a poll may be before answers are marked stale.
constexpr std::chrono::milliseconds poll_grace{1000};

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
    const bool out_of_reach =
        state == Contact::lost || (covered && state == Contact::following && is_kept_waiting(now));
    return out_of_reach ? Trust::stale : Trust::unverified;
}

// Otherwise the poll is late because the node itself stood still, and the store may well answer.
bool Freshness::is_kept_waiting(Instant now) const {
    const Instant since = state_->asking_since;
    return since != Instant() && now - since >= poll_grace / 2;
}

bool Freshness::doubts(Position as_of) {
    // An older position is undone only if no node witnessed a restore and the log has moved on since. One of
    // them is checked with each poll, so that such records are soon found out, but nobody waits for that.
    if (Position none = 0; as_of < state_->joined_head && state_->doubted == 0) {
        state_->doubted.compare_exchange_strong(none, as_of);
    }
    if (as_of <= state_->joined_head || as_of >= state_->joined_at) {
        return false;
    }
    state_->doubted = as_of;
    return true;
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

void Freshness::start_at(Position head, Position now) {
    if (Position none = 0; state_->joined_head.compare_exchange_strong(none, head)) {
        state_->joined_at = now;
    }
    note_commit(head);
    note_access_change(head);
    Position unset = 0;
    state_->cursor.compare_exchange_strong(unset, head);
}

void Freshness::advance_cursor(Position position) { raise_to(state_->cursor, position); }

void Freshness::extend_replay(Position position) {
    for (Position seen = replayed_from();
         seen > position && !state_->replayed_from.compare_exchange_weak(seen, position);) {
    }
}

void Freshness::note_attempt(Instant started) {
    Instant none;
    state_->asking_since.compare_exchange_strong(none, started);
}

void Freshness::note_poll(Contact contact, Instant started) {
    if (contact == Contact::following) {
        raise_to(state_->polled_at, started);
        state_->asking_since = Instant();
    }
    // A poll that hung says nothing once another worker's later poll has succeeded.
    if (started >= polled_at()) {
        state_->contact = contact;
    }
}

}  // namespace shortlink
