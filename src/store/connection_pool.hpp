// A worker's connections to the store: who may have one, and how long they stay open. Any thread but the event loop.
//
// All workers of a node share one budget in equal parts. A worker that has used up its part still gets one connection
// for each purpose, and closes it afterwards.
#pragma once

#include <array>
#include <condition_variable>
#include <mutex>
#include <vector>

#include "core/settings/settings.hpp"
#include "store/engines/server_list.hpp"

namespace shortlink {

// Each purpose has a limit and a timeout of its own, so a slow report never holds up a redirect.
enum class Purpose {
    log,      // Following the change log. Tried even while the store counts as down.
    blocks,   // Reading blocks and quotas, without which a poll does not end an outage. Likewise.
    lookup,   // Single statements that a visitor waits for.
    write,    // The Committer's transactions.
    general,  // The API's reads, and background work.
    access,   // Reads of keys and users that a request waits for.
    replica,  // Lookups on the replica, which may lag. Only while has_replica().
    spend,    // Writes that a visitor waits for.
};

class ConnectionPool {
public:
    // The right to one connection, with an idle one if there is any. Its holder makes one otherwise.
    class Loan {
    public:
        // Waits for a turn, and throws StoreError after the purpose's timeout.
        Loan(ConnectionPool& pool, Purpose purpose);
        Loan(const Loan&) = delete;
        Loan& operator=(const Loan&) = delete;
        ~Loan();

        // What broke one connection has usually broken the idle ones to its server too.
        void discard_all();

        ServerConnection held;

    private:
        ConnectionPool& pool_;
        Purpose purpose_;
    };

    explicit ConnectionPool(const StoreSettings& settings);

    std::chrono::milliseconds timeout_of(Purpose purpose) const { return use_of(purpose).timeout; }

    // Closes those that nobody has used lately. On a node with few workers, one for lookups is kept alive, since a new
    // connection to a far store costs a visitor ten round trips.
    void close_idle();

private:
    struct Use {
        std::size_t limit;
        std::chrono::milliseconds timeout;
        std::size_t lent = 0;
    };

    struct Idle {
        ServerConnection held;
        std::chrono::milliseconds timeout;
        Instant since;
    };
    using Idles = std::vector<Idle>;

    const Use& use_of(Purpose purpose) const { return uses_.at(static_cast<std::size_t>(purpose)); }
    Use& use_of(Purpose purpose) { return uses_.at(static_cast<std::size_t>(purpose)); }

    // These need `mutex_`. Closing talks to the server, so the caller lets go of what it takes only after the lock.
    // A connection keeps the timeout that it was made with, so purposes with the same one can share it.
    Idles::iterator newest_for(Purpose purpose);
    template <typename Condition>
    Idles take_idle_where(Condition holds);

    std::size_t share_;
    bool keeps_one_alive_;
    std::mutex mutex_;
    std::condition_variable returned_;
    std::array<Use, 8> uses_;
    std::size_t lent_ = 0;
    Idles idle_;  // The oldest first.
};

}  // namespace shortlink
