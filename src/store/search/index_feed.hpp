// Brings the search index up to date, from the change log and a first scan of the store. One thread, and not the event
// loop. Throws StoreError and IndexFault.
#pragma once

#include "store/search/index_file.hpp"
#include "store/tables/log/change_log.hpp"

namespace shortlink {

struct FeedStep {
    IndexProgress progress;     // As it is afterwards.
    bool is_bulk_load = false;  // The links came in large batches, or from the scan.
};

// False for an index that is only behind. `head` was read after `progress`.
bool is_of_another_store(const IndexProgress& progress, const LogHead& head);

// Takes a few thousand links further. It holds no lock while it reads the store, so another worker may be quicker, and
// then it writes nothing.
FeedStep feed_index(Connection& store, IndexFile& file);

}  // namespace shortlink
