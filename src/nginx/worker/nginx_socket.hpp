// A connection of nginx's behind the Socket interface. Event loop only.
#pragma once

#include "nginx/base/ngx.hpp"
#include "runtime/event_loop.hpp"

namespace shortlink {

class NginxSocket final : public Socket {
public:
    explicit NginxSocket(OnReady on_ready) : on_ready_(std::move(on_ready)) {}
    NginxSocket(const NginxSocket&) = delete;
    NginxSocket& operator=(const NginxSocket&) = delete;
    ~NginxSocket() override { close(); }

    void open(std::string_view address, std::string_view name) override;
    bool is_open() const override { return connection_ != nullptr; }
    void close() override;
    void send(std::string& bytes) override;
    bool receive(const std::function<void(std::string_view)>& take) override;

private:
    OnReady on_ready_;
    ngx_connection_t* connection_ = nullptr;
};

}  // namespace shortlink
