// Deletes a user or a team, once their links have gone where they were sent. Any thread but the event loop; throws
// StoreError.
#pragma once

#include <cstdint>
#include <string>

#include "service/commit/committer.hpp"

namespace shortlink {

struct LinkFate {
    enum class Kind {
        unsaid,  // Refused, if there are links.
        kept,    // They go on working under the deleted name.
        deleted,
        handed_over,
    };

    Kind kind = Kind::unsaid;
    std::string heir{};
};

// While there are any, the owner is not deleted yet, and the same call goes on with them.
struct LinksLeft {
    std::uint64_t count = 0;
};

// Works in all namespaces, in short transactions between which other writers have their turn, and stops after a
// while. `name` is that of a user or a team. It may be deleted already, and have links that were kept.
Result<LinksLeft> remove_owner(Store& store, Committer& committer, const std::string& actor, const std::string& name,
                               const LinkFate& fate);

}  // namespace shortlink
