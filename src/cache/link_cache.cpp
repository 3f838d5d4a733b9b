#include "cache/link_cache.hpp"

#include <pthread.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <cstring>
#include <stdexcept>
#include <utility>

namespace shortlink {
namespace {

constexpr std::size_t slot_count = 192;
constexpr std::size_t most_entries = 168;  // Leaves empty slots, which end a probe.
constexpr std::size_t heap_size = LinkCache::bucket_size - 8 - slot_count * 8;
constexpr int read_attempts = 3;

struct Slot {
    std::uint16_t tag;  // Zero in an empty slot.
    std::uint16_t offset;
    // In seconds; zero until the first hit. Readers write this without the lock, which is why it is kept
    // away from the records: a write that lands late can only misplace an entry in the order of eviction.
    std::uint32_t last_use;
};

struct [[gnu::packed]] EntryHeader {
    Position as_of;
    std::uint16_t key_size;
    std::uint16_t record_size;

    std::size_t size() const { return sizeof(EntryHeader) + key_size + record_size; }
};

std::uint16_t tag_of(std::uint64_t hash) { return static_cast<std::uint16_t>(hash) | 1U; }
std::size_t home_slot(std::uint16_t tag) { return (tag * slot_count) >> 16U; }
std::size_t next_slot(std::size_t index) { return index + 1 == slot_count ? 0 : index + 1; }

}  // namespace

// A small open-addressed directory, and entries packed in the order of their arrival.
struct LinkCache::Bucket {
    std::atomic<std::uint32_t> sequence;  // Odd while a writer is at work.
    std::uint16_t entries;
    std::uint16_t used;
    std::array<Slot, slot_count> slots;
    std::array<char, heap_size> heap;

    struct Match {
        Slot* slot = nullptr;
        EntryHeader header{};
        const char* record = nullptr;
    };

    EntryHeader header_at(std::size_t offset) const {
        EntryHeader header{};
        std::memcpy(&header, heap.data() + offset, sizeof header);
        return header;
    }

    // Stays inside the bucket whatever a writer does meanwhile.
    Match search(HashedKey key) {
        const std::uint16_t tag = tag_of(key.hash);
        std::size_t index = home_slot(tag);
        for (std::size_t probes = 0; probes < slot_count && slots[index].tag != 0; ++probes, index = next_slot(index)) {
            const std::size_t offset = std::atomic_ref(slots[index].offset).load(std::memory_order_relaxed);
            if (slots[index].tag != tag || offset + sizeof(EntryHeader) > heap_size) {
                continue;
            }
            // The rest of a typical entry, which would otherwise be fetched only after its first line has come.
            __builtin_prefetch(heap.data() + std::min(offset + 64, heap_size));
            __builtin_prefetch(heap.data() + std::min(offset + 128, heap_size));
            const EntryHeader header = header_at(offset);
            std::atomic_signal_fence(std::memory_order_seq_cst);  // The sizes checked are the sizes used.
            const char* stored_key = heap.data() + offset + sizeof header;
            if (offset + header.size() <= heap_size && std::string_view(stored_key, header.key_size) == key.text) {
                return {&slots[index], header, stored_key + header.key_size};
            }
        }
        return {};
    }

    void place(Slot slot) {
        std::size_t index = home_slot(slot.tag);
        while (slots[index].tag != 0) {
            index = next_slot(index);
        }
        slots[index] = slot;
    }

    void remove(Slot& gone) {
        const std::size_t offset = gone.offset;
        const auto size = static_cast<std::uint16_t>(header_at(offset).size());
        std::memmove(heap.data() + offset, heap.data() + offset + size, used - offset - size);
        used -= size;
        --entries;
        gone = {};
        for (Slot& slot : slots) {
            slot.offset -= slot.offset > offset ? size : 0;
        }
        // Slots behind the hole may have probed past it.
        for (auto i = next_slot(static_cast<std::size_t>(&gone - slots.data())); slots[i].tag != 0; i = next_slot(i)) {
            place(std::exchange(slots[i], {}));
        }
    }

    // The oldest entry that was never hit, so that links asked for once push out no hot one. Such entries
    // keep an eighth of the bucket, or a new link would never stay long enough for its first hit.
    Slot& victim() {
        Slot* unhit = nullptr;
        Slot* least_recent = nullptr;
        std::size_t unhit_count = 0;
        for (Slot& slot : slots) {
            if (slot.tag == 0) {
                continue;
            }
            unhit_count += slot.last_use == 0 ? 1 : 0;
            Slot*& best = slot.last_use == 0 ? unhit : least_recent;
            if (best == nullptr || std::pair(slot.last_use, slot.offset) < std::pair(best->last_use, best->offset)) {
                best = &slot;
            }
        }
        // NOLINTNEXTLINE(clang-analyzer-core.*): only a bucket with entries needs a victim.
        return least_recent == nullptr || unhit_count * 8 > entries ? *unhit : *least_recent;
    }

    std::size_t write(HashedKey key, Stamped value) {
        std::uint32_t last_use = 0;
        if (const Match old = search(key); old.slot != nullptr) {
            last_use = old.slot->last_use;
            remove(*old.slot);
        }
        const EntryHeader header{value.as_of, static_cast<std::uint16_t>(key.text.size()),
                                 static_cast<std::uint16_t>(value.record.size())};
        std::size_t evicted = 0;
        for (; entries == most_entries || used + header.size() > heap_size; ++evicted) {
            remove(victim());
        }
        char* out = heap.data() + used;
        std::memcpy(out, &header, sizeof header);
        key.text.copy(out + sizeof header, key.text.size());
        value.record.copy(out + sizeof header + key.text.size(), value.record.size());
        place({tag_of(key.hash), used, last_use});
        used += static_cast<std::uint16_t>(header.size());
        ++entries;
        return evicted;
    }

    // With the lock held.
    std::size_t put(HashedKey key, Stamped value) {
        const std::uint32_t before = sequence.load(std::memory_order_relaxed);
        if (before % 2 == 1) {
            slots.fill({});
            entries = used = 0;
        } else if (const Match old = search(key); old.slot != nullptr && old.header.as_of >= value.as_of) {
            return 0;
        }
        sequence.store(before | 1U, std::memory_order_relaxed);
        std::atomic_thread_fence(std::memory_order_release);
        const std::size_t evicted = write(key, value);
        sequence.store((before | 1U) + 1, std::memory_order_release);
        return evicted;
    }
};

struct LinkCache::Locks {
    struct alignas(64) Stripe {
        pthread_mutex_t mutex;
    };
    std::array<Stripe, 256> stripes;
};

LinkCache::LinkCache(std::span<std::byte> memory)
    : locks_(reinterpret_cast<Locks*>(memory.data())),
      buckets_(reinterpret_cast<Bucket*>(memory.data() + sizeof(Locks))),
      bucket_count_((memory.size() - sizeof(Locks)) / bucket_size) {
    static_assert(sizeof(Bucket) == bucket_size);
    if (memory.size() < sizeof(Locks) + bucket_size) {
        throw std::length_error("the zone has no room for links");
    }
}

void LinkCache::format() {
    pthread_mutexattr_t attributes;
    pthread_mutexattr_init(&attributes);
    pthread_mutexattr_setpshared(&attributes, PTHREAD_PROCESS_SHARED);
    pthread_mutexattr_setrobust(&attributes, PTHREAD_MUTEX_ROBUST);
    for (Locks::Stripe& stripe : locks_->stripes) {
        pthread_mutex_init(&stripe.mutex, &attributes);
    }
    pthread_mutexattr_destroy(&attributes);
}

[[gnu::hot, gnu::flatten]] std::optional<Stamped> LinkCache::find(HashedKey key, Instant now, std::span<char> buffer) {
    Bucket& bucket = buckets_[bucket_index(key.hash)];
    __builtin_prefetch(&bucket.slots[home_slot(tag_of(key.hash))]);
    for (int attempt = 0; attempt < read_attempts; ++attempt) {
        const std::uint32_t before = bucket.sequence.load(std::memory_order_acquire);
        const Bucket::Match match = bucket.search(key);
        const bool found = match.slot != nullptr && match.header.record_size <= buffer.size();
        if (found) {
            std::memcpy(buffer.data(), match.record, match.header.record_size);
        }
        std::atomic_thread_fence(std::memory_order_acquire);
        if (before % 2 == 1 || bucket.sequence.load(std::memory_order_relaxed) != before) {
            continue;
        }
        if (!found) {
            break;
        }
        // Written once a second at most, so workers that serve one hot link share its cache line.
        const auto second = static_cast<std::uint32_t>(now.time_since_epoch() / std::chrono::seconds(1)) + 1;
        const std::atomic_ref last_use(match.slot->last_use);
        if (last_use.load(std::memory_order_relaxed) < second) {
            last_use.store(second, std::memory_order_relaxed);
        }
        return Stamped{{buffer.data(), match.header.record_size}, match.header.as_of};
    }
    return std::nullopt;
}

std::size_t LinkCache::put(HashedKey key, Stamped value) {
    if (sizeof(EntryHeader) + key.text.size() + value.record.size() > heap_size) {
        return 0;
    }
    const std::size_t index = bucket_index(key.hash);
    pthread_mutex_t& mutex = locks_->stripes[index % locks_->stripes.size()].mutex;
    const int status = pthread_mutex_trylock(&mutex);
    if (status == EOWNERDEAD) {
        pthread_mutex_consistent(&mutex);
    } else if (status != 0) {
        return 0;
    }
    const std::size_t evicted = buckets_[index].put(key, value);
    pthread_mutex_unlock(&mutex);
    return evicted;
}

LinkCache::Usage LinkCache::usage() const {
    Usage usage{0, 0, bucket_count_ * heap_size};
    for (const Bucket& bucket : std::span(buckets_, bucket_count_)) {
        usage.links += bucket.entries;
        usage.bytes += bucket.used;
    }
    return usage;
}

}  // namespace shortlink
