// Links for a copy: Origin::scan() on a database, and the records that go with a page of the change log.
// Any thread but the event loop; throws StoreError.
#pragma once

#include <vector>

#include "origin/origin.hpp"
#include "origin/sql/key_quotas.hpp"
#include "store/sql/connection.hpp"

namespace shortlink {

class LinkLister {
public:
    std::vector<ListedLink> scan(Connection& db, const ScanWanted& wanted);

    // Fills in `changes.log.links`, and cuts the page short where they would be too many.
    void add_records(Connection& db, Changes& changes);

private:
    ListedLink list(const std::string& key, const LinksByKey& links);

    KeyQuotas quotas_;
};

}  // namespace shortlink
