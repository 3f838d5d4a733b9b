// A link as export files hold it: the API's fields, and what else an empty store needs to make the same link.
// Any thread.
#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/account/block.hpp"
#include "core/base/json.hpp"
#include "service/access/scope.hpp"

namespace shortlink {

// It adds microseconds, which keep the order of listings, the blocks that bear on the link, and for an admin the
// password's hash.
Json archive_link(const Link& link, const std::vector<Block>& blocks, const Scope& scope, const Caller& caller);

// Such as `user:ann`, `deleted_user:bob` or `domain:bad.example`.
std::string archived_block_name(const Block& block);

// What a file says about one link, as far as the caller may say it. It is silent on the fields that it lacks.
struct ArchivedLink {
    std::string code{};
    bool deleted = false;
    Json options = Json::object();  // As a PATCH takes them.
    std::optional<std::string> owner{};
    std::optional<bool> taken_down{};
    std::optional<std::string> password_hash{};
    bool lacks_password = false;  // The link had one, which the file does not bring.
    std::int64_t clicks = 0;
    std::optional<std::int64_t> spent_clicks{};  // Always set, once read.
    PreciseTime created_at{};
    Time updated_at{};
    bool is_exported = false;     // It comes from an export of ours, which lists links newest first.
    std::int64_t occurrence = 1;  // Among the file's like rows that have a click limit and no code.
    std::vector<Block> blocks{};
    bool lacks_block = false;  // One of the blocks is not in force here, and the caller cannot make it.

    // Sets the options, the owner and the password. A link that lacks its password or a block is disabled, not
    // laid open.
    Refusal apply_to(Link& link, const Caller& caller) const;
};

// The names of the fields that were passed over.
struct DroppedFields {
    std::set<std::string> unknown;  // The first few.
    std::set<std::string> for_admins;
};

Result<ArchivedLink> read_archived_link(Json fields, const Caller& caller, DroppedFields& dropped);

}  // namespace shortlink
