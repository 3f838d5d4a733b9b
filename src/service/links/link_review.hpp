// Tells a link's owner what its visitors get, and what cannot have been meant. However many links it is given, it asks
// the store a few times at most, and not at all for a plain new one. Any thread but the event loop; throws StoreError.
#pragma once

#include <span>
#include <vector>

#include "core/fields/link_fields.hpp"
#include "core/fields/warnings.hpp"
#include "service/links/links.hpp"

namespace shortlink {

// A link after a create or an edit.
struct WrittenLink {
    const Link* link;
    const Link* before = nullptr;  // Only for an edit.
};

// Each function returns one item for each link, in order.
class LinkReview {
public:
    LinkReview(const LinkParts& parts, const Scope& scope, const Caller& caller)
        : parts_(parts), scope_(scope), caller_(caller) {}

    std::vector<Standing> standings(std::span<const Link* const> links) const;
    std::vector<std::vector<Warning>> warnings(std::span<const WrittenLink> links) const;

private:
    LinkParts parts_;
    const Scope& scope_;
    const Caller& caller_;
};

}  // namespace shortlink
