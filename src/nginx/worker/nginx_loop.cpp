#include "nginx/worker/nginx_loop.hpp"

#include <sys/eventfd.h>

#include <system_error>
#include <utility>

#include "nginx/base/boundary.hpp"
#include "nginx/worker/nginx_socket.hpp"

namespace shortlink {
namespace {

class NginxTimer final : public Timer {
public:
    explicit NginxTimer(std::function<void()> callback) : callback_(std::move(callback)) {
        event_.handler = [](ngx_event_t* event) noexcept {
            auto* self = static_cast<NginxTimer*>(event->data);
            self->cancel();
            guarded(event->log, self->callback_);
        };
        event_.data = this;
        event_.log = ngx_cycle->log;
        event_.cancelable = 1;
    }
    NginxTimer(const NginxTimer&) = delete;
    NginxTimer& operator=(const NginxTimer&) = delete;
    ~NginxTimer() override { cancel(); }

    void fire_in(std::chrono::milliseconds delay) override {
        // nginx ignores a new deadline within 300 ms of the old one, unless the old one is deleted.
        cancel();
        ngx_add_timer(&event_, static_cast<ngx_msec_t>(std::max<std::int64_t>(delay.count(), 0)));
    }

    void fire_soon() override {
        ngx_event_t* event = &event_;
        ngx_post_event(event, &ngx_posted_events);
    }

    void cancel() override {
        ngx_event_t* event = &event_;
        if (event->timer_set) {
            ngx_del_timer(event);
        }
        if (event->posted) {
            ngx_delete_posted_event(event);
        }
    }

    bool is_set() const override { return event_.timer_set || event_.posted; }

private:
    ngx_event_t event_{};
    std::function<void()> callback_;
};

}  // namespace

NginxLoop::NginxLoop() {
    const int descriptor = eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC);
    if (descriptor < 0) {
        throw std::system_error(errno, std::generic_category(), "eventfd");
    }
    wake_ = checked(ngx_get_connection(descriptor, ngx_cycle->log));
    wake_->data = this;
    wake_->read->handler = on_wake;
    wake_->read->log = wake_->write->log = ngx_cycle->log;
    if (ngx_add_event(wake_->read, NGX_READ_EVENT, NGX_LEVEL_EVENT) != NGX_OK) {
        throw std::runtime_error("cannot watch the eventfd");
    }
}

void NginxLoop::post(std::function<void()> task) {
    {
        const std::lock_guard lock(mutex_);
        if (wake_ == nullptr) {
            return;
        }
        tasks_.push_back(std::move(task));
        if (tasks_.size() > 1) {
            return;
        }
    }
    // The loop may take this thread's core at once, and would then wait for mutex_.
    const std::shared_lock lock(closing_);
    if (wake_ != nullptr) {
        eventfd_write(wake_->fd, 1);
    }
}

std::unique_ptr<Timer> NginxLoop::make_timer(std::function<void()> callback) {
    return std::make_unique<NginxTimer>(std::move(callback));
}

std::unique_ptr<Socket> NginxLoop::make_socket(Socket::OnReady on_ready) {
    return std::make_unique<NginxSocket>(std::move(on_ready));
}

void NginxLoop::close() {
    const std::scoped_lock lock(closing_, mutex_);
    if (wake_ != nullptr) {
        ngx_close_connection(std::exchange(wake_, nullptr));
    }
}

void NginxLoop::on_wake(ngx_event_t* event) noexcept {
    const auto* connection = static_cast<ngx_connection_t*>(event->data);
    auto* self = static_cast<NginxLoop*>(connection->data);
    eventfd_t count = 0;
    eventfd_read(connection->fd, &count);
    std::vector<std::function<void()>> tasks;
    {
        const std::lock_guard lock(self->mutex_);
        tasks.swap(self->tasks_);
    }
    for (const std::function<void()>& task : tasks) {
        guarded(event->log, std::cref(task));
    }
}

}  // namespace shortlink
