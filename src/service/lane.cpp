#include "service/lane.hpp"

#include <pthread.h>

#include <utility>

#include "core/log.hpp"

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
        const sched_param no_priority{};
        pthread_setschedparam(pthread_self(), SCHED_BATCH, &no_priority);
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
        lock.unlock();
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
