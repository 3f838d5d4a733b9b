// The part of Links that tells what has become of links.
#include <array>

#include "service/access/reach.hpp"
#include "service/links/links.hpp"
#include "store/tables/history/event_lists.hpp"
#include "store/tables/history/kept_links.hpp"
#include "store/tables/links/link_table.hpp"

namespace shortlink {

Result<EventPage> Links::history(std::string_view code, const std::optional<EventCursor>& after, std::size_t limit) {
    return parts_.store.run(Purpose::general, [&](Connection& db) -> Result<EventPage> {
        const Result<Link> link = load_reachable(db, code, Deleted::included);
        if (!link.ok()) {
            return link.problem();
        }
        if (link->state != LinkState::deleted) {
            return list_link_events(db, *link, after, limit);
        }
        const Result<DeletedLink> kept = load_kept(db, *link);
        return kept.ok() ? Result<EventPage>(list_link_events(db, kept->link, after, limit)) : kept.problem();
    });
}

EventPage Links::all_events(const std::optional<EventCursor>& after, std::size_t limit) {
    return parts_.store.run(Purpose::general, list_all_events, scope_.space, after, limit);
}

Result<DeletedLinkPage> Links::list_kept(LinkFilter filter, const std::optional<ListCursor>& after, std::size_t limit) {
    const Result<LinkFilter> reachable = narrowed(std::move(filter), scope_, caller_);
    if (!reachable.ok()) {
        return reachable.problem();
    }
    return parts_.store.run(Purpose::general, [&](Connection& db) {
        DeletedLinkPage page = list_kept_links(db, *reachable, after, limit);
        std::vector<std::string> keys;
        std::vector<Link*> links;
        for (DeletedLink& deleted : page.links) {
            keys.push_back(deleted.link.key());
            links.push_back(&deleted.link);
        }
        load_clicks(db, links);
        LinksByKey tombstones = load_links(db, keys);
        for (Link* link : links) {
            link->taken_down = !tombstones[link->key()].is_released;
        }
        return page;
    });
}

Result<DeletedLink> Links::load_kept(Connection& db, const Link& tombstone) {
    auto kept = load_kept_links(db, std::array{tombstone.key()});
    if (kept.empty()) {
        return no_such_link(tombstone.code);
    }
    return std::move(kept.begin()->second);
}

}  // namespace shortlink
