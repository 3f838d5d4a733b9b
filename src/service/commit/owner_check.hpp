// Whether a link can be given to an owner. Not on the event loop.
#pragma once

#include <string>
#include <string_view>

#include "core/base/problem.hpp"
#include "core/link/link.hpp"
#include "core/text/escapes.hpp"
#include "core/text/text.hpp"
#include "store/tables/accounts/user_table.hpp"

namespace shortlink {

// Inside a transaction, the owner cannot be deleted before the link is theirs.
inline Refusal check_owner_exists(Connection& db, const std::string& name, std::string_view field) {
    if (const std::optional<User> owner = load_user(db, name); owner && !owner->deleted) {
        return {};
    }
    return field_problem(field, concat("must be a user or a team, and there is none called ", quote(name)))
        .because("no_such_owner", {{"name", name}});
}

// Saving it would lose what could not be read of its row.
inline Problem damaged_link(const Link& link) {
    return Problem{Error::conflict, concat("the link ", quote(link.code), " is damaged: ", link.damage,
                                           "; delete it, or repair its row in the database")}
        .because("damaged");
}

}  // namespace shortlink
