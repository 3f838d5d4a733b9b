// One link on its way into the store, and what became of it. Owned by the thread that asks for it.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/link.hpp"
#include "core/policy.hpp"
#include "core/problem.hpp"
#include "service/transaction.hpp"

namespace shortlink {

// Which of the owner's live links is handed back in place of a new one.
enum class Reuse {
    never,
    same_settings,  // Only among generated codes: asking for an alias that is taken is a conflict.
    same_url,       // Whatever the code and the settings, as YOURLS does.
};

// What the user asked for. An empty code is generated.
struct Draft {
    Link link{};
    Reuse reuse = Reuse::same_settings;
    std::optional<Generator> generator{};
    std::optional<std::size_t> code_length{};
    // Both empty, or digests of the Idempotency-Key and of the request that came with it.
    std::string idempotency_key{};
    std::string request_digest{};
    std::int64_t expires_in = 0;  // Where the expiry was asked for in that way, which is then what reuse compares.
};

struct Created {
    Link link;
    bool reused;
};

struct Creation {
    Draft draft;
    bool is_alias = false;
    std::vector<std::string> candidates{};  // The first of these codes that is free is taken.
    std::string reuse_digest{};             // Empty for Reuse::never.

    bool may_go_idle = false;  // Whether shortlink_purge deletes idle links.

    // Stays empty when all generated candidates were taken.
    std::optional<Result<Created>> outcome{};
};

// The key under which a checked draft looks for a link to reuse. Empty if it reuses none.
std::string reuse_digest_of(const Draft& draft, bool is_alias);

// Settles all the creations in order, with a handful of statements however many there are.
void store_creations(Transaction& transaction, std::span<Creation* const> creations);

}  // namespace shortlink
