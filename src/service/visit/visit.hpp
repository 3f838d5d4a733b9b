// One request for a short URL, with all that has been learnt about it so far. Event loop only.
#pragma once

#include <array>
#include <bitset>

#include "core/link/availability.hpp"
#include "core/link/record.hpp"
#include "service/fleet/block_follower.hpp"
#include "service/resolve/copy_tier.hpp"
#include "service/resolve/memory_tier.hpp"
#include "service/visit/visit_request.hpp"

namespace shortlink {

// $shortlink_result.
enum class Outcome {
    none,
    ok,
    stale,
    not_found,
    gone,
    invalid,
    unauthorized,
    blocked,
    limited,
    preview,
    unavailable,
    confirm
};
inline constexpr std::array<std::string_view, 12> outcome_names{"",        "ok",      "stale",        "not_found",
                                                                "gone",    "invalid", "unauthorized", "blocked",
                                                                "limited", "preview", "unavailable",  "confirm"};

enum class PasswordState { untried, posted, wrong, right };

// One bit for each of a request's CandidateKeys.
using Candidates = std::bitset<64>;

// How far the search for the link has come.
struct LinkSearch {
    std::optional<Answer> answer{};  // What the last wait brought.
    std::size_t place = 0;           // Among the candidates.
    bool asks_in_any_case = false;
    bool has_skipped = false;   // Some candidate, on the word of the filter.
    bool tries_joiner = false;  // The code with a joiner that joins nothing, before the one without.
    bool has_met_deleted = false;
    std::optional<Candidates> present{};  // The origin's word, which replaces the filter's.
};

// Its views point into memory that the request keeps.
struct Visit {
    explicit Visit(VisitRequest& visit_request) : request(visit_request) {}

    VisitRequest& request;
    // What shortlink_lookup last did for the same request. The limits and the quota that it met are not met again.
    const Visit* earlier = nullptr;

    std::string_view key;       // A link_key(): as the visitor wrote it, and the link's own once that is found.
    std::uint64_t hash = 0;     // Of the key as it was written.
    HashedKey all_spellings{};  // Where case is ignored, the key under which the code's only link is cached.
    bool has_link = false;
    Source source = Source::none;
    bool stale = false;
    Record record;
    ConfiguredLink configured{};               // Empty unless the source is the configuration.
    std::optional<Availability> availability;  // Of the link, once it is found.

    // What the waits have brought.
    Refusal failure;  // Ends the visit.
    bool waited_for_blocks = false;
    bool client_is_admitted = false;
    LinkSearch search;
    std::optional<std::string_view> user;  // Whose API key the visitor sent.
    PasswordState password = PasswordState::untried;
    bool link_was_reread = false;
    bool click_is_spent = false;

    QuotaHolder charged_owner{};  // If the redirect was taken from the quota of the link's owner.

    std::string_view destination;  // The link's URL, a rule's or its expired_url, as stored.
    std::string_view target;       // The Location that is sent.
    Outcome outcome = Outcome::none;

    bool repeats_redirect() const { return earlier != nullptr && !earlier->target.empty() && earlier->key == key; }
    bool is_configured() const { return has_link && source == Source::config; }
};

// What the node knows at this turn of the event loop.
struct VisitContext {
    Zone& zone;
    MemoryTier& memory;
    const BlockList& blocks;
    BlocksState blocks_state;
    RedirectQuotas& quotas;
    Instant instant;
    PreciseTime time;
    bool has_origin = true;    // Otherwise no tier is worth waiting for.
    CopyTier* copy = nullptr;  // Null where the node has neither a copy nor its filter.
};

}  // namespace shortlink
