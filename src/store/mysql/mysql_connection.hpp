// MySQL and MariaDB, through Connector/C++. Any thread but the event loop.
#pragma once

#include <chrono>
#include <memory>

#include "core/settings.hpp"
#include "store/connection.hpp"

namespace shortlink {

// The library counts whole seconds, so both are rounded up.
struct MysqlTimeouts {
    std::chrono::milliseconds connect;
    std::chrono::milliseconds statement;
};

std::unique_ptr<Connection> connect_mysql(const MysqlSettings& settings, const Address& address,
                                          MysqlTimeouts timeouts);

}  // namespace shortlink
