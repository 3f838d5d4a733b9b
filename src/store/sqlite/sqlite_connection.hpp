// The embedded store. Only in a worker: SQLite's locks do not survive a fork.
#pragma once

#include <chrono>
#include <memory>
#include <string>

#include "store/connection.hpp"

namespace shortlink {

// `timeout` bounds the wait for another process's write lock.
std::unique_ptr<Connection> connect_sqlite(const std::string& path, std::chrono::milliseconds timeout);

}  // namespace shortlink
