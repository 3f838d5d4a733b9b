// The first tier: links in shared memory that the change log vouches for. Event loop only.
#pragma once

#include <array>

#include "cache/zone.hpp"
#include "service/resolve/lookup.hpp"

namespace shortlink {

class MemoryTier {
public:
    explicit MemoryTier(Zone& zone) : zone_(zone) {}

    // Takes no lock and allocates nothing. The record is valid until the next call.
    std::optional<Answer> find(HashedKey key, Instant now) {
        zone_.freshness().prefetch(key.hash);
        const std::optional<Stamped> cached = zone_.links().find(key, now, buffer_);
        const Trust trust = cached ? zone_.judge(key, cached->as_of, now) : Trust::outdated;
        if (!may_serve(trust)) {
            return std::nullopt;
        }
        return Answer{Presence::found, Source::memory, cached->record, trust == Trust::stale};
    }

    void fill(HashedKey key, Stamped value) {
        // Before the node has joined the log, it cannot tell which database a record is from.
        if (zone_.freshness().cursor() != 0) {
            zone_.counters().add(Counter::evictions, zone_.links().put(key, value));
        }
    }

private:
    Zone& zone_;
    std::array<char, LinkCache::bucket_size> buffer_{};
};

}  // namespace shortlink
