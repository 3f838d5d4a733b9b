// The LRU of encoded links in shared memory. Any thread of any worker.
//
// The memory is cut into buckets that hold no pointers and need no allocator. A reader takes no lock: it
// copies the record and checks that the bucket's sequence number stood still. A writer that is killed leaves
// the number odd, and the next writer empties that one bucket.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "core/base/time.hpp"
#include "core/link/link.hpp"

namespace shortlink {

// A link's key together with Zone::hash() of it.
struct HashedKey {
    std::string_view text;
    std::uint64_t hash;
};

// An encoded record, and a log position that was committed before the link was read.
struct Stamped {
    std::string_view record;
    Position as_of;
};

class LinkCache {
public:
    // A line more than a power of two, or the heads of all buckets would compete for a few sets of the CPU's caches.
    static constexpr std::size_t bucket_size = 16384 + 64;

    struct Usage {
        std::size_t links = 0;
        std::size_t bytes = 0;
        std::size_t capacity = 0;
    };

    // `memory` is aligned to 64 bytes, and starts out as zeros on which one process calls format().
    explicit LinkCache(std::span<std::byte> memory);
    void format();

    // Copies the record into `buffer`, which should have bucket_size bytes.
    std::optional<Stamped> find(HashedKey key, Instant now, std::span<char> buffer);

    // Returns how many links made way. Does nothing if the record is too big, a newer one is there, or
    // another writer is busy nearby.
    std::size_t put(HashedKey key, Stamped value);

    // Visits every bucket's header.
    Usage usage() const;

private:
    struct Bucket;
    struct Locks;

    std::size_t bucket_index(std::uint64_t hash) const { return ((hash >> 32U) * bucket_count_) >> 32U; }

    Locks* locks_;
    Bucket* buckets_;
    std::size_t bucket_count_;
};

}  // namespace shortlink
