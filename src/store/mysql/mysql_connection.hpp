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

enum class MysqlRole {
    only_server,
    one_of_several,  // Refused while it is read-only, since it is then a standby that may lag.
    replica,         // May lag.
};

std::unique_ptr<Connection> connect_mysql(const MysqlSettings& settings, const Address& address, MysqlTimeouts timeouts,
                                          MysqlRole role = MysqlRole::only_server);

}  // namespace shortlink
