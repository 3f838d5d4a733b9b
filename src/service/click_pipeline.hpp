// Carries clicks from the redirect to the store. Event loop only.
//
// A redirect appends to a buffer. About once a second the buffer goes to a thread that writes it into the spool,
// from where a ClickUploader takes it. So the way through an outage is the way of every click.
#pragma once

#include <condition_variable>
#include <deque>
#include <memory>
#include <mutex>
#include <vector>

#include "clicks/click_buffer.hpp"
#include "clicks/spool.hpp"
#include "core/log.hpp"
#include "service/node.hpp"

namespace shortlink {

class ClickPipeline {
public:
    explicit ClickPipeline(Node& node) : node_(node), spool_(node.settings.state_path) {}

    void start();
    // Comes before the worker's threads are told to end. Returns when all clicks are in the spool.
    void stop();

    void record(const Click& click) {
        if (has_room()) {
            filling_->add(click);
        } else {
            node_.zone.counters().add(Counter::clicks_dropped_buffer_full);
        }
    }

    // A redirect that is no click, but uses up a quota.
    void record_use(std::int64_t key_id, Time time) {
        if (has_room()) {
            filling_->add_use(key_id, time);
        }
    }

private:
    using Buffer = std::unique_ptr<ClickBuffer>;

    bool has_room() { return (filling_ && !filling_->empty() && filling_->has_room()) || start_buffer(); }
    bool start_buffer();
    void hand_over();

    // On the writer's thread, or in stop().
    void write_until_stopped();
    void write_waiting();
    void write(const ClickBuffer& buffer) noexcept;

    Node& node_;
    ClickSpool spool_;
    std::unique_ptr<Timer> timer_;
    Buffer filling_;

    std::mutex mutex_;  // For the next four. Never held over a system call.
    std::condition_variable arrived_;
    std::deque<Buffer> waiting_;
    std::vector<Buffer> spare_;
    bool stopped_ = false;

    std::mutex writing_;
    ThrottledLog complain_;
};

}  // namespace shortlink
