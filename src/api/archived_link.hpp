// A link as export files hold it: the API's fields, and what else an empty store needs to make the same link.
// Any thread.
#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <set>
#include <string>

#include "core/json.hpp"
#include "service/scope.hpp"

namespace shortlink {

// `exact` adds what only JSON Lines holds: microseconds, which keep the order of listings, and for an admin the
// password's hash.
Json archive_link(const Link& link, const Scope& scope, const Caller& caller, bool exact);

// What a file says about one link, as far as the caller may say it. It is silent on the fields that it lacks.
struct ArchivedLink {
    std::string code{};
    bool deleted = false;
    Json options = Json::object();  // As a PATCH takes them.
    std::optional<std::string> owner{};
    std::optional<std::string> password_hash{};
    bool lacks_password = false;  // The link had one, which the file does not bring.
    std::int64_t clicks = 0;
    std::optional<std::int64_t> spent_clicks{};  // Always set, once read.
    PreciseTime created_at{};
    Time updated_at{};

    // Sets the options, the owner and the password. A link that lacks its password is disabled, not laid open.
    Refusal apply_to(Link& link, const Caller& caller) const;
};

// The names of the fields that were passed over.
struct DroppedFields {
    std::set<std::string> unknown;  // The first few.
    std::set<std::string> for_admins;
};

Result<ArchivedLink> read_archived_link(Json fields, const Caller& caller, DroppedFields& dropped);

}  // namespace shortlink
