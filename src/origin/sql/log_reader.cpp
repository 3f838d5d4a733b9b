#include "origin/sql/log_reader.hpp"

#include <algorithm>

#include "core/base/log.hpp"
#include "store/store.hpp"
#include "store/tables/log/change_log.hpp"
#include "store/tables/log/store_time.hpp"

namespace shortlink {
namespace {

constexpr std::size_t log_page = 500;

// Whether the log still holds what the node has seen. The node's own last commit may lie beyond its cursor, and be
// all that a restore has undone.
bool follows_on(const std::vector<LogEntry>& entries, const LogPlace& place) {
    const auto has = [&](Position position) {
        return std::any_of(entries.begin(), entries.end(), [&](const LogEntry& e) { return e.position == position; });
    };
    return has(place.applied) &&
           (has(place.newest) || (entries.size() == log_page && place.newest > entries.back().position));
}

// An edge's word empties no cache but its own. Its reset has to come after all that it has seen, so the log may need
// an empty entry, which goes no further than the clock.
LogPage reset_asker(Connection& db, Position lost, LogHead head) {
    if (head.position <= lost && lost >= position_at(current_precise_time())) {
        throw EdgeIsAhead(
            "the edge has seen changes from a time that the store's clock has not reached; "
            "correct that clock, or stop the edge and empty its state path");
    }
    if (head.position <= lost) {
        in_transaction(db, [&](Connection&) {
            head.position = next_position(std::max(lock_log_head(db).position, lost));
            append_to_log(db, {head.position, {}});
        });
    }
    const LogEntry reset{head.position, {{Change::Kind::reset}}};
    return {.entries = {reset}, .end = head.position, .store_id = head.store_id, .was_restored = true};
}

LogPage answer_restore(Connection& db, const LogPlace& place, const LogHead& head) {
    const Position lost = std::max(place.applied, place.newest);
    return place.is_hearsay ? reset_asker(db, lost, head) : announce_restore(db, lost, head.store_id);
}

// The store may have been restored while the node was not running.
LogPage join_log(Connection& db, const LogPlace& place) {
    const LogHead head = read_log_head(db);
    if (has_lost(db, head, {place.newest, place.store_id})) {
        return answer_restore(db, place, head);
    }
    return {.end = head.position, .store_id = head.store_id};
}

// An entry that the node has seen is gone, so edits may have been missed or undone. If the log has only been
// pruned past it, that concerns this node alone.
LogPage start_over(Connection& db, const LogPlace& place) {
    const LogHead head = read_log_head(db);
    if (has_lost(db, head, {place.newest, place.store_id}) || was_undone(db, place.applied)) {
        return answer_restore(db, place, head);
    }
    const LogEntry reset{head.position, {{Change::Kind::reset}}};
    return {.entries = {reset}, .end = head.position, .store_id = head.store_id, .has_gap = true};
}

}  // namespace

// Redis and the other nodes may hold links from the lost time too, and a reset in the log tells them all.
LogPage announce_restore(Connection& db, Position lost, std::uint64_t store_id) {
    LogEntry reset{0, {{Change::Kind::reset}}};
    in_transaction(db, [&](Connection&) {
        reset.position = next_position(std::max(lock_log_head(db).position, lost));
        append_to_log(db, reset);
    });
    log(Severity::error,
        "the database was restored or replaced, so all nodes drop their cached links; later links and edits are lost, "
        "and keys that were revoked since work again");
    return {{reset}, reset.position, store_id};
}

void read_log_after(Connection& db, const LogPlace& place, Changes& changes) {
    if (place.doubted != 0 && was_undone(db, place.doubted)) {
        changes.log = announce_restore(db, std::max(place.newest, place.doubted), place.store_id);
        changes.has_more = true;
        return;
    }
    if (place.applied == 0) {
        changes.log = join_log(db, place);
        changes.time = read_store_time(db);
        return;
    }
    auto [entries, time] = read_log(db, place.applied, log_page);
    changes.time = time;
    if (!follows_on(entries, place)) {
        changes.log = start_over(db, place);
        changes.has_more = true;
        return;
    }
    changes.has_more |= entries.size() == log_page;
    const Position end = entries.back().position;
    changes.log = {std::move(entries), end, place.store_id};
}

void read_edits_up_to(Connection& db, Position newest, Changes& changes) {
    std::vector<LogEntry> entries = read_past_edits(db, newest, log_page);
    const bool has_more = entries.size() == log_page;
    // Read after the entries, so that pruning in between can only make the claim smaller.
    const Position oldest = oldest_position(db);
    const Position end = has_more ? std::max(oldest, entries.back().position) : oldest;
    changes.past_edits = {std::move(entries), end};
    changes.has_more |= has_more;
}

}  // namespace shortlink
