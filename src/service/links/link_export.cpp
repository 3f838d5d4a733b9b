#include "service/links/link_export.hpp"

#include <algorithm>
#include <array>
#include <set>
#include <tuple>

#include "core/link/url.hpp"
#include "service/access/reach.hpp"
#include "store/tables/accounts/block_table.hpp"
#include "store/tables/history/event_lists.hpp"
#include "store/tables/links/link_table.hpp"
#include "store/tables/log/change_log.hpp"

namespace shortlink {
namespace {

constexpr std::size_t log_entries_per_export_step = 200;

// The keys of up to `count` links of the namespace that these entries edit or delete. Moves the place past them.
std::vector<std::string> take_edited_keys(const std::vector<LogEntry>& entries, std::string_view space,
                                          ExportPlace& place, std::size_t count) {
    std::vector<std::string> keys;
    for (const LogEntry& entry : entries) {
        if (entry.position == place.log_position) {
            continue;
        }
        for (; place.changes_seen < entry.changes.size(); ++place.changes_seen) {
            const Change& change = entry.changes[place.changes_seen];
            if (change.kind != Change::Kind::edited || space_of(change.key) != space) {
                continue;
            }
            if (keys.size() == count) {
                return keys;
            }
            keys.push_back(change.key);
        }
        place.log_position = entry.position;
        place.changes_seen = 0;
    }
    if (entries.size() < log_entries_per_export_step) {
        place.stage = ExportPlace::Stage::done;
    }
    return keys;
}

bool is_behind_walk(const Link& link, const ExportPlace& place) {
    const std::optional<ListCursor>& last = place.after_live;
    return place.stage != ExportPlace::Stage::live ||
           (last && std::tie(link.created_at, link.code) >= std::tie(last->created_at, last->code));
}

// The host of the URL, and each domain above it.
void add_domain_blocks(std::string_view url, std::vector<Block>& blocks) {
    const std::optional<UrlParts> parts = split_url(url);
    for (std::string_view domain = parts ? parts->host : ""; !domain.empty();) {
        if (const Result<Block> block = domain_block(domain); block.ok()) {
            blocks.push_back(*block);
        }
        domain.remove_prefix(std::min(domain.find('.'), domain.size() - 1) + 1);
    }
}

}  // namespace

ExportPlace LinkExport::start() const {
    const Position head = parts_.store.run(Purpose::general, read_log_head).position;
    return {.log_position = head, .last_event = {head + 1, 0}};
}

bool LinkExport::surely_exceeds(LinkFilter filter, bool with_deleted, std::size_t count) const {
    const Result<LinkFilter> reached = narrowed(std::move(filter), scope_, caller_);
    return reached.ok() && parts_.store.run(Purpose::general, [&](Connection& db) {
        return parts_.index.surely_lists_more_than(db, *reached, with_deleted, count);
    });
}

Result<std::vector<Link>> LinkExport::next(const LinkFilter& filter, bool with_deleted, ExportPlace& place,
                                           std::size_t count) const {
    using enum ExportPlace::Stage;
    Links links(parts_, scope_, caller_);
    if (std::vector<Link> missed = next_missed(filter, place, count); !missed.empty()) {
        return missed;
    }
    if (place.stage == deleted_meanwhile) {
        return next_deleted_meanwhile(filter, place, count);
    }
    if (place.stage == deleted) {
        Result<std::vector<Link>> found = links.list_deleted(filter.owners, place.after_deleted, count);
        if (found.ok() && found->size() == count) {
            place.after_deleted = found->back().code;
        } else {
            place.stage = deleted_meanwhile;
        }
        return found;
    }
    Result<LinkPage> page = links.list(filter, place.after_live, count);
    if (!page.ok()) {
        return page.problem();
    }
    place.after_live = page->next;
    if (!page->next && with_deleted) {
        // The next stage finds all that has been deleted until now.
        place.log_position = start().log_position;
        place.stage = deleted;
    } else if (!page->next) {
        place.stage = deleted_meanwhile;
    }
    return std::move(page->links);
}

// The links that a rename or an undeletion has put where the walk has been.
std::vector<Link> LinkExport::next_missed(const LinkFilter& filter, ExportPlace& place, std::size_t count) const {
    const Result<LinkFilter> reached = narrowed(filter, scope_, caller_);
    if (!reached.ok() || place.last_event == EventId()) {
        place.last_event = {};
        return {};
    }
    const SearchText text(filter.text);
    const EventId known = place.last_event;
    return parts_.store.run(Purpose::general, [&](Connection& db) {
        place.last_event = known;
        std::vector<Link> missed;
        for (auto& [key, link] : load_links(db, take_reappeared_keys(db, scope_.space, place.last_event, count))) {
            if (reached->passes(link, text) && is_behind_walk(link, place)) {
                missed.push_back(std::move(link));
            }
        }
        load_clicks(db, missed);
        return missed;
    });
}

Result<std::vector<Link>> LinkExport::next_deleted_meanwhile(const LinkFilter& filter, ExportPlace& place,
                                                             std::size_t count) const {
    const std::vector<LogEntry> entries =
        parts_.store.run(Purpose::general, read_log, place.log_position, log_entries_per_export_step).entries;
    if (place.log_position != 0 && !entries.empty() && entries.front().position != place.log_position) {
        return Problem{Error::conflict,
                       "the change log no longer tells which links were deleted during this export; start it again, "
                       "and let it take less time than shortlink_purge change_log="};
    }
    const std::vector<std::string> keys = take_edited_keys(entries, scope_.space, place, count);
    std::vector<Link> links;
    for (auto& [key, link] : keys.empty() ? LinksByKey() : parts_.store.run(Purpose::general, load_links, keys)) {
        if (link.state == LinkState::deleted && may_reach(caller_, link) && filter.owners.include(link.owner)) {
            links.push_back(std::move(link));
        }
    }
    // A link that has only just left one of these codes must be listed under its new one.
    const auto has_missed_any = [&](Connection& db) {
        EventId after = place.last_event;
        return after != EventId() && !take_reappeared_keys(db, scope_.space, after, 1).empty();
    };
    if (place.stage == ExportPlace::Stage::done && parts_.store.run(Purpose::general, has_missed_any)) {
        place.stage = ExportPlace::Stage::deleted_meanwhile;
    }
    return links;
}

std::optional<Link> LinkExport::find(std::string_view code) const {
    return parts_.store.run(Purpose::general, [&](Connection& db) -> std::optional<Link> {
        std::optional<Link> link = load_link(db, link_key(scope_.space, code));
        if (!link || !may_reach(caller_, *link)) {
            return std::nullopt;
        }
        load_clicks(db, std::array{&*link});
        return link;
    });
}

std::vector<Block> LinkExport::possible_blocks_on(const Link& link) const {
    std::vector<Block> blocks;
    const auto add_url = [&](const std::string& url) {
        if (!url.empty() && parts_.blocks.blocks_url(url)) {
            add_domain_blocks(url, blocks);
        }
    };
    add_url(link.url);
    add_url(link.expired_url);
    for (const Rule& rule : link.rules) {
        for (const Destination& destination : rule.destinations) {
            add_url(destination.url);
        }
    }
    const auto add_user = [&](const std::string& name) {
        if (caller_.admin && !name.empty() && link.state != LinkState::deleted) {
            blocks.push_back({Block::Kind::user, name});
            blocks.push_back({Block::Kind::deleted_user, name});
        }
    };
    add_user(link.owner);
    std::ranges::for_each(link.viewers, add_user);
    return blocks;
}

std::vector<std::vector<Block>> LinkExport::blocks_on(const std::vector<Link>& links) const {
    std::vector<std::vector<Block>> blocks;
    std::set<std::int64_t> ids;
    for (const Link& link : links) {
        for (const Block& block : blocks.emplace_back(possible_blocks_on(link))) {
            ids.insert(block.id());
        }
    }
    if (ids.empty()) {
        return blocks;
    }
    const std::vector<std::int64_t> wanted(ids.begin(), ids.end());
    const std::map<std::int64_t, Block> in_force = parts_.store.run(Purpose::general, load_blocks, wanted);
    for (std::vector<Block>& on_link : blocks) {
        std::erase_if(on_link, [&](const Block& block) { return in_force.empty() || !in_force.contains(block.id()); });
    }
    return blocks;
}

}  // namespace shortlink
