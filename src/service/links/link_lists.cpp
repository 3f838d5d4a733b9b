// The part of Links that lists and counts.
#include "service/access/reach.hpp"
#include "service/links/links.hpp"
#include "service/links/pasted_url.hpp"
#include "store/tables/clicks/link_counts.hpp"
#include "store/tables/links/deleted_links.hpp"

namespace shortlink {

Result<LinkPage> Links::list(LinkFilter filter, const std::optional<ListCursor>& after, std::size_t limit) {
    if (Refusal refusal = assign(filter, narrowed(filter, scope_, caller_))) {
        return *refusal;
    }
    filter.named = link_named_by(filter.text, scope_);
    return parts_.store.run(Purpose::general,
                            [&](Connection& db) { return parts_.index.list(db, filter, after, limit); });
}

Result<std::vector<Link>> Links::list_deleted(const Owners& wanted, std::string_view after_code, std::size_t limit) {
    const Result<Owners> owners = reach_of(caller_, reach_of(caller_, wanted).ok() ? wanted : Owners());
    if (!owners.ok()) {
        return owners.problem();
    }
    return parts_.store.run(Purpose::general, list_deleted_links, scope_.space, *owners, after_code, limit);
}

std::uint64_t Links::count() {
    const Result<Owners> owners = reach_of(caller_);
    return owners.ok() ? parts_.store.run(Purpose::general, count_links, scope_.space, *owners) : 0;
}

}  // namespace shortlink
