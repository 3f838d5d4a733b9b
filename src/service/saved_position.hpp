// The newest log position that this node has seen, in a file under shortlink_state_path. With it, a node that
// was not running while the database was restored still notices. One thread at a time, and not the event loop.
#pragma once

#include <cstdint>
#include <string>

#include "core/link.hpp"

namespace shortlink {

class SavedPosition {
public:
    explicit SavedPosition(std::string folder) : folder_(std::move(folder)) {}

    // Zero if there is none.
    Position load(std::uint64_t store_id) const;
    // Logs the first failure, and never throws for one.
    void save(std::uint64_t store_id, Position position);

private:
    std::string path(std::uint64_t store_id) const;

    std::string folder_;
    Position saved_ = 0;
    bool complained_ = false;
};

}  // namespace shortlink
