// A bounded queue of blocking tasks, and the pool threads that run them. Any thread.
//
// Tasks may belong to parties, such as users. The parties take turns, and none gets all threads or the whole queue.
#pragma once

#include <condition_variable>
#include <cstdint>
#include <deque>
#include <functional>
#include <limits>
#include <mutex>
#include <unordered_map>

#include "runtime/threads.hpp"

namespace shortlink {

class Lane {
public:
    using Task = std::function<void()>;
    using PartyId = std::uint64_t;

    struct Limits {
        std::size_t threads;   // Started as they are needed.
        std::size_t capacity;  // For waiting and running tasks together.
        bool yields = false;   // A thread that wakes waits its turn, and does not interrupt the event loop.
        std::size_t threads_of_party = std::numeric_limits<std::size_t>::max();
        std::size_t capacity_of_party = std::numeric_limits<std::size_t>::max();
    };

    // `on_depth` hears the number of waiting tasks whenever it changes.
    Lane(Threads& threads, const char* name, Limits limits, std::function<void(std::size_t)> on_depth = {});

    // False if the lane is full, or the party's part of it.
    [[nodiscard]] bool submit(Task task, PartyId id = 0);

    // Drops the waiting tasks, and lets the threads end.
    void close();

private:
    struct Party {
        std::deque<Task> waiting;
        std::size_t running = 0;
    };

    bool may_run(const Party& party) const {
        return !party.waiting.empty() && party.running < limits_.threads_of_party;
    }
    void serve();
    void run(Task task) const noexcept;
    void report_depth() const;

    Threads& threads_;
    const char* name_;
    Limits limits_;
    std::function<void(std::size_t)> on_depth_;
    std::mutex mutex_;
    std::condition_variable arrived_;
    std::unordered_map<PartyId, Party> parties_;  // Those that have a task.
    std::deque<PartyId> turns_;                   // Those that may run one, each once.
    std::size_t waiting_ = 0;
    std::size_t running_ = 0;
    std::size_t started_ = 0;
    bool closed_ = false;
};

}  // namespace shortlink
