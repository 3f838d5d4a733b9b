// What becomes of a link's statistics when it is renamed or erased, or gives up its code. Not on the event loop.
#pragma once

#include <exception>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "core/link/link.hpp"
#include "store/sql/connection.hpp"

namespace shortlink {

// What becomes of a link's clicks in the selections when its statistics go.
enum class SharedClicks { removed, unlisted };

// Thrown to roll back a transaction that would keep all other writers waiting. It is tried again after do_apart().
class LongStatisticsWork : public std::exception {
public:
    explicit LongStatisticsWork(std::vector<Link> links = {}, SharedClicks fate = SharedClicks::removed)
        : links_(std::move(links)), fate_(fate) {}

    const char* what() const noexcept override { return "the statistics are too large for one transaction"; }
    // Folds the uploads, and drops most of the links' statistics. It makes short transactions of its own.
    void do_apart(Connection& db) const;

private:
    std::vector<Link> links_;
    SharedClicks fate_;
};

// Inside a transaction, which from here on holds up all uploads and folds. So each click is either folded by now, or
// will be checked against its link when it arrives.
class StatisticsLock {
public:
    // Clicks that are made within `checks_for` are checked too.
    StatisticsLock(Connection& db, std::chrono::seconds checks_for);
    // For a transaction that holds the log's head. This, and all below but reset(), may throw LongStatisticsWork.
    static StatisticsLock for_writer(Connection& db);

    // Takes the clicks out of every selection too, and has none of them count that are still on their way. Visitors
    // cannot be taken out of a selection. The click log is left to the caller.
    void reset(const Link& link);

    // Both leave no row under the links' codes. After the second, their clicks stay in the selections, but no longer
    // under a code.
    void erase(std::span<const Link> links);
    void detach(std::span<const Link> links);

    // Of the click log, it moves only the first batch.
    void rename(const Link& link, const std::string& new_code);

    PreciseTime time() const { return now_; }

private:
    Connection& db_;
    PreciseTime now_;
};

}  // namespace shortlink
