// Reads a batch of links for redirects: from the replica what the log can vouch for, and the rest from the
// primary. Pool threads.
#pragma once

#include <string>
#include <vector>

#include "core/log.hpp"
#include "service/lookup.hpp"
#include "service/node.hpp"

namespace shortlink {

struct LinkBatch {
    std::vector<std::string> keys;
    Instant asked_at;  // When the last of the waiting requests came.
};

struct StoreRead {
    Answer::Kind kind = Answer::Kind::unavailable;
    std::string record{};
    Position as_of = 0;
    bool stale = false;
};

// Both calls return one read for each key, and never throw for the store's failures.
class LinkReader {
public:
    explicit LinkReader(Node& node) : node_(node), freshness_(node.zone.freshness()) {}

    std::vector<StoreRead> read(const LinkBatch& batch);
    // For keys that the Bloom filter lacked: brings the filter up to date, and reads only those that it holds then.
    std::vector<StoreRead> read_unlikely(const LinkBatch& batch);

private:
    // These fill in the reads that are still `unavailable`.
    void read_rest(const std::vector<std::string>& keys, std::vector<StoreRead>& reads);
    void read_replica(const std::vector<std::string>& keys, std::vector<StoreRead>& reads);
    void read_primary(const std::vector<std::string>& keys, std::vector<StoreRead>& reads);

    StoreRead found(const Link& link, Position as_of);

    Node& node_;
    Freshness& freshness_;
    ThrottledLog complain_;
    ThrottledLog complain_of_replica_;
};

}  // namespace shortlink
