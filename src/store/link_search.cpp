#include "store/link_search.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "store/link_table.hpp"

namespace shortlink {
namespace {

constexpr std::size_t largest_step = 2000;

// The next links in the best index for the filter.
std::vector<ListCursor> next_candidates(Connection& db, const LinkFilter& filter,
                                        const std::optional<ListCursor>& after, std::size_t count) {
    Sql sql("SELECT created_us, code FROM ");
    if (!filter.tag.empty() || !filter.campaign.empty()) {
        const std::string label = filter.tag.empty() ? label_digest(LabelKind::campaign, filter.campaign)
                                                     : label_digest(LabelKind::tag, filter.tag);
        sql.add("shortlink_labels WHERE label = ? AND", Blob{label});
    } else if (filter.owner) {
        sql.add("shortlink_links")
            .add(db.dialect().use_index("shortlink_links_owner"))
            .add(" WHERE owner = ? AND", *filter.owner);
    } else {
        sql.add("shortlink_links").add(db.dialect().use_index("shortlink_links_newest")).add(" WHERE");
    }
    sql.add(" namespace = ? AND created_us >= 0", filter.space);
    if (after) {
        sql.add(" AND created_us <= ? AND (created_us < ? OR code < ?)", after->created_at, after->created_at,
                after->code);
    }
    std::vector<ListCursor> candidates;
    for (Row& row : db.query(sql.add(" ORDER BY created_us DESC, code DESC LIMIT ?", count))) {
        candidates.push_back({row.precise_time(), row.text()});
    }
    return candidates;
}

std::vector<Link> load_matching(Connection& db, const LinkFilter& filter, const std::vector<ListCursor>& candidates) {
    std::vector<std::string_view> codes;
    codes.reserve(candidates.size());
    for (const ListCursor& candidate : candidates) {
        codes.push_back(candidate.code);
    }
    Sql sql("namespace = ? AND code IN ", filter.space);
    sql.add_list(codes);
    if (!filter.text.empty()) {
        const std::string part = unicode_lower(filter.text);
        sql.add(
            " AND (INSTR(LOWER(url), ?) > 0 OR INSTR(LOWER(title), ?) > 0 OR INSTR(LOWER(tags), ?) > 0"
            " OR INSTR(LOWER(CAST(code AS CHAR)), ?) > 0)",
            part, part, part, part);
    }
    std::vector<Link> links = select_links(db, sql);
    std::erase_if(links, [&](const Link& link) {
        return link.state == LinkState::deleted || (filter.owner && link.owner != *filter.owner) ||
               (!filter.campaign.empty() && link.campaign != filter.campaign);
    });
    std::sort(links.begin(), links.end(), [](const Link& a, const Link& b) {
        return std::tie(a.created_at, a.code) > std::tie(b.created_at, b.code);
    });
    return links;
}

}  // namespace

std::string format_cursor(const ListCursor& cursor) {
    return concat(cursor.created_at.time_since_epoch().count(), "-", to_hex(cursor.code));
}

std::optional<ListCursor> parse_cursor(std::string_view text) {
    const std::vector<std::string_view> parts = split(text, '-');
    const std::optional<std::int64_t> time = parse_integer(parts[0]);
    const std::optional<std::string> code = parts.size() == 2 ? from_hex(parts[1]) : std::nullopt;
    if (!time || !code) {
        return std::nullopt;
    }
    return ListCursor{PreciseTime(std::chrono::microseconds(*time)), *code};
}

LinkPage search_links(Connection& db, const LinkFilter& filter, std::optional<ListCursor> after, std::size_t limit) {
    LinkPage page{{}, std::move(after)};
    // One link more than the page holds shows whether there is a next page.
    std::size_t step = limit + 1;
    for (std::size_t searched = 0; searched < most_links_searched;
         searched += step, step = std::min(step * 4, largest_step)) {
        const std::vector<ListCursor> candidates = next_candidates(db, filter, page.next, step);
        if (!candidates.empty()) {
            std::vector<Link> links = load_matching(db, filter, candidates);
            std::move(links.begin(), links.end(), std::back_inserter(page.links));
        }
        if (page.links.size() > limit) {
            page.links.resize(limit);
            page.next = {page.links.back().created_at, page.links.back().code};
            break;
        }
        if (candidates.size() < step) {
            page.next.reset();
            break;
        }
        page.next = candidates.back();
    }
    std::vector<Link*> found;
    for (Link& link : page.links) {
        found.push_back(&link);
    }
    load_clicks(db, found);
    return page;
}

}  // namespace shortlink
