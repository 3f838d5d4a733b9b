#include "service/commit/identity_check.hpp"

#include <array>

#include "store/tables/links/external_ids.hpp"

namespace shortlink {

Refusal check_identity(Connection& db, const Link& before, const Link& after) {
    const std::string identity = identity_of(after);
    if (identity.empty() || identity == identity_of(before)) {
        return {};
    }
    const LinksByIdentity holders = load_links_like(db, std::array{&after});
    const auto holder = holders.find(identity);
    return holder == holders.end() ? Refusal() : identity_taken(after, holder->second.code);
}

}  // namespace shortlink
