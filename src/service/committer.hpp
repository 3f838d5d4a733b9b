// Puts the writes that wait in a worker into one transaction, so that they share its commit.
// Any thread but the event loop. Both calls return once the write is durable and counts on this node, and
// throw StoreError otherwise.
#pragma once

#include <condition_variable>
#include <deque>
#include <exception>
#include <functional>
#include <future>
#include <mutex>
#include <span>

#include "service/creation.hpp"
#include "service/node.hpp"
#include "service/transaction.hpp"

namespace shortlink {

class Committer {
public:
    // Runs on the committer's thread, and perhaps more than once. Other writes share its transaction, so one that
    // refuses must do so before it changes anything.
    using Work = std::function<void(Transaction&)>;

    explicit Committer(Node& node) : node_(node) {}

    // Both on the event loop. Writes that wait at stop() are still committed.
    void start();
    void stop();

    void commit(const Work& work);
    void create(std::span<Creation* const> creations);

private:
    struct Write {
        const Work* work = nullptr;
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
    void commit_group(std::span<Write* const> group);

    Node& node_;
    std::mutex mutex_;
    std::deque<Write*> waiting_;
    std::condition_variable arrived_;
    bool stopped_ = false;
};

}  // namespace shortlink
