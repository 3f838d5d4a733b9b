// Origin::lookup() on a database: from the replica what the log can vouch for, and the rest from the primary.
// Any thread but the event loop.
#pragma once

#include "cache/zone.hpp"
#include "core/base/log.hpp"
#include "origin/origin.hpp"
#include "origin/sql/key_quotas.hpp"
#include "store/store.hpp"

namespace shortlink {

class LinkReader {
public:
    LinkReader(Store& store, Zone& zone) : store_(store), zone_(zone), freshness_(zone.freshness()) {}

    // Logs the store's failures, and leaves the keys that they hit `unknown`.
    std::vector<LinkRead> read(std::span<const std::string> keys);

private:
    // These fill in the reads that are still `unknown`.
    void read_replica(std::span<const std::string> keys, std::vector<LinkRead>& reads);
    void read_primary(std::span<const std::string> keys, std::vector<LinkRead>& reads);

    LinkRead found(const Link& link, Position as_of, bool is_only_spelling);

    Store& store_;
    Zone& zone_;
    Freshness& freshness_;
    KeyQuotas quotas_;
    ThrottledLog complain_;
};

}  // namespace shortlink
