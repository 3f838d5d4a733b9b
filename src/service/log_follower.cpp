#include "service/log_follower.hpp"

#include "core/text.hpp"

namespace shortlink {
namespace {

constexpr std::size_t log_page = 500;

}  // namespace

void LogFollower::start() {
    node_.threads.start("sl-log", [this] {
        do {
            for (bool more = freshness_.claim_poll(current_instant()); more && !node_.threads.stopping();) {
                const std::lock_guard lock(polling_);
                more = poll();
            }
        } while (node_.threads.sleep_for(
            std::max(freshness_.next_poll() - current_instant(), std::chrono::milliseconds(1))));
    });
}

void LogFollower::ensure_started() {
    if (freshness_.contact() == Contact::none_yet) {
        const std::lock_guard lock(polling_);
        if (freshness_.contact() == Contact::none_yet) {
            poll();
        }
    }
}

void LogFollower::apply(const LogEntry& entry) {
    freshness_.note_commit(entry.position);
    for (const Change& change : entry.changes) {
        switch (change.kind) {
            case Change::Kind::created: break;
            case Change::Kind::edited: freshness_.note_edit(node_.zone.hash(change.key), entry.position); break;
            case Change::Kind::access: freshness_.note_access_change(entry.position); break;
            case Change::Kind::reset: freshness_.note_reset(entry.position); break;
        }
    }
}

bool LogFollower::poll() {
    const Instant started = current_instant();
    const bool was_down = freshness_.store_is_down();
    try {
        const bool behind = node_.store.read(Purpose::log, [&](Connection& db) { return read_new_entries(db); });
        const bool replaying =
            !behind && node_.store.read(Purpose::log, [&](Connection& db) { return replay_past_edits(db); });
        if (!behind || !freshness_.is_current(started)) {
            freshness_.note_poll(behind ? Contact::catching_up : Contact::following, started);
        }
        if (was_down) {
            log(Severity::warning, "the store answers again");
        }
        return behind || replaying;
    } catch (const std::exception& error) {
        freshness_.note_poll(Contact::lost, started);
        complain_(Severity::error, concat("the store is unavailable: ", error.what()));
        return false;
    }
}

bool LogFollower::read_new_entries(Connection& db) {
    if (freshness_.cursor() == 0) {
        const LogHead head = read_log_head(db);
        freshness_.set_store_id(head.store_id);
        freshness_.start_at(head.position);
    }
    const Position cursor = freshness_.cursor();
    freshness_.extend_replay(cursor);
    const std::vector<LogEntry> entries = read_log(db, cursor, log_page);
    if (entries.empty() || entries.front().position != cursor) {
        start_over(db);
        return true;
    }
    for (const LogEntry& entry : entries) {
        apply(entry);
    }
    freshness_.advance_cursor(entries.back().position);
    return entries.size() == log_page;
}

// The entry at the cursor is gone, so edits may have been missed or undone. If the log has only been pruned
// past it, that concerns this node alone. If the database was restored, Redis and the other nodes may hold
// links from the lost time too, and a reset in the log tells them all.
void LogFollower::start_over(Connection& db) {
    const LogHead head = read_log_head(db);
    const Position oldest = oldest_position(db);
    const bool pruned = head.store_id == freshness_.store_id() && oldest > freshness_.head();
    LogEntry reset{head.position, {{Change::Kind::reset}}};
    if (!pruned) {
        in_transaction(db, [&](Connection&) {
            reset.position = next_position(std::max(lock_log_head(db), freshness_.head()));
            append_to_log(db, reset);
        });
    }
    log(Severity::warning, pruned ? "this node fell behind the change log; it drops all cached links"
                                  : "the database was restored or replaced; all nodes drop their cached links");
    freshness_.set_store_id(head.store_id);
    apply(reset);
    freshness_.advance_cursor(reset.position);
}

// Redis holds records from before this node started. They count once the edits of one TTL are applied.
bool LogFollower::replay_past_edits(Connection& db) {
    if (!node_.settings.redis || replay_done_) {
        return false;
    }
    const Position horizon = position_at(current_precise_time() - node_.settings.redis->ttl);
    const std::vector<LogEntry> entries = read_past_edits(db, freshness_.replayed_from(), log_page);
    for (const LogEntry& entry : entries) {
        apply(entry);
    }
    const bool read_all = entries.size() < log_page;
    // Read after the entries, so that pruning in between can only make the claim smaller.
    const Position oldest = oldest_position(db);
    freshness_.extend_replay(read_all ? oldest : std::max(oldest, entries.back().position));
    replay_done_ = read_all || entries.back().position < horizon;
    return !replay_done_;
}

}  // namespace shortlink
