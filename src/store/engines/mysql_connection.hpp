// MySQL and MariaDB, through Connector/C++. Any thread but the event loop.
#pragma once

#include <chrono>
#include <memory>

#include "core/settings/settings.hpp"
#include "store/sql/connection.hpp"

namespace shortlink {

// The library counts whole seconds, so both are rounded up.
struct MysqlTimeouts {
    std::chrono::milliseconds connect;
    std::chrono::milliseconds statement;
};

enum class MysqlRole {
    primary,
    replica,  // May lag.
};

std::unique_ptr<Connection> connect_mysql(const MysqlSettings& settings, const Address& address, MysqlTimeouts timeouts,
                                          MysqlRole role = MysqlRole::primary);

}  // namespace shortlink
