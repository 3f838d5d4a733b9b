#include "cache/freshness.hpp"

#include <algorithm>
#include <limits>

#include "core/link/change.hpp"

namespace shortlink {
namespace {

// How late a poll may be before answers are marked stale.
constexpr std::chrono::milliseconds poll_grace{1000};
// An edge's poll waits up to 5 s at the centre, and what it proves dates from when it was sent.
constexpr std::chrono::seconds edge_currency{12};

template <typename T>
void raise_to(std::atomic<T>& value, T least) {
    for (T seen = value; seen < least && !value.compare_exchange_weak(seen, least);) {
    }
}

}  // namespace

Freshness::Freshness(std::span<std::byte> memory, const Settings& settings)
    : state_(reinterpret_cast<State*>(memory.data())),
      lead_(state_->lease),
      floors_(reinterpret_cast<std::atomic<Position>*>(state_ + 1), (memory.size() - sizeof(State)) / sizeof(Position)),
      spelling_floors_(floors_.last(floors_.size() / 5)),
      poll_interval_(settings.poll_interval),
      currency_(settings.origin ? edge_currency : settings.poll_interval + poll_grace),
      stale_(settings.stale),
      needs_replay_(settings.redis.has_value()) {
    floors_ = floors_.first(floors_.size() - spelling_floors_.size());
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
    const Instant slow_answer = state_->slow_answer_at;
    return (since != Instant() && now - since >= poll_grace / 2) ||
           (slow_answer != Instant() && now - slow_answer < poll_grace);
}

bool Freshness::may_miss_spelling(std::uint64_t hash, Position as_of) const {
    const Position joined = state_->joined_head;
    return joined == 0 || as_of < joined || as_of < floor_in(spelling_floors_, hash);
}

bool Freshness::doubts(Position as_of) {
    const Position joined_head = state_->joined_head;
    // In a log that is ahead of the clock, a position does not tell whether it came before the node joined.
    const bool is_dated = !is_ahead_of_clock(joined_head, state_->joined_at);
    const bool is_beyond_log = is_dated ? as_of > joined_head && as_of < state_->joined_at : as_of > head();
    if (!is_beyond_log) {
        // A lower position is undone only if no node witnessed a restore and the log has moved on since. One of
        // them is checked with each poll, so that such records are soon found out, but nobody waits for that.
        if (Position none = 0; (as_of < joined_head || !is_dated) && state_->doubted == 0) {
            state_->doubted.compare_exchange_strong(none, as_of);
        }
        return false;
    }
    state_->doubted = as_of;
    return true;
}

bool Freshness::is_current(Instant now) const {
    return contact() == Contact::following && now - polled_at() <= currency_;
}

bool Freshness::may_serve_stale(Instant now) const { return stale_.count() > 0 && now - polled_at() <= stale_; }

// Until the replay has ended, an outage would let the node serve from Redis what was edited before it started.
Position Freshness::durable_cursor() const {
    if (needs_replay_ && !state_->has_replayed) {
        return 0;
    }
    const Position applied = cursor();
    const Position held = state_->durable_up_to;
    return held != 0 ? held : applied;
}

void Freshness::note_commit(Position position) { raise_to(state_->head, position); }

void Freshness::note_edit(std::uint64_t hash, Position position) { raise_to(floor_of(hash), position); }

void Freshness::note_spelling(std::uint64_t hash, Position position) {
    raise_to(floor_in(spelling_floors_, hash), position);
}

void Freshness::note_access_change(Position position) { raise_to(state_->access_version, position); }

void Freshness::note_block_edition(BlockEdition edition) {
    raise_to(state_->blocks_reset_at, edition.reset_at);
    raise_to(state_->blocks_position, edition.position);
}

void Freshness::note_blocks_checked(Position version) { raise_to(state_->blocks_checked, version); }

void Freshness::note_reset(Position position) {
    note_commit(position);
    raise_to(state_->reset_at, position);
    note_access_change(position);
}

bool Freshness::claim_poll(Instant now) {
    Instant due = state_->next_poll;
    return now >= due && state_->next_poll.compare_exchange_strong(due, now + poll_interval_);
}

void Freshness::resume(std::uint64_t store_id, Instant last_contact) {
    if (contact() == Contact::none_yet) {
        state_->polled_at = last_contact;
    }
    std::uint64_t none = 0;
    state_->store_id.compare_exchange_strong(none, store_id);
}

void Freshness::start_at(Position head, Position now, std::optional<Position> cursor) {
    if (Position none = 0; state_->joined_head.compare_exchange_strong(none, head)) {
        state_->joined_at = now;
    }
    note_commit(std::max(head, cursor.value_or(0)));
    note_access_change(head);
    Position unset = 0;
    state_->cursor.compare_exchange_strong(unset, cursor.value_or(head));
}

void Freshness::advance_cursor(Position position) { raise_to(state_->cursor, position); }

void Freshness::hold_durable_cursor(Position position) {
    Position none = 0;
    state_->durable_up_to.compare_exchange_strong(none, position);
}

void Freshness::extend_replay(Position position) {
    for (Position seen = replayed_from();
         seen > position && !state_->replayed_from.compare_exchange_weak(seen, position);) {
    }
}

void Freshness::note_attempt(Instant started) {
    raise_to(state_->last_asked_at, started);
    Instant none;
    state_->asking_since.compare_exchange_strong(none, started);
}

void Freshness::note_poll(Contact contact, Instant started) {
    if (contact == Contact::following) {
        raise_to(state_->polled_at, started);
        // A slow answer is already old when it comes, and the next one will be slow too.
        if (const Instant now = current_instant(); now - started >= poll_grace / 2) {
            state_->slow_answer_at = now;
        }
        // At a reload, the new worker has begun to connect before the old one gets its last answer.
        const Instant last_asked = state_->last_asked_at;
        state_->asking_since = last_asked > polled_at() ? last_asked : Instant();
    }
    // A poll that hung says nothing once another worker's later poll has succeeded.
    if (started >= polled_at()) {
        state_->contact = contact;
    }
}

}  // namespace shortlink
