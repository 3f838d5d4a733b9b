#include "clicks/click_buffer.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <cstring>

#include "clicks/header_values.hpp"
#include "core/crypto.hpp"

namespace shortlink {
namespace {

constexpr std::size_t longest_agent = 512;
constexpr std::size_t longest_label = 1024;
constexpr std::size_t longest_stored_url = 2048;
constexpr std::size_t longest_short_header = 255;

// The same on every node and in every release. The uploader hashes it again, with the store's key.
std::uint64_t hash_visitor(std::string_view address, std::string_view user_agent) {
    return XXH3_64bits_withSeed(address.data(), address.size(), XXH3_64bits(user_agent.data(), user_agent.size()));
}

// The address's first bytes. The rest read as zeros.
std::string_view kept_of_address(std::string_view address, AddressMode mode) {
    if (mode == AddressMode::masked) {
        return address.substr(0, address.size() == 4 ? 3 : 6);
    }
    return mode == AddressMode::full ? address : std::string_view();
}

}  // namespace

// A ByteWriter on memory that is known to have room.
class ClickBuffer::Pen {
public:
    explicit Pen(char* start) : at(start) {}

    Pen& entry(ClickEntry kind) { return number(static_cast<std::uint64_t>(kind)); }

    Pen& number(std::uint64_t value) {
        char* out = at;
        for (; value >= 0x80; value >>= 7U) {
            *out++ = static_cast<char>(value | 0x80U);
        }
        *out++ = static_cast<char>(value);
        at = out;
        return *this;
    }

    Pen& text(std::string_view value, std::size_t longest) {
        const std::size_t size = std::min(value.size(), longest);
        number(size);
        at += value.copy(at, size);
        return *this;
    }

    char* at;
};

ClickBuffer::ClickBuffer() : bytes_(std::make_unique_for_overwrite<char[]>(capacity)), seed_(random_number()) {}

std::uint64_t ClickBuffer::Recent::number_of(std::uint64_t hash) {
    constexpr std::uint64_t number_mask = (1U << 20U) - 1;
    std::uint64_t& slot = slots[hash % slots.size()];
    if ((slot & ~number_mask) != (hash & ~number_mask) || slot == 0) {
        slot = (hash & ~number_mask) | count++;
    }
    return slot & number_mask;
}

void ClickBuffer::note_time(Pen& pen, Time time) {
    if (time != time_) {
        time_ = time;
        pen.entry(ClickEntry::time).number(static_cast<std::uint64_t>(to_unix(time)));
    }
}

std::uint64_t ClickBuffer::note_agent(Pen& pen, std::string_view user_agent) {
    const std::uint64_t next = agents_.count;
    const std::uint64_t number = agents_.number_of(XXH3_64bits_withSeed(user_agent.data(), user_agent.size(), seed_));
    if (number == next) {
        pen.entry(ClickEntry::agent).text(user_agent, longest_agent);
    }
    return number;
}

// Written in place to be hashed, and taken back if it is known.
std::uint64_t ClickBuffer::note_context(Pen& pen, const Click& click) {
    char* const start = pen.at;
    pen.entry(ClickEntry::context).number(static_cast<std::uint64_t>(click.key_id)).number(click.preview ? 1 : 0);
    pen.text(click.owner, longest_label).text(click.campaign, longest_label).text(click.channel, longest_label);
    pen.text(click.country, 64).text(click.language, 64);
    pen.text(referrer_authority(click.referrer), 320).text(click.destination, longest_stored_url);
    const std::uint64_t next = contexts_.count;
    const std::uint64_t number =
        contexts_.number_of(XXH3_64bits_withSeed(start, static_cast<std::size_t>(pen.at - start), seed_));
    if (number != next) {
        pen.at = start;
    }
    return number;
}

void ClickBuffer::add(const Click& click) {
    Pen pen(bytes_.get() + size_);
    const Time second = whole_seconds(click.time);
    const std::string_view user_agent = click.user_agent.substr(0, longest_agent);
    note_time(pen, second);
    const std::uint64_t agent = note_agent(pen, user_agent);
    const std::uint64_t context = note_context(pen, click);
    XXH64_canonical_t visitor;
    XXH64_canonicalFromHash(&visitor, hash_visitor(click.address, user_agent));
    pen.entry(click.logged ? ClickEntry::logged_click : ClickEntry::click).text(click.key, longest_stored_url);
    pen.number(agent).number(context).text({reinterpret_cast<const char*>(&visitor), sizeof visitor}, sizeof visitor);
    if (click.logged) {
        pen.number(static_cast<std::uint64_t>((click.time - second).count()));
        pen.text(kept_of_address(click.address, click.address_mode), 16).text(click.referrer, longest_stored_url);
        pen.text(click.language, longest_short_header).text(click.accept, longest_short_header);
    }
    size_ = static_cast<std::size_t>(pen.at - bytes_.get());
    ++clicks_;
}

void ClickBuffer::add_use(std::int64_t key_id, Time time) {
    Pen pen(bytes_.get() + size_);
    note_time(pen, time);
    pen.entry(ClickEntry::use).number(static_cast<std::uint64_t>(key_id));
    size_ = static_cast<std::size_t>(pen.at - bytes_.get());
}

void ClickBuffer::clear() {
    size_ = 0;
    clicks_ = 0;
    time_ = {};
    agents_ = {};
    contexts_ = {};
}

}  // namespace shortlink
