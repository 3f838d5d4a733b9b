// A worker's way into the store: pools of connections, retries and transactions.
// Any thread but the event loop. Everything throws StoreError.
#pragma once

#include <array>
#include <atomic>
#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <type_traits>
#include <vector>

#include "core/settings.hpp"
#include "store/connection.hpp"

namespace shortlink {

// Each purpose has connections and a timeout of its own, so a slow report never holds up a redirect.
enum class Purpose {
    log,      // Following the change log. Tried even while the store counts as down.
    lookup,   // Single statements that a visitor waits for.
    write,    // The Committer's transactions.
    general,  // The API's reads, and background work.
    access,   // Reads of keys and blocks that a request waits for.
    replica,  // Lookups on the replica, which may lag. Only while has_replica().
    spend,    // Writes that a visitor waits for.
};

class ServerList;

class Store {
public:
    using Work = std::function<void(Connection&)>;

    struct Hooks {
        std::function<bool()> is_down = [] { return false; };
        std::function<void()> on_error = [] {};
        // Which MySQL address is in use, where several workers are to share that.
        std::atomic<std::size_t>* server_choice = nullptr;
    };

    // Connects and migrates on first use.
    Store(StoreSettings settings, Hooks hooks);
    ~Store();

    // Runs `work` outside a transaction, and again if its connection turns out to have been closed while idle.
    template <typename Function>
    auto read(Purpose purpose, Function work) {
        std::optional<std::invoke_result_t<Function, Connection&>> result;
        run(purpose, [&](Connection& db) { result.emplace(work(db)); });
        return std::move(*result);
    }
    void run(Purpose purpose, const Work& work);

    // Returns once the commit is durable. `work` may run more than once, but is committed once at most: a
    // commit whose outcome is unknown throws.
    void transact(Purpose purpose, const Work& work);

    // Whether a replica is set and has not failed. Never blocks, so the event loop may ask too.
    bool has_replica() const;
    // Tries the MySQL servers that have failed, and returns to those that work. Never throws.
    void probe_servers();

private:
    struct Line {
        std::unique_ptr<Connection> connection;
        std::size_t server = 0;  // As ServerList counts.
    };
    struct Pool {
        std::size_t limit = 1;
        std::chrono::milliseconds timeout{};
        std::size_t lent = 0;
        std::vector<Line> idle{};
    };
    class Loan;

    void attempt(Purpose purpose, const Work& work, const bool& outcome_unknown);
    bool fail_over(Purpose purpose, std::size_t server, const StoreError& error);
    Line connect(Purpose purpose, std::chrono::milliseconds timeout);
    void prepare_schema();

    StoreSettings settings_;
    Hooks hooks_;
    std::unique_ptr<ServerList> servers_;  // Null for SQLite.
    std::mutex mutex_;
    std::condition_variable returned_;
    std::array<Pool, 7> pools_;
    std::mutex schema_mutex_;
    std::atomic<bool> schema_ready_{false};
};

// Commits `work` on a connection that is already at hand, or rolls it back and throws.
void in_transaction(Connection& db, const Store::Work& work);

}  // namespace shortlink
