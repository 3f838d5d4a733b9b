// A bounded queue of blocking tasks, and the pool threads that run them. Any thread.
#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>

#include "service/threads.hpp"

namespace shortlink {

class Lane {
public:
    using Task = std::function<void()>;

    struct Limits {
        std::size_t threads;   // Started as they are needed.
        std::size_t capacity;  // The summed weight of waiting and running tasks.
        bool yields = false;   // A thread that wakes waits its turn, and does not interrupt the event loop.
    };

    // `on_depth` hears the number of waiting tasks whenever it changes.
    Lane(Threads& threads, const char* name, Limits limits, std::function<void(std::size_t)> on_depth = {});

    // False if the lane is full.
    [[nodiscard]] bool submit(Task task, std::size_t weight = 1);

    // Drops the waiting tasks, and lets the threads end.
    void close();

private:
    struct Queued {
        Task task;
        std::size_t weight;
    };

    void serve();
    void report_depth() const;

    Threads& threads_;
    const char* name_;
    Limits limits_;
    std::function<void(std::size_t)> on_depth_;
    std::mutex mutex_;
    std::condition_variable arrived_;
    std::deque<Queued> queue_;
    std::size_t load_ = 0;
    std::size_t started_ = 0;
    std::size_t running_ = 0;
    bool closed_ = false;
};

}  // namespace shortlink
