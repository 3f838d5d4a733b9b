// What a node knows of the change log, and so which cached records it may serve. Any thread of any worker.
//
// A record counts only if its `as_of` is at least its key's floor, the position of the latest edit that
// hashes there. Every value here moves one way only, so workers that follow the log at the same time, or die
// half way, do no harm.
#pragma once

#include <algorithm>
#include <atomic>
#include <compare>
#include <cstddef>
#include <optional>
#include <span>

#include "cache/lead.hpp"
#include "core/base/time.hpp"
#include "core/link/link.hpp"
#include "core/settings/settings.hpp"

namespace shortlink {

enum class Trust {
    fresh,       // No edit is newer, and the log was read a moment ago.
    stale,       // No edit is known to be newer, but the store is out of reach.
    unverified,  // The log cannot vouch for it yet: ask the store, and use it only if that fails.
    outdated,
};

constexpr bool may_serve(Trust trust) { return trust == Trust::fresh || trust == Trust::stale; }

enum class Contact { none_yet, following, catching_up, lost };

// The blocks as they stood at a position of the log. After a reset, all of them are read anew.
struct BlockEdition {
    Position reset_at = 0;
    Position position = 0;

    std::strong_ordering operator<=>(const BlockEdition&) const = default;
};

class Freshness {
public:
    // `memory` starts out as zeros on which one process calls format().
    Freshness(std::span<std::byte> memory, const Settings& settings);
    void format(Instant now);

    void prefetch(std::uint64_t hash) const { __builtin_prefetch(&floor_of(hash)); }
    Trust judge(std::uint64_t hash, Position as_of, Instant now) const;
    bool is_overtaken(std::uint64_t hash, Position as_of) const { return as_of < floor_of(hash) || as_of < reset_at(); }

    // For a record that stands for all spellings of a code, by the hash of its folded key. True if another spelling
    // may have been created or edited since. Creations from before the node joined the log are not known.
    bool may_miss_spelling(std::uint64_t hash, Position as_of) const;

    // True for a position from before this node joined the log, yet beyond the head that it found: perhaps one
    // that a restore has undone. The follower takes it from here, and checks.
    bool doubts(Position as_of);
    Position take_doubt() { return state_->doubted.exchange(0); }

    // Whether the log was read a moment ago.
    bool is_current(Instant now) const;
    // Whether shortlink_stale still allows serving from the caches.
    bool may_serve_stale(Instant now) const;
    // For how long after its last contact the node may answer at all.
    std::chrono::milliseconds autonomy() const { return std::max(currency_, stale_); }
    Contact contact() const { return state_->contact; }
    bool store_is_down() const { return contact() == Contact::lost; }
    // When the last poll that reached the end of the log began.
    Instant polled_at() const { return state_->polled_at; }

    // The newest position known to be committed: the `as_of` of a read that starts now.
    Position head() const { return state_->head; }
    // Changes up to here are applied. Zero before the first poll.
    Position cursor() const { return state_->cursor; }
    // The same, as far as neither a restart nor an old record in Redis would undo them. This is what the node reports.
    Position durable_cursor() const;
    bool is_durable_cursor_held() const { return state_->durable_up_to != 0; }
    // Edits after this are applied, from before the node started too.
    Position replayed_from() const { return state_->replayed_from; }
    // The latest change to users, keys or blocks.
    Position access_version() const { return state_->access_version; }
    // The blocks that all workers must enforce. Empty until the node has read them since it started.
    std::optional<BlockEdition> block_edition() const {
        const Position position = state_->blocks_position;
        return position == 0 ? std::nullopt : std::optional(BlockEdition{state_->blocks_reset_at, position});
    }
    // The access_version() up to which no block has changed since that edition.
    Position blocks_checked() const { return state_->blocks_checked; }
    // Nothing read before this is trusted.
    Position reset_at() const { return state_->reset_at; }
    // Tells one database's records from another's in Redis. Zero until the node has known a store.
    std::uint64_t store_id() const { return state_->store_id; }

    void note_commit(Position position);
    void note_edit(std::uint64_t hash, Position position);
    void note_spelling(std::uint64_t hash, Position position);
    void note_access_change(Position position);
    void note_block_edition(BlockEdition edition);
    void note_blocks_checked(Position version);
    void note_reset(Position position);

    Lead& lead() { return lead_; }
    const Lead& lead() const { return lead_; }

    // True for one worker each poll interval.
    bool claim_poll(Instant now);
    Instant next_poll() const { return state_->next_poll; }
    // For a node that has restarted and has not polled yet: shortlink_stale counts from its last contact.
    void resume(std::uint64_t store_id, Instant last_contact);
    // `now` is the store's clock, as a position. A node with a copy reads on from the copy's `cursor`.
    void start_at(Position head, Position now = 0, std::optional<Position> cursor = {});
    void set_store_id(std::uint64_t id) { state_->store_id = id; }
    void advance_cursor(Position position);
    void hold_durable_cursor(Position position);
    void release_durable_cursor() { state_->durable_up_to = 0; }
    void extend_replay(Position position);
    void end_replay() { state_->has_replayed = true; }
    void note_attempt(Instant started);
    void note_poll(Contact contact, Instant started);

private:
    struct alignas(64) State {
        std::atomic<Position> reset_at;
        std::atomic<Position> replayed_from;
        std::atomic<Position> blocks_reset_at;
        std::atomic<Position> blocks_position;
        std::atomic<Instant> polled_at;
        std::atomic<Contact> contact;
        std::atomic<std::uint64_t> store_id;
        std::atomic<Position> joined_head;
        // Written on every commit or poll, so kept off the line that every hit reads.
        alignas(64) std::atomic<Position> head;
        std::atomic<Position> cursor;
        std::atomic<Instant> next_poll;
        std::atomic<Instant> asking_since;  // The start of the oldest poll since the last answer, or zero.
        std::atomic<Position> joined_at;
        std::atomic<Position> doubted;
        std::atomic<Position> durable_up_to;  // Zero while that is the cursor.
        std::atomic<bool> has_replayed;
        std::atomic<Instant> last_asked_at;
        std::atomic<Instant> slow_answer_at;  // When a poll that took long ended, or zero.
        alignas(64) std::atomic<Position> access_version;
        std::atomic<Position> blocks_checked;
        Lead::Lease lease;
    };

    bool is_kept_waiting(Instant now) const;

    using Floors = std::span<std::atomic<Position>>;

    static std::atomic<Position>& floor_in(Floors floors, std::uint64_t hash) {
        return floors[(static_cast<std::uint32_t>(hash) * floors.size()) >> 32U];
    }
    std::atomic<Position>& floor_of(std::uint64_t hash) const { return floor_in(floors_, hash); }

    State* state_;
    Lead lead_;
    Floors floors_;
    // Kept apart, so that creations never outdate a record that stands for one spelling.
    Floors spelling_floors_;
    std::chrono::milliseconds poll_interval_;
    std::chrono::milliseconds currency_;  // For how long after its start a poll makes the node current.
    std::chrono::milliseconds stale_;
    bool needs_replay_;
};

}  // namespace shortlink
