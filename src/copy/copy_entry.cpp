#include "copy/copy_entry.hpp"

#define XXH_INLINE_ALL
#include <endian.h>
#include <xxhash.h>

#include <cstring>

#include "core/text/bytes.hpp"

namespace shortlink {
namespace {

// An entry starts with three little-endian words: the checksum of all that follows it, the entry's size, and the
// key's size above a byte for the kind.
constexpr std::size_t checksum_at = 0;
constexpr std::size_t size_at = 4;
constexpr std::size_t kind_at = 8;
constexpr std::size_t key_at = 12;

std::uint32_t word_at(std::string_view bytes, std::size_t at) {
    std::uint32_t word = 0;
    std::memcpy(&word, bytes.data() + at, sizeof word);
    return le32toh(word);
}

void set_word(char* place, std::size_t value) {
    const std::uint32_t word = htole32(static_cast<std::uint32_t>(value));
    std::memcpy(place, &word, sizeof word);
}

std::uint32_t checksum_of(std::string_view entry) {
    return static_cast<std::uint32_t>(XXH3_64bits(entry.data() + size_at, entry.size() - size_at));
}

}  // namespace

std::size_t encoded_size(const CopyEntry& entry) { return key_at + entry.key.size() + entry.body.size(); }

void append_entry(std::string& bytes, const CopyEntry& entry) {
    const std::size_t start = bytes.size();
    bytes.append(key_at, '\0').append(entry.key).append(entry.body);
    set_word(&bytes[start + size_at], encoded_size(entry));
    set_word(&bytes[start + kind_at], entry.key.size() << 8U | static_cast<std::size_t>(entry.kind));
    set_word(&bytes[start + checksum_at], checksum_of(std::string_view(bytes).substr(start)));
}

std::size_t claimed_size(std::string_view bytes) { return bytes.size() < key_at ? 0 : word_at(bytes, size_at); }

std::optional<CopyEntry> decode_entry(std::string_view bytes) {
    if (bytes.size() < key_at || bytes.size() > largest_copy_entry || claimed_size(bytes) != bytes.size() ||
        word_at(bytes, checksum_at) != checksum_of(bytes)) {
        return std::nullopt;
    }
    const std::uint32_t kind = word_at(bytes, kind_at) & 0xffU;
    const std::size_t key_size = word_at(bytes, kind_at) >> 8U;
    if (kind > static_cast<std::uint32_t>(EntryKind::progress) || key_size > bytes.size() - key_at) {
        return std::nullopt;
    }
    const CopyEntry entry{static_cast<EntryKind>(kind), bytes.substr(key_at, key_size),
                          bytes.substr(key_at + key_size)};
    const bool is_sound = entry.kind == EntryKind::progress ? decode_progress(entry.body).has_value() : key_size > 0;
    return is_sound ? std::optional(entry) : std::nullopt;
}

std::string encode_progress(const CopyProgress& progress) {
    return ByteWriter()
        .number(progress.store_id)
        .number(progress.cursor)
        .number(static_cast<std::uint64_t>(progress.extent))
        .number(progress.scan_id)
        .text(progress.scan_after)
        .take();
}

std::optional<CopyProgress> decode_progress(std::string_view body) {
    ByteReader in(body);
    CopyProgress progress{in.number(), in.number()};
    const std::uint64_t extent = in.number();
    progress.scan_id = in.number();
    progress.scan_after = in.text();
    if (!in.ok() || !in.at_end() || extent > static_cast<std::uint64_t>(CopyExtent::full)) {
        return std::nullopt;
    }
    progress.extent = static_cast<CopyExtent>(extent);
    return progress;
}

}  // namespace shortlink
