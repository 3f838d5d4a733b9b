// Puts the writes that wait in a worker into one transaction, so that they share its commit.
// Any thread but the event loop. Each call returns once the write is durable and counts on this node, and
// throws StoreError otherwise.
#pragma once

#include <condition_variable>
#include <deque>
#include <exception>
#include <functional>
#include <future>
#include <mutex>
#include <span>
#include <string>

#include "runtime/threads.hpp"
#include "service/commit/creation.hpp"
#include "store/store.hpp"
#include "store/tables/log/transaction.hpp"

namespace shortlink {

class EditGroup;

class Committer {
public:
    // Runs on the committer's thread, and perhaps more than once. Other writes share its transaction, so one that
    // refuses must do so before it changes anything.
    using Work = std::function<void(Transaction&)>;
    using EditWork = std::function<void(EditGroup&)>;

    struct Hooks {
        std::function<void()> before_commit;
        // Makes the entry count on this node, before any writer hears that it is stored.
        std::function<void(LogEntry)> after_commit;
    };

    Committer(Store& store, Zone& zone, Hooks hooks) : store_(store), zone_(zone), hooks_(std::move(hooks)) {}

    // Both on the event loop. Writes that wait at stop() are still committed.
    void start(Threads& threads);
    void stop();

    void commit(const Work& work);
    // The links with those keys are read together with those of the commit's other edits.
    void edit(std::span<const std::string> keys, const EditWork& work);
    void create(std::span<Creation* const> creations);

private:
    struct Write {
        const Work* work = nullptr;
        const EditWork* edit = nullptr;
        std::span<const std::string> edited_keys{};
        std::span<Creation* const> creations{};
        std::exception_ptr failure{};
        std::promise<void> done{};
        // Woken by this one's thread, so that the next commit runs while the group's replies are made.
        Write* next = nullptr;
    };

    void submit(Write& write);
    static void wake(Write* write);
    void commit_until_stopped();
    std::vector<Write*> take_group();
    void run_group(std::span<Write* const> group) noexcept;
    static void run_edits(Transaction& transaction, std::span<Write* const> group);
    void commit_group(std::span<Write* const> group);

    Store& store_;
    Zone& zone_;
    Hooks hooks_;
    std::mutex mutex_;
    std::deque<Write*> waiting_;
    std::condition_variable arrived_;
    bool stopped_ = false;
};

}  // namespace shortlink
