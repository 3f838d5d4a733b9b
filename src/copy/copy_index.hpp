// A hash table of the copy's keys, in a file that all workers map. It finds a key's entry, and is the filter that rules
// a key out. Any thread may read it without a lock; only the holder of the copy's lock writes.
//
// It is made from the file of entries, and counts only while some worker has it open. So it is never flushed, and
// what a crash of the machine leaves of it is never read.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "copy/copy_entry.hpp"
#include "core/base/open_file.hpp"

namespace shortlink {

// Where an entry lies in its file. All zeros for a key that the index has never seen.
struct EntryPlace {
    std::uint64_t offset : 39 = 0;
    std::uint64_t size : 22 = 0;
    std::uint64_t kind_number : 3 = 0;

    EntryKind kind() const { return static_cast<EntryKind>(kind_number); }
    bool operator==(const EntryPlace&) const = default;
};

inline constexpr std::uint64_t largest_copy = std::uint64_t{1} << 39U;

class CopyIndex {
public:
    struct Head {
        // What each lookup reads.
        std::atomic<bool> is_replaced;
        std::atomic<bool> is_damaged;  // A reader has found an entry that is not what was written.
        bool has_spellings;
        std::atomic<CopyExtent> extent;
        std::atomic<std::uint64_t> store_id;
        std::atomic<Position> cursor;
        // A bit for each length that keys have, with prefixes apart. Most of a site's paths end here.
        std::array<std::atomic<std::uint64_t>, 4> shapes;
        // Users choose aliases, and could otherwise crowd one part of the table.
        std::array<char, 192> secret;

        alignas(64) std::uint64_t entries_inode;
        std::atomic<std::uint64_t> end;  // How much of the file of entries is indexed.
        std::atomic<bool> is_wasteful;   // So much of the file is replaced entries that it is time to compact it.
        std::atomic<EntryPlace> progress;
        std::atomic<std::uint64_t> slots_used;
        std::atomic<std::uint64_t> links;       // Entries of the kind `link`.
        std::atomic<std::uint64_t> live_bytes;  // Of the entries that no later one has replaced.
    };

    // The most that one slot costs, just after the table has grown.
    static constexpr std::uint64_t bytes_per_slot = 46;

    // Makes an empty index of about `size` bytes, in place of any file at `path`. Throws std::system_error.
    static std::unique_ptr<CopyIndex> create(const std::string& path, std::uint64_t size, bool with_spellings);
    // Null unless a worker has the file open.
    static std::unique_ptr<CopyIndex> attach(const std::string& path);

    CopyIndex(OpenFile file, std::size_t size);
    CopyIndex(const CopyIndex&) = delete;
    CopyIndex& operator=(const CopyIndex&) = delete;
    ~CopyIndex();

    Head& head() const { return *head_; }
    const OpenFile& file() const { return file_; }
    std::uint64_t size() const { return sizeof(Head) + slots_.size_bytes(); }

    EntryPlace find(std::string_view key) const { return has_shape(key) ? place_at(hash(key)) : EntryPlace(); }

    // The entry of the only link that has some spelling of the key's code. Where there have been several, or the
    // index has no spellings, the kind is `listed`. Allocates nothing for a key in small ASCII letters.
    EntryPlace find_spelling(std::string_view key) const;

    // Returns the place that the key had before. The index must not be crowded.
    EntryPlace put(std::string_view key, EntryPlace place);

    bool is_crowded() const { return head_->slots_used * 10 >= slots_.size() * 7; }
    // The same at twice the size, in a new file.
    std::unique_ptr<CopyIndex> grown(const std::string& path) const;

private:
    // Two keys with one hash would share a slot. A reader sees that from the entry, and asks the origin.
    struct Slot {
        std::atomic<std::uint64_t> hash;   // Zero while it is free. Odd for a key, and even for a folded key.
        std::atomic<std::uint64_t> value;  // An EntryPlace, or for a folded key the hash of its only spelling.
    };

    static std::size_t shape_of(std::string_view key) { return key.size() % 128 + (key.ends_with('*') ? 128 : 0); }
    bool has_shape(std::string_view key) const {
        return (head_->shapes[shape_of(key) / 64].load(std::memory_order_relaxed) >> (shape_of(key) % 64) & 1U) != 0;
    }
    void add_shape(std::string_view key);

    std::uint64_t hash(std::string_view key) const;
    std::uint64_t spelling_hash(std::string_view folded) const;
    // The slot with that hash, or else the free one where it belongs.
    Slot& slot_for(std::uint64_t hash) const;
    std::uint64_t value_at(std::uint64_t hash) const;
    EntryPlace place_at(std::uint64_t hash) const;
    // Returns the value before.
    std::uint64_t set(std::uint64_t hash, std::uint64_t value);
    void note_spelling(std::string_view key, std::uint64_t key_hash, bool exists);

    OpenFile file_;
    Head* head_ = nullptr;
    std::span<Slot> slots_;
};

}  // namespace shortlink
