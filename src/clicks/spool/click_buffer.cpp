#include "clicks/spool/click_buffer.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <span>
#include <utility>

#include "core/base/crypto.hpp"
#include "core/base/store_clock.hpp"
#include "core/text/escapes.hpp"
#include "core/text/text.hpp"
#include "core/visitor/dimension.hpp"
#include "core/visitor/header_values.hpp"

namespace shortlink {
namespace {

// The fields of a context are fixed, so that older spool files stay readable. These dimensions have no field there.
constexpr auto dimensions_without_a_field =
    std::span(dimensions).subspan(static_cast<std::size_t>(Dimension::link) + 1);

// The same on every node and in every release. The uploader hashes it again, with the store's key.
std::uint64_t hash_visitor(std::string_view address, std::uint64_t agent_hash) {
    return XXH3_64bits_withSeed(address.data(), address.size(), agent_hash);
}

// Masking keeps only an address's first bytes. The uploader fills the rest with zeros.
std::string_view kept_of_address(std::string_view address, AddressMode mode) {
    if (mode == AddressMode::masked) {
        return address.substr(0, address.size() == 4 ? 3 : 6);
    }
    return mode == AddressMode::full ? address : std::string_view();
}

}  // namespace

// Writes what a ByteWriter would, but into memory that is known to have room, so it neither checks nor allocates.
class ClickBuffer::EntryWriter {
public:
    explicit EntryWriter(char* start) : at(start) {}

    EntryWriter& entry(ClickEntry kind) { return number(static_cast<std::uint64_t>(kind)); }

    EntryWriter& number(std::uint64_t value) {
        char* out = at;
        for (; value >= 0x80; value >>= 7U) {
            *out++ = static_cast<char>(value | 0x80U);
        }
        *out++ = static_cast<char>(value);
        at = out;
        return *this;
    }

    [[gnu::always_inline]] EntryWriter& text(std::string_view value, std::size_t longest) {
        const std::size_t size = std::min(value.size(), longest);
        number(size);
        at += value.copy(at, size);
        return *this;
    }

    char* at;
};

std::string ClickMemory::file_name() const {
    const std::string_view random(reinterpret_cast<const char*>(identity.data()), 12);
    return concat(to_unix(started_at), "000-", to_hex(random), "-", fill.load().clicks, ".clicks");
}

ClickBuffer::ClickBuffer(ClickMemory& memory, const VisitorSeal& seal)
    : memory_(memory), seal_(seal), pad_(seal.new_pad()), seed_(random_number()) {
    clear();
}

std::uint64_t ClickBuffer::Recent::number_of(std::uint64_t hash) {
    constexpr std::uint64_t number_mask = (1U << 20U) - 1;
    std::uint64_t& slot = slots[hash % size];
    if ((slot & ~number_mask) != (hash & ~number_mask) || slot == 0) {
        slot = (hash & ~number_mask) | count++;
    }
    return slot & number_mask;
}

void ClickBuffer::write_seal(EntryWriter& writer) const {
    const SealedPadKey key = seal_.sealed_key();
    writer.entry(ClickEntry::seal).text({key.data(), key.size()}, key.size()).number(pad_.nonce());
}

ClickBuffer::EntryWriter ClickBuffer::start_entry(Time time) {
    EntryWriter writer(memory_.bytes.data() + fill_.size);
    if (empty()) {
        memory_.started_at = time;
        write_seal(writer);
    }
    if (std::exchange(time_, time) != time) {
        const bool is_known = knows_store_time();
        const Time written = is_known ? time : time + std::chrono::round<std::chrono::seconds>(clock_skew());
        writer.entry(is_known ? ClickEntry::time : ClickEntry::machine_time)
            .number(static_cast<std::uint64_t>(to_unix(written)));
    }
    return writer;
}

void ClickBuffer::end_entry(const EntryWriter& writer, std::uint32_t clicks) {
    fill_ = {static_cast<std::uint32_t>(writer.at - memory_.bytes.data()), fill_.clicks + clicks};
    memory_.fill.store(fill_, std::memory_order_release);
}

ClickBuffer::KnownAgent ClickBuffer::note_agent(EntryWriter& writer, std::string_view user_agent) {
    const std::uint64_t next = agents_.count;
    const std::uint64_t seeded = XXH3_64bits_withSeed(user_agent.data(), user_agent.size(), seed_);
    const std::uint64_t number = agents_.number_of(seeded);
    std::uint64_t& hash = agent_hashes_[seeded % Recent::size];
    if (number == next) {
        writer.entry(ClickEntry::agent).text(user_agent, spooled_size::agent);
        hash = XXH3_64bits(user_agent.data(), user_agent.size());
    }
    return {number, hash};
}

// The context is written first, so that its bytes can be hashed. If the buffer has it already, it is taken back.
[[gnu::hot]] std::uint64_t ClickBuffer::note_context(EntryWriter& writer, const Click& click) {
    char* const start = writer.at;
    writer.entry(ClickEntry::context).number(static_cast<std::uint64_t>(click.key_id)).number(click.preview ? 1 : 0);
    writer.text(click.owner, spooled_size::label)
        .text(click.campaign, spooled_size::label)
        .text(click.channel, spooled_size::label);
    writer.text(click.country, 64).text(click.language, 64);
    writer.text(referrer_host(click.referrer), 320)
        .text(click.hides_destination ? std::string_view() : click.destination, spooled_size::url);
    if (!click.tags.empty()) {
        writer.entry(ClickEntry::context_tags).text(click.tags, spooled_size::tags);
    }
    // All the other fields of a click come to less than 12,000 bytes.
    static_assert(12'000 + dimensions_without_a_field.size() * (spooled_size::header + 5) <= longest_click);
    for (const DimensionInfo& dimension : dimensions_without_a_field) {
        if (dimension.from_click != nullptr && !(click.*dimension.from_click).empty()) {
            writer.entry(ClickEntry::context_value).number(static_cast<std::uint64_t>(dimension.number));
            writer.text(click.*dimension.from_click, spooled_size::header);
        }
    }
    // The buffer is a file, so a hidden destination must not stand in it even for a moment.
    const std::string_view hidden = click.hides_destination ? click.destination.substr(0, spooled_size::url) : "";
    const std::uint64_t seed = hidden.empty() ? seed_ : XXH3_64bits_withSeed(hidden.data(), hidden.size(), seed_);
    const std::uint64_t next = contexts_.count;
    const std::uint64_t number =
        contexts_.number_of(XXH3_64bits_withSeed(start, static_cast<std::size_t>(writer.at - start), seed));
    if (number != next) {
        writer.at = start;
    } else if (!hidden.empty()) {
        writer.entry(ClickEntry::hidden_destination).text(pad_.apply(hidden), hidden.size());
    }
    return number;
}

[[gnu::hot]] void ClickBuffer::add(const Click& click) {
    const Time second = whole_seconds(click.time);
    EntryWriter writer = start_entry(second);
    const std::string_view user_agent = click.user_agent.substr(0, spooled_size::agent);
    const KnownAgent agent = note_agent(writer, user_agent);
    const std::uint64_t context = note_context(writer, click);
    XXH64_canonical_t visitor;
    XXH64_canonicalFromHash(&visitor, pad_.apply(hash_visitor(click.address, agent.hash)));
    writer.entry(click.logged ? ClickEntry::logged_click : ClickEntry::click).text(click.key, spooled_size::url);
    writer.number(agent.number)
        .number(context)
        .text({reinterpret_cast<const char*>(&visitor), sizeof visitor}, sizeof visitor);
    writer.number(click.stamp).number(static_cast<std::uint64_t>((click.time - second).count()));
    if (click.logged) {
        const std::optional<std::string> masked = mask_referrer_secrets(click.referrer);
        writer.text(kept_of_address(click.address, click.address_mode), 16)
            .text(masked ? *masked : click.referrer, spooled_size::url);
        writer.text(click.language, spooled_size::header).text(click.accept, spooled_size::header);
    }
    end_entry(writer, 1);
}

void ClickBuffer::add_use(std::int64_t key_id, Time time) {
    end_entry(start_entry(time).entry(ClickEntry::use).number(static_cast<std::uint64_t>(key_id)), 0);
}

[[gnu::hot]] void ClickBuffer::add_visit(std::string_view key, std::uint64_t hash, Time time) {
    if (const std::uint64_t next = visits_.count; visits_.number_of(hash) == next) {
        end_entry(start_entry(time).entry(ClickEntry::visit).text(key, spooled_size::url), 0);
    }
}

const ClickMemory& ClickBuffer::finish() {
    EntryWriter writer(memory_.bytes.data());
    write_seal(writer);
    return memory_;
}

void ClickBuffer::clear() {
    memory_.fill = ClickMemory::Fill{};
    // This also spares the event loop the faults on pages that the kernel has written out.
    std::fill_n(memory_.bytes.begin(), std::exchange(fill_, {}).size, '\0');
    memory_.identity = {random_number(), random_number()};
    pad_ = seal_.new_pad();
    time_ = {};
    agents_ = {};
    contexts_ = {};
    visits_ = {};
}

}  // namespace shortlink
