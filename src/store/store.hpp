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
    log,      // Following the change log. The only one that is tried while the store counts as down.
    lookup,   // Single statements that a visitor waits for.
    write,    // The Committer's transactions.
    general,  // The API's reads, and background work.
};

class Store {
public:
    using Work = std::function<void(Connection&)>;

    struct Hooks {
        std::function<bool()> is_down = [] { return false; };
        std::function<void()> on_error = [] {};
    };

    // Connects and migrates on first use.
    Store(StoreSettings settings, Hooks hooks);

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

private:
    struct Pool {
        std::size_t limit = 1;
        std::chrono::milliseconds timeout{};
        std::size_t lent = 0;
        std::vector<std::unique_ptr<Connection>> idle{};
    };
    class Loan;

    void attempt(Purpose purpose, const Work& work, const bool& outcome_unknown);
    std::unique_ptr<Connection> connect(std::chrono::milliseconds timeout);
    void prepare_schema();

    StoreSettings settings_;
    Hooks hooks_;
    std::mutex mutex_;
    std::condition_variable returned_;
    std::array<Pool, 4> pools_;
    std::mutex schema_mutex_;
    std::atomic<bool> schema_ready_{false};
};

// Commits `work` on a connection that is already at hand, or rolls it back and throws.
void in_transaction(Connection& db, const Store::Work& work);

}  // namespace shortlink
