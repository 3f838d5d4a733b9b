// Collects about a second of one worker's clicks, already in the form that a spool file holds. One thread at a time.
//
// The bytes are a run of entries, each a ClickEntry and its fields, in the encoding of core/text/bytes.hpp. What
// repeats from click to click is written once, and is then referred to by its number among the entries of its kind.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <string>
#include <string_view>

#include "clicks/spool/visitor_seal.hpp"
#include "core/base/time.hpp"
#include "core/visitor/click.hpp"

namespace shortlink {

// The numbers are stored in spool files.
enum class ClickEntry : std::uint8_t {
    time = 0,     // Unix seconds, for the entries that follow.
    agent = 1,    // A User-Agent.
    context = 2,  // Key id, preview, owner, campaign, channel, country, Accept-Language, referrer's host, destination.
    // Only in format 1: link key, agent's number, context's number, visitor's hash.
    plain_click = 3,
    plain_logged_click = 4,  // The same, and then microseconds, address, Referer, Accept-Language, Accept.
    use = 5,                 // The key id of a redirect that counts only towards a quota.
    // A dimension's number and its value, for the context just before. It carries what a context has no field for.
    context_value = 6,
    visit = 7,  // The link key of a visit that is no click, but shows that the link is in use.
    // In place of `time`, while the node has not learnt the store's: Unix seconds by the machine's own clock.
    machine_time = 8,
    seal = 9,           // The sealed key and the nonce with which the visitors' hashes are encrypted.
    context_tags = 10,  // The digests of the link's tags, for the context just before.
    // Link key, agent's number, context's number, visitor's encrypted hash, link's stamp, microseconds.
    click = 11,
    logged_click = 12,  // The same, and then address, Referer, Accept-Language, Accept.
    // The encrypted destination of the context just before, after its other entries.
    hidden_destination = 13,
};

// The most bytes that an entry keeps of each kind of text.
namespace spooled_size {
inline constexpr std::size_t agent = 512;
inline constexpr std::size_t label = 1024;
inline constexpr std::size_t url = 2048;
inline constexpr std::size_t header = 255;
inline constexpr std::size_t tags = 512;
}  // namespace spooled_size

// What a ClickBuffer writes into. It starts out as zeros, and is whole between any two instructions, so another process
// can make the spool file of it.
struct ClickMemory {
    struct alignas(8) Fill {
        std::uint32_t size;
        std::uint32_t clicks;
    };

    std::atomic<Fill> fill;
    Time started_at;
    std::array<std::uint64_t, 2> identity;
    // With this size, a file of an edge passes a proxy that takes bodies of up to 1 MiB.
    std::array<char, 896 * 1024 - 32> bytes;

    std::string_view entries() const { return {bytes.data(), std::min<std::size_t>(fill.load().size, bytes.size())}; }
    // The same whoever writes the file, so that its clicks count once.
    std::string file_name() const;
};

class ClickBuffer {
public:
    ClickBuffer(ClickMemory& memory, const VisitorSeal& seal);

    // None of these allocates, but for a secret in a referrer or a destination. Call them only while has_room().
    void add(const Click& click);
    void add_use(std::int64_t key_id, Time time);
    // A key that the buffer has already is left out.
    void add_visit(std::string_view key, std::uint64_t hash, Time time);

    bool has_room() const { return fill_.size + longest_click <= memory_.bytes.size(); }
    bool empty() const { return fill_.size == 0; }

    // Renews the seal, in case the store's key was not yet known at the first click.
    const ClickMemory& finish();
    void clear();

private:
    static constexpr std::size_t longest_click = 16384;

    // Remembers the numbers of the latest agents, contexts or visited links by their hashes. One that is forgotten is
    // written again.
    struct Recent {
        static constexpr std::size_t size = 8192;

        std::array<std::uint64_t, size> slots{};
        std::uint64_t count = 0;

        // A value that is not remembered gets `count` as its number, and `count` goes up.
        std::uint64_t number_of(std::uint64_t hash);
    };
    class EntryWriter;

    EntryWriter start_entry(Time time);
    void end_entry(const EntryWriter& writer, std::uint32_t clicks);
    void write_seal(EntryWriter& writer) const;
    struct KnownAgent {
        std::uint64_t number;
        std::uint64_t hash;  // For hash_visitor().
    };
    KnownAgent note_agent(EntryWriter& writer, std::string_view user_agent);
    std::uint64_t note_context(EntryWriter& writer, const Click& click);

    ClickMemory& memory_;
    const VisitorSeal& seal_;
    VisitorPad pad_;
    ClickMemory::Fill fill_{};
    std::uint64_t seed_;
    Time time_{};
    Recent agents_;
    std::array<std::uint64_t, Recent::size> agent_hashes_{};  // At the places of their slots.
    Recent contexts_;
    Recent visits_;
};

}  // namespace shortlink
