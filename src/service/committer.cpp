#include "service/committer.hpp"

#include "service/log_follower.hpp"
#include "service/scheduling.hpp"

namespace shortlink {
namespace {

// Bounds how long a transaction keeps the log's head from other nodes, and the size of its log entry.
constexpr std::size_t most_links_in_group = 2000;

}  // namespace

void Committer::commit(const Work& work) {
    Write write{&work};
    submit(write);
}

void Committer::create(std::span<Creation* const> creations) {
    Write write{nullptr, creations};
    submit(write);
}

void Committer::start() {
    node_.threads.start("sl-commit", [this] { commit_until_stopped(); });
}

void Committer::stop() {
    const std::lock_guard lock(mutex_);
    stopped_ = true;
    arrived_.notify_one();
}

void Committer::submit(Write& write) {
    const std::future<void> done = write.done.get_future();
    {
        const std::lock_guard lock(mutex_);
        if (stopped_) {
            throw StoreError(StoreError::Kind::unreachable, "the worker is stopping");
        }
        waiting_.push_back(&write);
    }
    arrived_.notify_one();
    done.wait();
    wake(write.next);
    if (write.failure) {
        std::rethrow_exception(write.failure);
    }
}

void Committer::commit_until_stopped() {
    ask_for_short_turns();
    for (std::vector<Write*> group; !(group = take_group()).empty();) {
        run_group(group);
        for (std::size_t i = 1; i < group.size(); ++i) {
            group[i - 1]->next = group[i];
        }
        wake(group.front());
    }
}

void Committer::wake(Write* write) {
    if (write != nullptr) {
        // Moved out first, since the write is gone as soon as its thread wakes.
        std::promise<void>(std::move(write->done)).set_value();
    }
}

// Waits for a write. Empty once the worker stops.
std::vector<Committer::Write*> Committer::take_group() {
    std::unique_lock lock(mutex_);
    arrived_.wait(lock, [&] { return stopped_ || !waiting_.empty(); });
    std::vector<Write*> group;
    for (std::size_t links = 0; !waiting_.empty() && links < most_links_in_group; waiting_.pop_front()) {
        group.push_back(waiting_.front());
        links += group.back()->creations.size();
    }
    return group;
}

void Committer::run_group(std::span<Write* const> group) noexcept {
    bool store_failed = false;
    std::exception_ptr failure;
    try {
        commit_group(group);
        return;
    } catch (const StoreError& error) {
        store_failed = error.kind() != StoreError::Kind::rejected && error.kind() != StoreError::Kind::duplicate;
        failure = std::current_exception();
    } catch (...) {
        failure = std::current_exception();
    }
    for (Write* const& write : group) {
        if (store_failed || group.size() == 1) {
            write->failure = failure;
        } else {
            // One write spoiled the transaction, which was rolled back. Alone, the others go through.
            run_group({&write, 1});
        }
    }
}

void Committer::commit_group(std::span<Write* const> group) {
    node_.follower->ensure_started();
    LogEntry entry{};
    node_.store.transact(Purpose::write, [&](Connection& db) {
        Transaction transaction(db);
        std::vector<Creation*> creations;
        for (const Write* write : group) {
            creations.insert(creations.end(), write->creations.begin(), write->creations.end());
            if (write->work != nullptr) {
                (*write->work)(transaction);
            }
        }
        store_creations(transaction, creations);
        entry = std::move(transaction.entry());
        if (!entry.changes.empty()) {
            append_to_log(db, entry);
        }
    });
    if (entry.changes.empty()) {
        return;
    }
    node_.follower->apply(entry);
    // Floors already void these keys. Dropping them helps a node that starts while the store is down.
    std::erase_if(entry.changes, [](const Change& change) { return change.kind != Change::Kind::edited; });
    if (node_.settings.redis && !entry.changes.empty()) {
        node_.loop.post([this, edits = std::move(entry.changes)] {
            for (const Change& edit : edits) {
                node_.redis->drop(edit.key);
            }
        });
    }
}

}  // namespace shortlink
