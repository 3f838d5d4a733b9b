// The embedded store's connections, which SqliteFile makes.
#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <string>

#include "store/sql/connection.hpp"

namespace shortlink {

// The file must exist. `check_files` is called after each commit, and after each read outside a transaction, and may
// throw.
std::unique_ptr<Connection> connect_sqlite(const std::string& path, std::chrono::milliseconds timeout,
                                           std::function<void()> check_files);

}  // namespace shortlink
