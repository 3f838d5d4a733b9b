#include "service/lane.hpp"

#include <utility>

#include "core/log.hpp"
#include "service/scheduling.hpp"

namespace shortlink {

Lane::Lane(Threads& threads, const char* name, Limits limits, std::function<void(std::size_t)> on_depth)
    : threads_(threads), name_(name), limits_(limits), on_depth_(std::move(on_depth)) {}

bool Lane::submit(Task task, std::size_t weight) {
    {
        const std::lock_guard lock(mutex_);
        if (closed_ || load_ + weight > limits_.capacity) {
            return false;
        }
        if (queue_.size() + running_ >= started_ && started_ < limits_.threads) {
            threads_.start(name_, [this] { serve(); });
            ++started_;
        }
        queue_.push_back({std::move(task), weight});
        load_ += weight;
        report_depth();
        // Each thread that takes a task wakes the next. A crowd of them would keep the committer from its core.
        if (queue_.size() > 1) {
            return true;
        }
    }
    arrived_.notify_one();
    return true;
}

void Lane::close() {
    const std::lock_guard lock(mutex_);
    closed_ = true;
    queue_.clear();
    arrived_.notify_all();
}

void Lane::serve() {
    if (limits_.yields) {
        give_way_to_others();
    }
    std::unique_lock lock(mutex_);
    while (true) {
        arrived_.wait(lock, [&] { return closed_ || !queue_.empty(); });
        if (closed_) {
            return;
        }
        Queued next = std::move(queue_.front());
        queue_.pop_front();
        ++running_;
        report_depth();
        const bool more = !queue_.empty();
        lock.unlock();
        if (more) {
            arrived_.notify_one();
        }
        try {
            std::exchange(next.task, nullptr)();
        } catch (const std::exception& error) {
            log(Severity::error, error.what());
        }
        lock.lock();
        --running_;
        load_ -= next.weight;
    }
}

void Lane::report_depth() const {
    if (on_depth_) {
        on_depth_(queue_.size());
    }
}

}  // namespace shortlink
