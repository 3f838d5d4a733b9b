#include "service/commit/committer.hpp"

#include "runtime/scheduling.hpp"
#include "service/commit/edit_group.hpp"
#include "service/reuse/reuse_keys.hpp"
#include "store/statistics/link_moves.hpp"

namespace shortlink {
namespace {

// Bounds how long a transaction keeps the log's head from other nodes, and the size of its log entry.
constexpr std::size_t most_links_in_group = 2000;

// On the thread that waits for the write, while the committer goes on with others.
void submit_with_long_work_apart(Store& store, const auto& submit) {
    for (;;) {
        try {
            return submit();
        } catch (const LongStatisticsWork& work) {
            store.run(Purpose::general, [&](Connection& db) { work.do_apart(db); });
        }
    }
}

}  // namespace

void Committer::commit(const Work& work) {
    submit_with_long_work_apart(store_, [&] {
        Write write{&work};
        submit(write);
    });
}

void Committer::edit(std::span<const std::string> keys, const EditWork& work) {
    submit_with_long_work_apart(store_, [&] {
        Write write{.edit = &work, .edited_keys = keys};
        submit(write);
    });
}

void Committer::create(std::span<Creation* const> creations) {
    submit_with_long_work_apart(store_, [&] {
        Write write{.creations = creations};
        submit(write);
    });
}

void Committer::start(Threads& threads) {
    threads.start("sl-commit", [this] { commit_until_stopped(); });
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
        links += group.back()->creations.size() + group.back()->edited_keys.size();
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

void Committer::run_edits(Transaction& transaction, std::span<Write* const> group) {
    std::vector<std::string> keys;
    for (const Write* write : group) {
        keys.insert(keys.end(), write->edited_keys.begin(), write->edited_keys.end());
    }
    EditGroup edits(transaction, keys);
    for (const Write* write : group) {
        if (write->edit != nullptr) {
            (*write->edit)(edits);
        }
    }
    edits.save();
}

void Committer::commit_group(std::span<Write* const> group) {
    hooks_.before_commit();
    LogEntry entry{};
    store_.transact(Purpose::write, [&](Connection& db) {
        Transaction transaction(db);
        run_edits(transaction, group);
        std::vector<Creation*> creations;
        for (const Write* write : group) {
            creations.insert(creations.end(), write->creations.begin(), write->creations.end());
            if (write->work != nullptr) {
                (*write->work)(transaction);
            }
        }
        offer_edited_links(transaction);
        store_creations(transaction, zone_, creations);
        transaction.save_events();
        transaction.outbox().save(db, transaction.position());
        entry = std::move(transaction.entry());
        if (!entry.changes.empty()) {
            append_to_log(db, entry);
        }
    });
    if (!entry.changes.empty()) {
        hooks_.after_commit(std::move(entry));
    }
}

}  // namespace shortlink
