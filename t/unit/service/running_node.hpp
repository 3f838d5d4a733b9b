// A started Node without nginx. The test's own thread is its event loop.
#pragma once

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <map>
#include <mutex>
#include <thread>
#include <utility>

#include "core/crypto.hpp"
#include "service/node.hpp"
#include "unit.hpp"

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

class RunningNode {
    std::unique_ptr<std::byte, decltype(&std::free)> memory_;

    static Settings settings_for(const StoreSettings& store) {
        Settings settings;
        settings.store = store;
        settings.zone_size = smallest_zone;
        settings.poll_interval = std::chrono::milliseconds(5);
        settings.state_path = std::filesystem::temp_directory_path() / ("shortlink-" + random_text(12));
        std::filesystem::create_directory(settings.state_path);
        return settings;
    }

    std::span<std::byte> cleared_memory() {
        return {memory_.get(), std::fill_n(memory_.get(), smallest_zone, std::byte{})};
    }

public:
    explicit RunningNode(const StoreSettings& store)
        : memory_(static_cast<std::byte*>(std::aligned_alloc(4096, smallest_zone)), std::free),
          node(settings_for(store), cleared_memory(), 0, loop) {
        node.zone.format();
        node.start(nullptr);
    }

    // Call before anything that the node's threads use goes away.
    void stop() {
        EXPECT(node.stop() || node.threads.stop(std::chrono::minutes(1)));
        std::filesystem::remove_all(node.settings.state_path);
    }

    TestLoop loop;
    Node node;
};

}  // namespace shortlink::unit
