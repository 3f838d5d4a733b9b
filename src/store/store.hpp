// A worker's way into the store: pools of connections, retries and transactions.
// Any thread but the event loop. Everything throws StoreError.
#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <type_traits>
#include <vector>

#include "core/settings/settings.hpp"
#include "store/connection_pool.hpp"
#include "store/engines/server_list.hpp"
#include "store/engines/sqlite_file.hpp"
#include "store/sql/connection.hpp"

namespace shortlink {

class Store {
public:
    using Work = std::function<void(Connection&)>;

    struct Hooks {
        std::function<bool()> is_down = [] { return false; };
        std::function<void(const StoreError&)> on_error = [](const StoreError&) {};
        ServerMemory servers{};
        // Whether a missing SQLite file has been deleted under the node, and is not one to be made.
        std::function<bool()> had_file = [] { return false; };
    };

    // Connects and migrates on first use.
    Store(StoreSettings settings, Hooks hooks);
    ~Store();

    // Calls `work` with a connection and `arguments`, outside a transaction, and returns what it returns. It is called
    // again if the connection turns out to have died while idle, so a write in it must be safe to repeat.
    template <typename Function, typename... Arguments>
    auto run(Purpose purpose, Function work, const Arguments&... arguments) {
        using Value = std::invoke_result_t<Function, Connection&, const Arguments&...>;
        if constexpr (std::is_void_v<Value>) {
            attempt(
                purpose, [&](Connection& db) { work(db, arguments...); }, false);
        } else {
            std::optional<Value> value;
            attempt(
                purpose, [&](Connection& db) { value.emplace(work(db, arguments...)); }, false);
            return std::move(*value);
        }
    }

    // Returns once the commit is durable. `work` may run more than once, but is committed once at most: a
    // commit whose outcome is unknown throws.
    void transact(Purpose purpose, const Work& work);

    // A connection outside the pools, for a backup or a restore. It is tried even while the store counts as down.
    std::unique_ptr<Connection> connect_apart();

    // Throws unless the store answers.
    void ping();
    // Throws unless the server would take a write. It changes nothing, and so cannot find a disk full.
    void probe_writes();

    // Whether a replica is set and has not failed. Never blocks, so the event loop may ask too.
    bool has_replica() const;
    // Tries the MySQL servers that have failed, and returns to those that work. One worker does it for all.
    void probe_servers();
    // For each worker, every few seconds: closes idle connections, and tries a replica that has failed.
    void tend_connections();

private:
    void attempt(Purpose purpose, const Work& work, const bool& outcome_unknown);
    bool fail_over(Purpose purpose, std::size_t server, const StoreError& error);
    ServerConnection connect(Purpose purpose);
    void check_schema(Purpose purpose, Connection& db);

    StoreSettings settings_;
    Hooks hooks_;
    // Exactly one of these two is set.
    std::unique_ptr<ServerList> servers_;
    std::unique_ptr<SqliteFile> file_;
    ConnectionPool pool_;
    std::mutex schema_mutex_;
    std::atomic<Instant> schema_checked_at_{};  // Zero until the schema is known to be whole.
};

// Commits `work` on a connection that is already at hand, or rolls it back and throws.
void in_transaction(Connection& db, const Store::Work& work);

}  // namespace shortlink
