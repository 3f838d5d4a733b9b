// A link that a user has asked for, before it is stored. Plain data, so any thread.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "core/link/link.hpp"
#include "core/settings/policy.hpp"

namespace shortlink {

// Which of the owner's live links is handed back in place of a new one.
enum class Reuse {
    never,
    same_settings,  // Only among generated codes: asking for an alias that is taken is a conflict.
    same_url,       // Whatever its code and its labels, as YOURLS does, if it redirects as the draft would.
};

// A request that came with an Idempotency-Key. Each link that it is given leaves a receipt.
struct KeyedRequest {
    struct Part {
        // Of one link's fields, without the password. Receipts from 1.0.0 hold this in place of the request's digest.
        std::string fields_digest{};
        std::string password{};
    };

    std::string key;     // Of the receipt for the request as a whole.
    std::string digest;  // Of its route and its whole body.
    // By the key of each receipt that bears on it. A part is empty where the request has no link for that receipt.
    std::map<std::string, Part> parts{};
};

// What the user asked for. An empty code is generated.
struct Draft {
    Link link{};
    Reuse reuse = Reuse::same_settings;
    std::optional<Generator> generator{};
    std::optional<std::size_t> code_length{};
    std::shared_ptr<const KeyedRequest> request{};  // Null without an Idempotency-Key.
    std::string receipt_key{};                      // This link's part of that request.
    std::int64_t expires_in = 0;                    // Where the expiry was asked for in that way.
    bool ignores_case = false;                      // Whether a link that holds another spelling takes the code.
};

}  // namespace shortlink
