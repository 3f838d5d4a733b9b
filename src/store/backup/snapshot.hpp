// Reads all saved tables as they were at one moment, and keeps no writer waiting. One thread at a time, and not the
// event loop. Throws StoreError.
#pragma once

#include <functional>
#include <memory>

#include "core/base/problem.hpp"
#include "core/link/link.hpp"
#include "store/backup/saved_tables.hpp"
#include "store/sql/connection.hpp"

namespace shortlink {

// Refuses a database with migrations that this release does not know, since it does not know their tables either.
Refusal check_tables_are_known(Connection& db);

class Snapshot {
public:
    // The snapshot ends with the connection.
    explicit Snapshot(std::unique_ptr<Connection> db);

    // Refuses a store that has rows outside the saved tables.
    Refusal check_is_whole();

    Position position() const { return position_; }
    void read(const SavedTable& table, const std::function<void(const RawRow&)>& visit);

private:
    std::unique_ptr<Connection> db_;
    Position position_ = 0;
};

}  // namespace shortlink
