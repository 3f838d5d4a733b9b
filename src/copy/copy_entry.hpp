// The format of the file that holds a node's copy of the links. Any thread.
//
// After its signature, the file is a run of entries, each with a checksum. A later entry for a key replaces an earlier
// one, and a `progress` entry follows the changes that it vouches for. So every start of the file is a copy that is
// right as of its last progress, and a crash or damage costs only what came later.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "core/link/link.hpp"

namespace shortlink {

// Part of the folder's name too. Raise both with any change to the entries or to the index.
inline constexpr unsigned copy_format = 1;
inline constexpr std::string_view copy_signature = "shortlink copy 1\n";

inline constexpr std::size_t largest_copy_entry = (std::size_t{1} << 22U) - 1;

// The numbers are stored.
enum class EntryKind {
    gone = 0,      // There is no link with this key.
    listed = 1,    // There is one, but the copy lacks its record.
    link = 2,      // The body is a sealed record.
    deleted = 3,   // The same, for a link that is deleted.
    progress = 4,  // The body is a CopyProgress, and the key is empty.
};

constexpr bool has_record(EntryKind kind) { return kind == EntryKind::link || kind == EntryKind::deleted; }

struct CopyEntry {
    EntryKind kind;
    std::string_view key;
    std::string_view body{};
};

// The numbers are stored.
enum class CopyExtent {
    building = 0,  // The scan has yet to reach its end.
    complete = 1,
    full = 2,  // Some links did not fit.
};

struct CopyProgress {
    std::uint64_t store_id = 0;  // Zero for a copy that has not been begun.
    Position cursor = 0;         // Every entry is at least as new as this place in the change log.
    CopyExtent extent = CopyExtent::building;
    std::uint64_t scan_id = 0;  // Tells one scan from the next.
    std::string scan_after{};

    bool operator==(const CopyProgress&) const = default;
};

std::size_t encoded_size(const CopyEntry& entry);
void append_entry(std::string& bytes, const CopyEntry& entry);

// The size of the entry that the bytes start with, as it claims. Zero if they are too few to tell.
std::size_t claimed_size(std::string_view bytes);
// Empty unless the bytes are exactly one sound entry.
std::optional<CopyEntry> decode_entry(std::string_view bytes);

std::string encode_progress(const CopyProgress& progress);
std::optional<CopyProgress> decode_progress(std::string_view body);

}  // namespace shortlink
