#include "runtime/lane.hpp"

#include <utility>

#include "core/base/log.hpp"
#include "core/text/text.hpp"
#include "runtime/scheduling.hpp"

namespace shortlink {

Lane::Lane(Threads& threads, const char* name, Limits limits, std::function<void(std::size_t)> on_depth)
    : threads_(threads), name_(name), limits_(limits), on_depth_(std::move(on_depth)) {}

bool Lane::submit(Task task, PartyId id) {
    {
        const std::lock_guard lock(mutex_);
        if (closed_ || waiting_ + running_ >= limits_.capacity) {
            return false;
        }
        Party& party = parties_[id];
        const std::size_t load = party.waiting.size() + party.running;
        if (load >= limits_.capacity_of_party) {
            return false;
        }
        if (load < limits_.threads_of_party && waiting_ + running_ >= started_ && started_ < limits_.threads) {
            threads_.start(name_, [this] { serve(); });
            ++started_;
        }
        const bool had_turn = may_run(party);
        party.waiting.push_back(std::move(task));
        ++waiting_;
        report_depth();
        if (had_turn || !may_run(party)) {
            return true;
        }
        turns_.push_back(id);
        // Each thread that takes a task wakes the next. A crowd of them would keep the committer from its core.
        if (turns_.size() > 1) {
            return true;
        }
    }
    arrived_.notify_one();
    return true;
}

void Lane::close() {
    const std::lock_guard lock(mutex_);
    closed_ = true;
    for (auto& [id, party] : parties_) {
        party.waiting.clear();
    }
    arrived_.notify_all();
}

void Lane::serve() {
    if (limits_.yields) {
        give_way_to_others();
    }
    std::unique_lock lock(mutex_);
    while (true) {
        arrived_.wait(lock, [&] { return closed_ || !turns_.empty(); });
        if (closed_) {
            return;
        }
        const PartyId id = turns_.front();
        turns_.pop_front();
        Party& party = parties_.at(id);
        Task task = std::move(party.waiting.front());
        party.waiting.pop_front();
        ++party.running;
        ++running_;
        --waiting_;
        if (may_run(party)) {
            turns_.push_back(id);
        }
        report_depth();
        const bool more = !turns_.empty();
        lock.unlock();
        if (more) {
            arrived_.notify_one();
        }
        run(std::move(task));
        lock.lock();
        const bool had_turn = may_run(party);
        --party.running;
        --running_;
        if (!had_turn && may_run(party)) {
            turns_.push_back(id);
        } else if (party.running == 0 && party.waiting.empty()) {
            parties_.erase(id);
        }
    }
}

void Lane::run(Task task) const noexcept {
    try {
        std::exchange(task, nullptr)();
    } catch (const std::exception& error) {
        log(Severity::error, concat(name_, ": ", error.what()));
    }
}

void Lane::report_depth() const {
    if (on_depth_) {
        on_depth_(waiting_);
    }
}

}  // namespace shortlink
