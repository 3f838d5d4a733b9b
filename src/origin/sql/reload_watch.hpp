// Notices the second half of a restore. A dump is loaded table by table, so the log may show the restore while the
// links are still those of the lost time. A copy that was made from them would keep them for good.
// Any thread but the event loop; throws StoreError.
#pragma once

#include <mutex>
#include <string>

#include "origin/origin.hpp"
#include "store/sql/connection.hpp"

namespace shortlink {

class ReloadWatch {
public:
    // Takes each page that the node has read of the log. True if the table of links was made anew since the last reset.
    // Sends no statement unless there has been a reset in the last day.
    bool sees_new_links_table(Connection& db, const LogPage& page);

private:
    std::mutex mutex_;
    std::string table_made_at_;
    Instant next_look_;
    Instant last_look_;
};

}  // namespace shortlink
