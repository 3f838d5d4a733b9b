// A deleted link, as its owner may look at it. Plain data, so any thread.
#pragma once

#include <optional>
#include <vector>

#include "core/link/listing.hpp"

namespace shortlink {

struct DeletedLink {
    // As it was just before. Where its content was not kept, it has the state `deleted`, and only a code and an owner.
    Link link;
    PreciseTime deleted_at;

    bool is_whole() const { return link.state != LinkState::deleted; }
};

struct DeletedLinkPage {
    std::vector<DeletedLink> links;
    std::optional<ListCursor> next;
};

}  // namespace shortlink
