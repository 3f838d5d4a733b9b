// nginx's event loop behind the EventLoop interface. Event loop only, but for post().
#pragma once

#include <mutex>
#include <vector>

#include "nginx/ngx.hpp"
#include "service/event_loop.hpp"

namespace shortlink {

// Threads wake the loop through an eventfd of its own, since ngx_notify() belongs to nginx's thread pools.
class NginxLoop final : public EventLoop {
public:
    NginxLoop();
    NginxLoop(const NginxLoop&) = delete;
    NginxLoop& operator=(const NginxLoop&) = delete;
    ~NginxLoop() override { close(); }

    void post(std::function<void()> task) override;
    std::unique_ptr<Timer> make_timer(std::function<void()> callback) override;

    // Tasks that are posted from now on are dropped.
    void close();

private:
    static void on_wake(ngx_event_t* event) noexcept;

    std::mutex mutex_;
    ngx_connection_t* wake_ = nullptr;
    std::vector<std::function<void()>> tasks_;
};

}  // namespace shortlink
