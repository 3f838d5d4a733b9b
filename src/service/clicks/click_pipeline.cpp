#include "service/clicks/click_pipeline.hpp"

#include <system_error>

#include "cache/condition_table.hpp"
#include "core/base/log.hpp"
#include "core/text/text.hpp"
#include "service/clicks/click_uploader.hpp"

namespace shortlink {
namespace {

// With the time of the write, a power cut loses a second of clicks at most.
constexpr std::chrono::milliseconds spool_interval{850};
// A killed worker's successor looks at once. This is for one that has none, as during a reload.
constexpr std::chrono::seconds recovery_interval{10};

}  // namespace

ClickMemories& ClickPipeline::make_memories() {
    try {
        buffer_file_ = BufferFile::create(spool_.folder());
        return buffer_file_->memories();
    } catch (const std::system_error& error) {
        log(Severity::warning, concat(error.what(), "; this worker loses its last second of clicks if it is killed"));
        unmapped_ = std::make_unique<ClickMemories>();
        return *unmapped_;
    }
}

void ClickPipeline::start() {
    seal_.address_to(spool_.read_sealing_key());
    too_slow_ = concat("the disk under ", spool_.folder(), " is too slow");
    for (ClickMemory& memory : make_memories()) {
        spare_.push_back(std::make_unique<ClickBuffer>(memory, seal_));
    }
    timer_ = loop_.make_timer([this] { hand_over(); });
    hand_over();
    threads_.start("sl-spool", [this] { write_until_stopped(); });
    threads_.start("sl-upload", [this] { ClickUploader(spool_, seal_, zone_, threads_, origin_).run(); });
}

void ClickPipeline::stop() {
    if (timer_) {
        timer_->cancel();
    }
    hand_over();
    {
        const std::lock_guard lock(mutex_);
        stopped_ = true;
    }
    arrived_.notify_one();
    write_waiting();
    if (buffer_file_) {
        buffer_file_->remove();
    }
}

// The timer usually leaves an empty buffer behind. Only a redirect that finds it full, or finds none, takes a lock.
bool ClickPipeline::start_buffer() {
    if (is_started() && (!filling_ || !filling_->empty())) {
        hand_over();
    }
    if (filling_) {
        timer_->fire_in(spool_interval);
    }
    return filling_ != nullptr;
}

void ClickPipeline::hand_over() {
    std::unique_lock lock(mutex_);
    const bool has_clicks = filling_ && !filling_->empty();
    if (has_clicks) {
        waiting_.push_back(std::exchange(filling_, nullptr));
    }
    if (!filling_ && !spare_.empty()) {
        filling_ = std::move(spare_.back());
        spare_.pop_back();
    }
    lock.unlock();
    if (has_clicks) {
        arrived_.notify_one();
    }
}

void ClickPipeline::drop_for_lack_of_buffers() {
    zone_.counters().add(Counter::clicks_dropped_buffer_full);
    zone_.conditions().raise(Condition::clicks_dropped, too_slow_);
}

void ClickPipeline::write_until_stopped() {
    for (Instant recover_at;;) {
        if (current_instant() >= recover_at) {
            recover_buffers();
            recover_at = current_instant() + recovery_interval;
        }
        std::unique_lock lock(mutex_);
        arrived_.wait_for(lock, recovery_interval, [&] { return stopped_ || !waiting_.empty(); });
        if (stopped_) {
            return;
        }
        lock.unlock();
        write_waiting();
    }
}

void ClickPipeline::write_waiting() {
    const std::lock_guard one_writer(writing_);
    std::unique_lock lock(mutex_);
    while (!waiting_.empty()) {
        Buffer buffer = std::move(waiting_.front());
        waiting_.pop_front();
        lock.unlock();
        write(buffer->finish());
        buffer->clear();
        lock.lock();
        spare_.push_back(std::move(buffer));
    }
}

void ClickPipeline::store_in_spool(const ClickMemory& clicks) {
    const SpoolFile file = spool_.write(clicks);
    Counters& counters = zone_.counters();
    counters.spool().bytes += file.space;
    ++counters.spool().files;
    counters.add(Counter::clicks_spooled, file.clicks);
}

void ClickPipeline::write(const ClickMemory& clicks) noexcept {
    Counters& counters = zone_.counters();
    const auto drop = [&](Counter reason, std::string_view cause) {
        counters.add(reason, clicks.fill.load().clicks);
        zone_.conditions().raise(Condition::clicks_dropped, cause, clicks.fill.load().clicks);
    };
    try {
        if (counters.spool().bytes + ClickSpool::file_size(clicks.entries()) > settings_.spool_size) {
            return drop(Counter::clicks_dropped_spool_full,
                        concat("the spool in ", spool_.folder(), " is full at ", settings_.spool_size, " bytes"));
        }
        store_in_spool(clicks);
    } catch (const std::exception& error) {
        counters.add(Counter::spool_write_errors);
        drop(Counter::clicks_dropped_write_failed, error.what());
    }
}

void ClickPipeline::recover_buffers() noexcept {
    try {
        BufferFile::recover(spool_.folder(), [&](const ClickMemory& clicks) { store_in_spool(clicks); });
    } catch (const std::exception&) {
        // The clicks stay where they are until the next look, and the watch on the state path reports the cause.
    }
}

}  // namespace shortlink
