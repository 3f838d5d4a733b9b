#include "service/log_follower.hpp"

#include <algorithm>

#include "core/text.hpp"

namespace shortlink {
namespace {

constexpr std::size_t log_page = 500;

// Behind a poll that takes longer, reading the links themselves is quicker.
constexpr std::chrono::milliseconds catch_up_patience{250};

}  // namespace

void LogFollower::start() {
    node_.threads.start("sl-log", [this] {
        do {
            for (bool more = freshness_.claim_poll(current_instant()); more && !node_.threads.stopping();) {
                const std::lock_guard lock(polling_);
                const Progress progress = poll();
                more = progress == Progress::behind || progress == Progress::replaying;
            }
        } while (!retired_ && node_.threads.sleep_for(
                                  std::max(freshness_.next_poll() - current_instant(), std::chrono::milliseconds(1))));
        const std::lock_guard lock(polling_);
        saved_position_.save(freshness_.store_id(), freshness_.head());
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

bool LogFollower::catch_up(Instant moment) {
    // Strictly later, since a poll in the same millisecond may have begun first.
    const auto is_caught_up = [&] { return freshness_.polled_at() > moment; };
    if (is_caught_up()) {
        return true;
    }
    const std::unique_lock lock(polling_, catch_up_patience);
    return is_caught_up() || (lock && !freshness_.store_is_down() && poll() >= Progress::replaying);
}

void LogFollower::apply(const LogEntry& entry) {
    freshness_.note_commit(entry.position);
    for (const Change& change : entry.changes) {
        switch (change.kind) {
            case Change::Kind::created: node_.zone.bloom().add(node_.zone.hash(change.key)); break;
            case Change::Kind::edited: freshness_.note_edit(node_.zone.hash(change.key), entry.position); break;
            case Change::Kind::access: freshness_.note_access_change(entry.position); break;
            case Change::Kind::reset: freshness_.note_reset(entry.position); break;
        }
    }
}

LogFollower::Progress LogFollower::poll() {
    const Instant started = current_instant();
    const bool was_down = freshness_.store_is_down();
    freshness_.note_attempt(started);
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
        saved_position_.save(freshness_.store_id(), freshness_.head());
        if (behind) {
            return Progress::behind;
        }
        return replaying ? Progress::replaying : Progress::done;
    } catch (const std::exception& error) {
        freshness_.note_poll(Contact::lost, started);
        complain_(Severity::error, concat("the store is unavailable: ", error.what()));
        return Progress::failed;
    }
}

void LogFollower::join_log(Connection& db) {
    const LogHead head = read_log_head(db);
    freshness_.set_store_id(head.store_id);
    if (const Position saved = saved_position_.load(head.store_id); saved != 0 && was_undone(db, saved)) {
        announce_restore(db, saved);
    }
    freshness_.start_at(head.position, position_at(current_precise_time()));
}

bool LogFollower::read_new_entries(Connection& db) {
    if (freshness_.cursor() == 0) {
        join_log(db);
    }
    if (const Position doubted = freshness_.take_doubt(); doubted > freshness_.reset_at() && was_undone(db, doubted)) {
        announce_restore(db, doubted);
    }
    const Position cursor = freshness_.cursor();
    const Position known = freshness_.head();
    freshness_.extend_replay(cursor);
    const std::vector<LogEntry> entries = read_log(db, cursor, log_page);
    const bool more = entries.size() == log_page;
    const auto has = [&](Position position) {
        return std::any_of(entries.begin(), entries.end(), [&](const LogEntry& e) { return e.position == position; });
    };
    // This node's own last commit may lie beyond the cursor, and be all that a restore has undone.
    if (!has(cursor) || !(has(known) || (more && known > entries.back().position))) {
        start_over(db);
        return true;
    }
    for (const LogEntry& entry : entries) {
        apply(entry);
    }
    freshness_.advance_cursor(entries.back().position);
    return more;
}

// An entry that this node has seen is gone, so edits may have been missed or undone. If the log has only been
// pruned past it, that concerns this node alone.
void LogFollower::start_over(Connection& db) {
    const Position cursor = freshness_.cursor();
    const Position known = freshness_.head();
    const LogHead head = read_log_head(db);
    if (head.store_id != freshness_.store_id() || head.position < known || was_undone(db, cursor) ||
        was_undone(db, known)) {
        announce_restore(db, known);
        freshness_.set_store_id(head.store_id);
        return;
    }
    log(Severity::warning, "this node fell behind the change log; it drops all cached links");
    freshness_.note_reset(head.position);
    freshness_.advance_cursor(head.position);
}

// Redis and the other nodes may hold links from the lost time too, and a reset in the log tells them all.
void LogFollower::announce_restore(Connection& db, Position lost) {
    LogEntry reset{0, {{Change::Kind::reset}}};
    in_transaction(db, [&](Connection&) {
        reset.position = next_position(std::max({lock_log_head(db), freshness_.head(), lost}));
        append_to_log(db, reset);
    });
    log(Severity::warning, "the database was restored or replaced; all nodes drop their cached links");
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
