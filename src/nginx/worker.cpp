#include "nginx/worker.hpp"

#include "core/log.hpp"
#include "nginx/huge_pages.hpp"
#include "service/log_follower.hpp"

namespace shortlink {
namespace {

constexpr std::chrono::seconds retirement_check{1};

void log_to_nginx(Severity severity, std::string_view message) noexcept {
    constexpr std::array<ngx_uint_t, 4> levels{NGX_LOG_ERR, NGX_LOG_WARN, NGX_LOG_NOTICE, NGX_LOG_INFO};
    ngx_log_error(levels[static_cast<std::size_t>(severity)], ngx_cycle->log, 0, "shortlink: %*s", message.size(),
                  message.data());
}

}  // namespace

Worker* this_worker = nullptr;

Worker::Worker(const MainConf& conf)
    : node(conf.settings, conf.shared_memory, static_cast<std::size_t>(ngx_process_slot), loop),
      redis(conf.settings.redis ? std::make_unique<RedisClient>(node) : nullptr),
      resolver(node),
      retirement_watch(loop.make_timer(
          [this] { ngx_exiting != 0 ? node.follower->retire() : retirement_watch->fire_in(retirement_check); })) {
    retirement_watch->fire_in(retirement_check);
}

void start_worker(const MainConf& conf) {
    set_log_sink(log_to_nginx);
    this_worker = new Worker(conf);
    this_worker->node.start(this_worker->redis.get());
    gather_huge_pages(conf.shared_memory, this_worker->node.threads);
}

void stop_worker() {
    if (this_worker == nullptr) {
        return;
    }
    if (this_worker->redis) {
        this_worker->redis->close();
    }
    const bool all_ended = this_worker->node.stop();
    this_worker->loop.close();
    if (all_ended) {
        delete std::exchange(this_worker, nullptr);
    } else {
        // nginx is about to free its log. The blocked threads keep all else, until the process ends.
        log(Severity::notice, "leaving behind a thread that still waits for a server");
        set_log_sink([](Severity, std::string_view) noexcept {});
    }
}

}  // namespace shortlink
