// nginx's event loop behind the EventLoop interface. Event loop only, but for post().
#pragma once

#include <mutex>
#include <shared_mutex>
#include <vector>

#include "nginx/base/ngx.hpp"
#include "runtime/event_loop.hpp"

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
    std::unique_ptr<Socket> make_socket(Socket::OnReady on_ready) override;
    Instant now() const override { return loop_instant(); }

    // Tasks that are posted from now on are dropped.
    void close();

private:
    static void on_wake(ngx_event_t* event) noexcept;

    std::mutex mutex_;
    std::shared_mutex closing_;
    ngx_connection_t* wake_ = nullptr;  // Changed under both locks.
    std::vector<std::function<void()>> tasks_;
};

}  // namespace shortlink
