#include "service/click_pipeline.hpp"

#include "core/text.hpp"
#include "service/click_uploader.hpp"
#include "store/click_tables.hpp"

namespace shortlink {
namespace {

constexpr std::chrono::milliseconds spool_interval{900};
// Their memory is not touched until they are needed.
constexpr std::size_t click_buffer_count = 8;
constexpr std::size_t click_prune_batch = 2000;

void start_click_pruning(Node& node) {
    const std::optional<std::chrono::seconds> age = node.settings.purge.click_log;
    const auto pause = std::clamp<std::chrono::seconds>(age.value_or(std::chrono::hours(1)) / 2,
                                                        std::chrono::seconds(1), std::chrono::minutes(1));
    node.threads.repeat("sl-click-prune", pause, [&node, age] {
        return node.store.read(Purpose::general, [&](Connection& db) {
            const bool more = age && prune_logged_clicks(db, current_precise_time() - *age, click_prune_batch);
            return prune_file_receipts(db, current_time(), click_prune_batch) || more;
        });
    });
}

}  // namespace

void ClickPipeline::start() {
    for (std::size_t i = 0; i < click_buffer_count; ++i) {
        spare_.push_back(std::make_unique<ClickBuffer>());
    }
    timer_ = node_.loop.make_timer([this] { hand_over(); });
    hand_over();
    node_.threads.start("sl-spool", [this] { write_until_stopped(); });
    node_.threads.start("sl-upload", [this] { ClickUploader(node_, spool_).run(); });
    start_click_pruning(node_);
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
}

// The timer usually leaves an empty buffer behind. Only a redirect that finds it full, or finds none, takes a lock.
bool ClickPipeline::start_buffer() {
    if (!filling_ || !filling_->empty()) {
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
    if (has_clicks && !filling_) {
        complain_(Severity::error,
                  concat("the disk under ", spool_.folder(), " is too slow; clicks are being dropped"));
    }
}

void ClickPipeline::write_until_stopped() {
    std::unique_lock lock(mutex_);
    while (!stopped_) {
        arrived_.wait(lock, [&] { return stopped_ || !waiting_.empty(); });
        lock.unlock();
        write_waiting();
        lock.lock();
    }
}

void ClickPipeline::write_waiting() {
    const std::lock_guard one_writer(writing_);
    std::unique_lock lock(mutex_);
    while (!waiting_.empty()) {
        Buffer buffer = std::move(waiting_.front());
        waiting_.pop_front();
        lock.unlock();
        write(*buffer);
        buffer->clear();
        lock.lock();
        spare_.push_back(std::move(buffer));
    }
}

void ClickPipeline::write(const ClickBuffer& buffer) noexcept {
    Counters& counters = node_.zone.counters();
    SpoolLevel& level = counters.spool();
    try {
        if (level.bytes + ClickSpool::file_size(buffer.bytes()) > node_.settings.spool_size) {
            complain_(Severity::error, concat("the spool in ", spool_.folder(), " is full at ",
                                              node_.settings.spool_size, " bytes; clicks are being dropped"));
            counters.add(Counter::clicks_dropped_spool_full, buffer.clicks());
            return;
        }
        level.bytes += spool_.write(buffer.bytes(), buffer.clicks(), current_precise_time()).space;
        ++level.files;
        counters.add(Counter::clicks_spooled, buffer.clicks());
    } catch (const std::exception& error) {
        complain_(Severity::error, concat(error.what(), "; clicks are being dropped"));
        counters.add(Counter::spool_write_errors);
        counters.add(Counter::clicks_dropped_write_failed, buffer.clicks());
    }
}

}  // namespace shortlink
