// Carries clicks from the redirect to the origin. Event loop only.
//
// A redirect appends to a buffer. About once a second the buffer goes to a thread that writes it into the spool,
// from where a ClickUploader takes it. So the way through an outage is the way of every click. The buffers lie
// in a mapped file, from which another worker spools them if this one is killed.
#pragma once

#include <condition_variable>
#include <deque>
#include <memory>
#include <mutex>
#include <vector>

#include "cache/zone.hpp"
#include "clicks/spool/buffer_file.hpp"
#include "clicks/spool/click_buffer.hpp"
#include "clicks/spool/spool.hpp"
#include "core/link/purge_rules.hpp"
#include "origin/origin.hpp"
#include "runtime/event_loop.hpp"
#include "runtime/threads.hpp"

namespace shortlink {

class ClickPipeline {
public:
    ClickPipeline(const Settings& settings, Zone& zone, EventLoop& loop, Threads& threads, Origin& origin)
        : settings_(settings),
          zone_(zone),
          loop_(loop),
          threads_(threads),
          origin_(origin),
          spool_(settings.state_path) {}

    void start();
    // Comes before the worker's threads are told to end. Returns when all clicks are in the spool.
    void stop();

    bool is_on_edge() const { return settings_.origin.has_value(); }

    void record(const Click& click) {
        if (has_room()) {
            filling_->add(click);
        } else if (is_started()) {
            drop_for_lack_of_buffers();
        }
    }

    // A redirect that is no click, but uses up a quota.
    void record_use(std::int64_t key_id, Time time) {
        if (has_room()) {
            filling_->add_use(key_id, time);
        }
    }

    // A visit that is no click, but keeps its link from being purged as idle.
    void record_visit(HashedKey link, Time time) {
        if (has_room()) {
            filling_->add_visit(link.text, link.hash, time);
        }
    }

    // The same where clicks are off. While no node purges idle links, one note a second stands for all of them.
    void record_uncounted_visit(HashedKey link, Time time) {
        const bool is_wanted = !zone_.purge_notes().keeps_idle_links.load(std::memory_order_relaxed);
        record_visit(is_wanted ? link : HashedKey{any_link_key, any_link_hash}, time);
    }

private:
    static constexpr std::uint64_t any_link_hash = ~std::uint64_t{0};

    using Buffer = std::unique_ptr<ClickBuffer>;

    // A node without an origin never starts it, and keeps no clicks.
    bool is_started() const { return timer_ != nullptr; }
    bool has_room() { return (filling_ && !filling_->empty() && filling_->has_room()) || start_buffer(); }
    bool start_buffer();
    void hand_over();
    void drop_for_lack_of_buffers();
    ClickMemories& make_memories();

    // On the writer's thread, or in stop().
    void write_until_stopped();
    void write_waiting();
    void write(const ClickMemory& clicks) noexcept;
    void store_in_spool(const ClickMemory& clicks);
    void recover_buffers() noexcept;

    const Settings& settings_;
    Zone& zone_;
    EventLoop& loop_;
    Threads& threads_;
    Origin& origin_;
    ClickSpool spool_;
    VisitorSeal seal_;
    std::unique_ptr<BufferFile> buffer_file_;
    std::unique_ptr<ClickMemories> unmapped_;  // Where that file could not be made.
    std::string too_slow_;
    std::unique_ptr<Timer> timer_;
    Buffer filling_;

    std::mutex mutex_;  // For the next four. Never held over a system call.
    std::condition_variable arrived_;
    std::deque<Buffer> waiting_;
    std::vector<Buffer> spare_;
    bool stopped_ = false;

    std::mutex writing_;
};

}  // namespace shortlink
