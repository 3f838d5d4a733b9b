// Which of several MySQL servers holds the store. Not on the event loop.
//
// A server that is empty, another store, or behind what this node has seen would make links vanish and deleted ones
// return. So the node takes one only as a restore, and only where no other server can be the better one.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>

#include "store/sql/connection.hpp"
#include "store/tables/log/change_log.hpp"

namespace shortlink {

// What one of the addresses said when it was asked.
struct ServerReport {
    std::string name;
    std::unique_ptr<Connection> connection{};  // Null if it did not answer.
    std::optional<LogHead> head{};             // Empty if it holds no store.
    bool has_all_seen = false;
    bool has_links = true;
    bool denies = false;      // It refused the login.
    bool is_paused = false;   // It is used only if no other is fit.
    std::string objection{};  // Why it cannot be used as it is, as a message that starts with its name.
};

// Fills in a report that has a connection. Throws StoreError.
void examine_server(ServerReport& report, const LogHead& seen);

struct NodeHistory {
    LogHead seen{};                        // Zeros if the node has never read a store.
    std::optional<std::size_t> last_used;  // A place among the reports.
    bool is_starting = false;              // It has used no server since nginx started.
};

// The place of the server to use. Throws StoreError, with each server's objection, if there is none.
std::size_t choose_server(std::span<const ServerReport> reports, const NodeHistory& history);

}  // namespace shortlink
