// What a node knows of the change log, and so which cached records it may serve. Any thread of any worker.
//
// A record counts only if its `as_of` is at least its key's floor, the position of the latest edit that
// hashes there. Every value here moves one way only, so workers that follow the log at the same time, or die
// half way, do no harm.
#pragma once

#include <atomic>
#include <cstddef>
#include <span>

#include "core/link.hpp"
#include "core/settings.hpp"
#include "core/time.hpp"

namespace shortlink {

enum class Trust {
    fresh,       // No edit is newer, and the log was read a moment ago.
    stale,       // No edit is known to be newer, but the store is out of reach.
    unverified,  // The log cannot vouch for it yet: ask the store, and use it only if that fails.
    outdated,
};

enum class Contact { none_yet, following, catching_up, lost };

class Freshness {
public:
    // `memory` starts out as zeros on which one process calls format().
    Freshness(std::span<std::byte> memory, const Settings& settings);
    void format(Instant now);

    void prefetch(std::uint64_t hash) const { __builtin_prefetch(&floor_of(hash)); }
    Trust judge(std::uint64_t hash, Position as_of, Instant now) const;
    bool is_overtaken(std::uint64_t hash, Position as_of) const { return as_of < floor_of(hash) || as_of < reset_at(); }

    // True for a position from before this node joined the log, yet beyond the head that it found: perhaps one
    // that a restore has undone. The follower takes it from here, and checks.
    bool doubts(Position as_of);
    Position take_doubt() { return state_->doubted.exchange(0); }

    // Whether the log was read a moment ago.
    bool is_current(Instant now) const;
    // Whether shortlink_stale still allows serving from the caches.
    bool may_serve_stale(Instant now) const;
    Contact contact() const { return state_->contact; }
    bool store_is_down() const { return contact() == Contact::lost; }
    // When the last poll that reached the end of the log began.
    Instant polled_at() const { return state_->polled_at; }

    // The newest position known to be committed: the `as_of` of a read that starts now.
    Position head() const { return state_->head; }
    // Changes up to here are applied. Zero before the first poll.
    Position cursor() const { return state_->cursor; }
    // Edits after this are applied, from before the node started too.
    Position replayed_from() const { return state_->replayed_from; }
    // The latest change to users, keys or blocks.
    Position access_version() const { return state_->access_version; }
    // Nothing read before this is trusted.
    Position reset_at() const { return state_->reset_at; }
    // Tells one database's records from another's in Redis. Zero before the first poll.
    std::uint64_t store_id() const { return state_->store_id; }

    void note_commit(Position position);
    void note_edit(std::uint64_t hash, Position position);
    void note_access_change(Position position);
    void note_reset(Position position);

    // True for one worker each poll interval.
    bool claim_poll(Instant now);
    Instant next_poll() const { return state_->next_poll; }
    // `now` is the clock, as a position.
    void start_at(Position head, Position now = 0);
    void set_store_id(std::uint64_t id) { state_->store_id = id; }
    void advance_cursor(Position position);
    void extend_replay(Position position);
    void note_attempt(Instant started);
    void note_poll(Contact contact, Instant started);

private:
    struct alignas(64) State {
        std::atomic<Position> reset_at;
        std::atomic<Position> replayed_from;
        std::atomic<Position> access_version;
        std::atomic<Instant> polled_at;
        std::atomic<Contact> contact;
        std::atomic<std::uint64_t> store_id;
        // Written on every commit or poll, so kept off the line that every hit reads.
        alignas(64) std::atomic<Position> head;
        std::atomic<Position> cursor;
        std::atomic<Instant> next_poll;
        std::atomic<Instant> asking_since;  // The start of the oldest poll since the last answer, or zero.
        std::atomic<Position> joined_head;
        std::atomic<Position> joined_at;
        std::atomic<Position> doubted;
    };

    bool is_kept_waiting(Instant now) const;

    std::atomic<Position>& floor_of(std::uint64_t hash) const {
        return floors_[(static_cast<std::uint32_t>(hash) * floors_.size()) >> 32U];
    }

    State* state_;
    std::span<std::atomic<Position>> floors_;
    std::chrono::milliseconds poll_interval_;
    std::chrono::milliseconds stale_;
};

}  // namespace shortlink
