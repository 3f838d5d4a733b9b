#include "nginx/worker/worker.hpp"

#include <algorithm>

#include "core/base/log.hpp"
#include "nginx/worker/huge_pages.hpp"

namespace shortlink {
namespace {

constexpr std::chrono::seconds retirement_check{1};

void log_to_nginx(Severity severity, std::string_view message) noexcept {
    constexpr std::array<ngx_uint_t, 4> levels{NGX_LOG_ERR, NGX_LOG_WARN, NGX_LOG_NOTICE, NGX_LOG_INFO};
    ngx_log_error(levels[static_cast<std::size_t>(severity)], ngx_cycle->log, 0, "shortlink: %*s", message.size(),
                  message.data());
}

// worker_processes may come after the http block, so only a worker knows it.
Settings settings_of_worker(Settings settings) {
    const auto* core = reinterpret_cast<const ngx_core_conf_t*>(ngx_get_conf(ngx_cycle->conf_ctx, ngx_core_module));
    settings.store.workers = static_cast<std::size_t>(std::max<ngx_int_t>(core->worker_processes, 1));
    return settings;
}

}  // namespace

Worker* this_worker = nullptr;

Worker::Worker(const MainConf& conf)
    : node(settings_of_worker(conf.settings), conf.shared_memory, static_cast<std::size_t>(ngx_process_slot), loop),
      retirement_watch(
          loop.make_timer([this] { ngx_exiting != 0 ? node.retire() : retirement_watch->fire_in(retirement_check); })) {
    retirement_watch->fire_in(retirement_check);
}

void start_worker(const MainConf& conf) {
    set_log_sink(log_to_nginx);
    this_worker = new Worker(conf);
    if (conf.settings.store.mysql || conf.settings.origin) {
        store_clock = &this_worker->node.zone.clock();
    }
    this_worker->node.start();
    if (conf.settings.has_origin()) {
        gather_huge_pages(conf.shared_memory, this_worker->node.threads);
    }
}

void stop_worker() {
    if (this_worker == nullptr) {
        return;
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
