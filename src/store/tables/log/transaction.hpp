// A transaction that holds the change log's head, and so runs alone among all writers on all nodes.
// One thread, inside Committer.
#pragma once

#include <map>

#include "core/link/link.hpp"
#include "core/settings/policy.hpp"
#include "store/sql/connection.hpp"
#include "store/tables/log/change_log.hpp"
#include "store/tables/log/event_table.hpp"
#include "store/tables/webhooks/outbox.hpp"

namespace shortlink {

struct EditedLink {
    Link before;
    Link after;
    const Policy* policy;  // Of the location at which it was edited.
};

class Transaction {
public:
    explicit Transaction(Connection& connection) : Transaction(connection, lock_log_head(connection)) {}

    Connection& db;

    Position position() const { return entry_.position; }
    Time now() const { return whole_seconds(now_); }
    // Rises with each call, which keeps a batch in order in listings.
    PreciseTime next_creation_time() { return now_ + std::chrono::microseconds(created_++); }

    // What all nodes hear of once this commits.
    void announce(Change change) { entry_.changes.push_back(std::move(change)); }
    LogEntry& entry() { return entry_; }

    // Adds to the history, in this same commit. The change itself must be announced too.
    void record(Event event) {
        event.id = {position(), ++recorded_};
        event.time = now();
        events_.push_back(std::move(event));
    }
    // Writes what was recorded so far, with one statement. The committer does so last of all.
    void save_events() { insert_events(db, std::exchange(events_, {})); }

    // The committer offers these for reuse together, since that takes three statements however many they are.
    void note_edit(const Link& before, const Link& after, const Policy& policy) {
        auto earlier = edited_.extract(before.key());
        edited_.insert_or_assign(after.key(), EditedLink{earlier ? earlier.mapped().before : before, after, &policy});
    }
    const std::map<std::string, EditedLink>& edited() const { return edited_; }

    // For webhooks. The committer saves it last of all.
    Outbox& outbox() { return outbox_; }

private:
    Transaction(Connection& connection, LockedHead head)
        : db(connection),
          entry_{next_position(head.position), {}},
          now_(current_precise_time()),
          outbox_(head.wanted_topics, now_) {}

    LogEntry entry_;
    PreciseTime now_;
    Outbox outbox_;
    std::int64_t created_ = 0;
    std::map<std::string, EditedLink> edited_;  // By the key that each has now.
    std::vector<Event> events_;
    std::uint64_t recorded_ = 0;
};

}  // namespace shortlink
