// A transaction that holds the change log's head, and so runs alone among all writers on all nodes.
// One thread, inside Committer.
#pragma once

#include "store/change_log.hpp"
#include "store/connection.hpp"

namespace shortlink {

class Transaction {
public:
    explicit Transaction(Connection& connection)
        : db(connection), entry_{next_position(lock_log_head(db)), {}}, now_(current_precise_time()) {}

    Connection& db;

    Position position() const { return entry_.position; }
    Time now() const { return whole_seconds(now_); }
    // Rises with each call, which keeps a batch in order in listings.
    PreciseTime next_creation_time() { return now_ + std::chrono::microseconds(created_++); }

    // What all nodes hear of once this commits.
    void announce(Change change) { entry_.changes.push_back(std::move(change)); }
    LogEntry& entry() { return entry_; }

private:
    LogEntry entry_;
    PreciseTime now_;
    std::int64_t created_ = 0;
};

}  // namespace shortlink
