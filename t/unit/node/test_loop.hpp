// An event loop that the test's own thread runs.
#pragma once

#include <algorithm>
#include <map>
#include <mutex>
#include <stdexcept>
#include <thread>
#include <utility>
#include <vector>

#include "runtime/event_loop.hpp"

namespace shortlink::unit {

class TestLoop final : public EventLoop {
public:
    void post(std::function<void()> task) override {
        const std::lock_guard lock(mutex_);
        tasks_.push_back(std::move(task));
    }

    std::unique_ptr<Timer> make_timer(std::function<void()> callback) override {
        return std::make_unique<TestTimer>(*this, std::move(callback));
    }

    std::unique_ptr<Socket> make_socket(Socket::OnReady /*on_ready*/) override {
        throw std::logic_error("these tests have no Redis");
    }

    Instant now() const override { return current_instant(); }

    template <typename Condition>
    void run_until(Condition done) {
        while (!done()) {
            std::unique_lock lock(mutex_);
            const std::vector<std::function<void()>> tasks = std::exchange(tasks_, {});
            lock.unlock();
            for (const std::function<void()>& task : tasks) {
                task();
            }
            const auto due =
                std::find_if(due_.begin(), due_.end(), [](auto entry) { return entry.second <= current_instant(); });
            if (due != due_.end()) {
                due_.extract(due).key()->callback();
            } else {
                std::this_thread::sleep_for(std::chrono::microseconds(200));
            }
        }
    }

private:
    struct TestTimer final : Timer {
        TestTimer(TestLoop& owner, std::function<void()> action) : loop(owner), callback(std::move(action)) {}
        ~TestTimer() override { cancel(); }

        void fire_in(std::chrono::milliseconds delay) override { loop.due_[this] = current_instant() + delay; }
        void fire_soon() override { fire_in({}); }
        void cancel() override { loop.due_.erase(this); }
        bool is_set() const override { return loop.due_.contains(const_cast<TestTimer*>(this)); }

        TestLoop& loop;
        std::function<void()> callback;
    };

    std::mutex mutex_;
    std::vector<std::function<void()>> tasks_;
    std::map<TestTimer*, Instant> due_;
};

}  // namespace shortlink::unit
