// A worker's threads, so that it can wait for them when it stops. Any thread.
#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

namespace shortlink {

class Threads {
public:
    // The thread takes no signals: those are for nginx's event loop. `name` has 15 characters at most.
    // If `body` throws, that is logged, and it runs again a second later.
    void start(const char* name, std::function<void()> body);

    // Calls `task` on a thread of its own, after each `pause`, until the worker stops. A task
    // that returns true has more to do, and runs again without the pause. What it throws is logged.
    void repeat(const char* name, std::chrono::milliseconds pause, std::function<bool()> task);

    // False if the worker began to stop meanwhile.
    bool sleep_for(std::chrono::milliseconds time);
    bool stopping() const { return stopping_; }

    // False if some thread is still blocked, as on a frozen database. What it uses must then be left alive.
    bool stop(std::chrono::milliseconds patience);

private:
    std::mutex mutex_;
    std::condition_variable changed_;
    std::vector<std::thread> threads_;
    std::size_t running_ = 0;
    std::atomic<bool> stopping_{false};
};

}  // namespace shortlink
