#include "store/connection_pool.hpp"

#include <algorithm>
#include <iterator>

namespace shortlink {
namespace {

constexpr std::chrono::milliseconds report_timeout = std::chrono::seconds(30);
// Leaves a lookup time to go on to the primary.
constexpr std::chrono::milliseconds replica_timeout = std::chrono::seconds(1);

// For each of `connections=`. By default that makes 96, of the 151 that MySQL and MariaDB allow by default.
constexpr std::size_t node_budget = 24;
// One for lookups, one for writes and one for the API's reads.
constexpr std::size_t least_share = 3;

// Far less than any NAT or firewall allows.
constexpr std::chrono::seconds longest_idle_time{5};
constexpr std::size_t most_kept_alive = 6;

std::size_t share_of_worker(const StoreSettings& settings) {
    const std::size_t budget = node_budget * settings.connections;
    return settings.mysql ? std::max(least_share, budget / settings.workers) : budget;
}

}  // namespace

ConnectionPool::ConnectionPool(const StoreSettings& settings)
    : share_(share_of_worker(settings)),
      keeps_one_alive_(settings.workers <= most_kept_alive),
      uses_{Use{1, settings.timeout},
            Use{2, settings.timeout},
            Use{settings.connections, settings.timeout},
            Use{1, settings.timeout * 5},
            Use{settings.connections, std::max(settings.timeout, report_timeout)},
            Use{2, settings.timeout},
            Use{settings.connections, replica_timeout},
            Use{settings.connections, settings.timeout}} {
    // So that the end of a loan cannot fail.
    idle_.reserve(share_);
}

template <typename Condition>
ConnectionPool::Idles ConnectionPool::take_idle_where(Condition holds) {
    const auto rest = std::stable_partition(idle_.begin(), idle_.end(), [&](const Idle& idle) { return !holds(idle); });
    Idles taken(std::make_move_iterator(rest), std::make_move_iterator(idle_.end()));
    idle_.erase(rest, idle_.end());
    return taken;
}

ConnectionPool::Idles::iterator ConnectionPool::newest_for(Purpose purpose) {
    const auto found = std::find_if(idle_.rbegin(), idle_.rend(), [&](const Idle& idle) {
        return idle.timeout == timeout_of(purpose) &&
               (idle.held.server == ServerList::replica) == (purpose == Purpose::replica);
    });
    return found == idle_.rend() ? idle_.end() : std::prev(found.base());
}

void ConnectionPool::close_idle() {
    Idles closing;
    std::unique_lock lock(mutex_);
    const auto is_old = [now = current_instant()](const Idle& idle) { return now - idle.since >= longest_idle_time; };
    const auto newest = newest_for(Purpose::lookup);
    const bool needs_ping = keeps_one_alive_ && newest != idle_.end() && is_old(*newest);
    if (needs_ping) {
        newest->since = current_instant();
    }
    closing = take_idle_where(is_old);
    lock.unlock();
    if (!needs_ping) {
        return;
    }
    Loan loan(*this, Purpose::lookup);
    try {
        if (loan.held.connection) {
            loan.held.connection->query(Sql("SELECT 1"));
        }
    } catch (const StoreError&) {
        loan.discard_all();
    }
}

ConnectionPool::Loan::Loan(ConnectionPool& pool, Purpose purpose) : pool_(pool), purpose_(purpose) {
    ServerConnection closing;
    Use& use = pool_.use_of(purpose);
    std::unique_lock lock(pool_.mutex_);
    const auto has_turn = [&] { return use.lent == 0 || (use.lent < use.limit && pool_.lent_ < pool_.share_); };
    if (!pool_.returned_.wait_for(lock, use.timeout, has_turn)) {
        throw StoreError(StoreError::Kind::busy, "all connections to the store are busy");
    }
    ++use.lent;
    ++pool_.lent_;
    if (const auto found = pool_.newest_for(purpose); found != pool_.idle_.end()) {
        (found->held.connection->has_lapsed() ? closing : held) = std::move(found->held);
        pool_.idle_.erase(found);
    } else if (!pool_.idle_.empty() && pool_.lent_ + pool_.idle_.size() > pool_.share_) {
        closing = std::move(pool_.idle_.front().held);
        pool_.idle_.erase(pool_.idle_.begin());
    }
}

ConnectionPool::Loan::~Loan() {
    const std::lock_guard lock(pool_.mutex_);
    --pool_.use_of(purpose_).lent;
    --pool_.lent_;
    if (held.connection && pool_.lent_ + pool_.idle_.size() < pool_.share_) {
        pool_.idle_.push_back({std::move(held), pool_.timeout_of(purpose_), current_instant()});
    }
    pool_.returned_.notify_all();
}

void ConnectionPool::Loan::discard_all() {
    held.connection.reset();
    Idles closing;
    const std::lock_guard lock(pool_.mutex_);
    closing = pool_.take_idle_where([&](const Idle& idle) { return idle.held.server == held.server; });
}

}  // namespace shortlink
