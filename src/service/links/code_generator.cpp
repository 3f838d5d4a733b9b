#include "service/links/code_generator.hpp"

#include <algorithm>

#include "core/base/crypto.hpp"
#include "core/code/code.hpp"
#include "core/fields/identity.hpp"
#include "core/text/text.hpp"
#include "store/tables/links/lease_table.hpp"

namespace shortlink {
namespace {

constexpr int most_code_rounds = 6;
constexpr std::size_t codes_after_collision = 32;

// A worker that stops takes the rest of its range with it, so a range is a small share of all codes.
constexpr std::uint64_t largest_range = 1000;
constexpr std::uint64_t fewest_ranges = 4096;
constexpr int most_leases_per_code = 100;
constexpr std::size_t most_held_ranges = 256;

constexpr std::uint64_t snowflake_lease_milliseconds = 600'000;

Problem nearly_full(std::size_t length) {
    return {Error::conflict,
            concat("nearly all codes of ", length, " characters are taken; ask for a greater code_length"),
            "code_length"};
}

// A key of shortlink_leases.
std::string sequence_name(std::string_view space, const CodeSpace& codes) {
    return concat("sequence/", space, "/", codes.base(), "/", codes.length());
}

// The first salts are fixed, so that a link gets the same code in any database. The later ones are not, or the
// many links that one URL may have would use them all up.
std::uint32_t hash_salt(int round, std::size_t index) {
    return static_cast<std::uint32_t>(round < 2 ? static_cast<std::size_t>(round) + index : random_number());
}

}  // namespace

Result<std::vector<std::string>> CodeGenerator::propose(const Draft& draft, const Policy& policy, int round) {
    const Link& link = draft.link;
    const CodeSpace codes(*draft.code_length, policy);
    if (round == most_code_rounds) {
        return nearly_full(codes.length());
    }
    const std::size_t count = round == 0 ? 1 : codes_after_collision;
    Result<Codes> proposed = Codes();
    if (draft.generator == Generator::sequence) {
        proposed = next_in_sequence(link.space, codes, round > 0);
    } else if (draft.generator == Generator::snowflake) {
        proposed = next_snowflakes(policy, count);
    } else {
        for (std::size_t i = 0; i < count; ++i) {
            proposed->push_back(draft.generator == Generator::hash
                                    ? codes.hashed(link.owner + identity_of(link), link.url, hash_salt(round, i))
                                    : codes.random());
        }
    }
    if (!proposed.ok()) {
        // The first round goes ahead without a code, since it may find a link to reuse.
        return round == 0 ? Codes() : proposed;
    }
    std::erase_if(*proposed, [&](const std::string& code) { return is_reserved(code, policy); });
    return proposed;
}

Result<CodeGenerator::Codes> CodeGenerator::next_in_sequence(const std::string& space, const CodeSpace& codes,
                                                             bool after_collision) {
    const std::string name = sequence_name(space, codes);
    const std::lock_guard lock(sequence_mutex_);
    if (leased_.size() >= most_held_ranges && !leased_.contains(name)) {
        leased_.clear();
    }
    Codes& range = leased_[name];
    if (after_collision && !range.empty()) {
        // Aliases have come into the range since it was leased. An import may have filled all of it.
        store_.run(Purpose::write, [&](Connection& db) {
            Codes next{range.back()};
            drop_taken_codes(db, space, next, codes.ignores_case());
            if (next.empty()) {
                drop_taken_codes(db, space, range, codes.ignores_case());
            }
        });
    }
    if (Refusal refusal = range.empty() ? assign(range, lease_free_codes(space, codes)) : Refusal()) {
        return *refusal;
    }
    Codes next{std::move(range.back())};
    range.pop_back();
    return next;
}

Result<CodeGenerator::Codes> CodeGenerator::lease_free_codes(const std::string& space, const CodeSpace& codes) {
    std::uint64_t count = std::clamp<std::uint64_t>(codes.size() / fewest_ranges, 1, largest_range);
    for (int leases = 0; leases < most_leases_per_code; ++leases, count = std::min(count * 2, largest_range)) {
        std::uint64_t first = 0;
        store_.transact(Purpose::write,
                        [&](Connection& db) { first = lease_range(db, sequence_name(space, codes), count); });
        if (first >= codes.size()) {
            return nearly_full(codes.length());
        }
        Codes range;
        for (std::uint64_t place = std::min(first + count, codes.size()); place > first; --place) {
            range.push_back(codes.nth(place - 1));
        }
        store_.run(Purpose::write, drop_taken_codes, space, std::ref(range), codes.ignores_case());
        if (!range.empty()) {
            return range;
        }
    }
    return Problem{Error::unavailable, "the sequence is passing a long run of codes that are taken; try again"};
}

Result<CodeGenerator::Codes> CodeGenerator::next_snowflakes(const Policy& policy, std::size_t count) {
    const CodeSpace codes = CodeSpace::for_snowflakes(policy);
    if (codes.length() > policy.code_max_length) {
        return field_problem("generator", concat("cannot be snowflake here: its codes have ", codes.length(),
                                                 " characters, and the limit is ", policy.code_max_length));
    }
    const std::lock_guard lock(snowflake_mutex_);
    const std::uint64_t now = snowflake_millisecond(current_precise_time());
    Codes proposed;
    while (proposed.size() < count) {
        if (const std::optional<std::uint64_t> number = snowflakes_.take(now)) {
            proposed.push_back(codes.spell(*number));
            continue;
        }
        // Node numbers go round. Where the last lease of one is still running, the new one starts at its end.
        SnowflakeLease lease;
        store_.transact(Purpose::write, [&](Connection& db) {
            const std::uint64_t number = lease_range(db, "snowflake", 1) % snowflake_nodes;
            lease = {number, lease_range(db, concat("snowflake/", number), snowflake_lease_milliseconds, now),
                     snowflake_lease_milliseconds};
        });
        snowflakes_ = lease;
    }
    return proposed;
}

}  // namespace shortlink
