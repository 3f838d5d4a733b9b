#include "store/tables/links/link_search.hpp"

#include <algorithm>
#include <map>

#include "core/text/text.hpp"
#include "store/sql/list_order.hpp"
#include "store/tables/links/external_ids.hpp"
#include "store/tables/links/link_table.hpp"

namespace shortlink {
namespace {

// How many links one statement may name.
constexpr std::size_t largest_list = 2000;

// A page of the default size is spared the statement that weighs its links.
constexpr std::size_t most_unweighed = 64;

bool filters_by_label(const LinkFilter& filter) { return !filter.tag.empty() || !filter.campaign.empty(); }

// `FROM ... WHERE ...` for the links after a cursor, in the best index for the filter.
Sql index_after(const Dialect& dialect, const LinkFilter& filter, const std::optional<ListCursor>& after) {
    Sql sql(" FROM ");
    if (filters_by_label(filter)) {
        const std::string label = filter.tag.empty() ? label_digest(LabelKind::campaign, filter.campaign)
                                                     : label_digest(LabelKind::tag, filter.tag);
        sql.add("shortlink_labels WHERE label = ? AND", Blob{label});
    } else if (!filter.owners.are_all()) {
        return owners_index(dialect, filter, filter.owners, after);
    } else {
        sql.add("shortlink_links").add(dialect.use_index("shortlink_links_newest")).add(" WHERE");
    }
    sql.add(" namespace = ?", filter.space);
    return after ? sql.add_sql(beyond(filter, *after)) : sql;
}

// A search goes through an index in stretches of consecutive entries, so that each statement is bounded.
struct Stretch {
    std::vector<ListCursor> candidates;
    std::optional<ListCursor> end;  // Empty where the index ends.
};

Stretch list_stretch(Connection& db, const LinkFilter& filter, const std::optional<ListCursor>& after,
                     std::size_t length) {
    Stretch stretch;
    stretch.candidates =
        filters_by_label(filter) || filter.owners.are_all()
            ? first_in(db, filter, index_after(db.dialect(), filter, after).add(" AND created_us >= 0"), length)
            : first_of_owners(db, filter, after, length);
    if (stretch.candidates.size() == length) {
        stretch.end = stretch.candidates.back();
    }
    return stretch;
}

Sql among(const LinkFilter& filter, const std::vector<ListCursor>& candidates) {
    std::vector<std::string_view> codes;
    codes.reserve(candidates.size());
    for (const ListCursor& candidate : candidates) {
        codes.push_back(candidate.code);
    }
    return Sql("namespace = ? AND code IN ", filter.space).add_list(codes);
}

// Ends the stretch where its large links bring the page to `most_bytes`, before any of them is loaded.
void weigh_stretch(Connection& db, const LinkFilter& filter, Stretch& stretch, std::size_t& bytes) {
    if (!filter.most_bytes || stretch.candidates.size() <= most_unweighed) {
        return;
    }
    constexpr std::string_view size =
        "LENGTH(url) + COALESCE(LENGTH(expired_url), 0) + COALESCE(LENGTH(rules), 0) + COALESCE(LENGTH(tags), 0)"
        " + COALESCE(LENGTH(viewers), 0)";
    std::map<std::string, std::size_t> sizes;
    for (Row& row : db.query(Sql(concat("SELECT code, ", size, " FROM shortlink_links WHERE ", size, " > 4096 AND "))
                                 .add_sql(among(filter, stretch.candidates)))) {
        const std::string code = row.text();
        sizes[code] = row.natural();
    }
    for (std::size_t i = 0; !sizes.empty() && i + 1 < stretch.candidates.size(); ++i) {
        bytes += sizes[stretch.candidates[i].code];
        if (bytes >= *filter.most_bytes) {
            stretch.candidates.resize(i + 1);
            stretch.end = stretch.candidates.back();
        }
    }
}

std::vector<Link> load_matching(Connection& db, const LinkFilter& filter, const std::vector<ListCursor>& candidates) {
    if (candidates.empty()) {
        return {};
    }
    const SearchText text(filter.text);
    std::vector<Link> links = select_links(db, among(filter, candidates));
    std::erase_if(links, [&](const Link& link) { return !filter.passes(link, text); });
    std::sort(links.begin(), links.end(), [](const Link& a, const Link& b) {
        return std::tie(a.created_at, a.code) > std::tie(b.created_at, b.code);
    });
    if (filter.oldest_first) {
        std::ranges::reverse(links);
    }
    return links;
}

}  // namespace

LinkPage search_links(Connection& db, const LinkFilter& filter, std::optional<ListCursor> after, std::size_t limit) {
    if (!filter.external_id.empty()) {
        return list_by_external_id(db, filter, after, limit);
    }
    LinkPage page{{}, std::move(after)};
    // One link more than the page holds shows whether there is a next page.
    const std::size_t wanted = limit + 1;
    std::size_t length = wanted;
    std::size_t bytes = 0;
    for (std::size_t left = most_links_searched; left > 0;) {
        Stretch stretch = list_stretch(db, filter, page.next, length);
        weigh_stretch(db, filter, stretch, bytes);
        std::vector<Link> links = load_matching(db, filter, stretch.candidates);
        std::move(links.begin(), links.end(), std::back_inserter(page.links));
        page.next = stretch.end;
        if (page.links.size() > limit) {
            page.links.resize(limit);
            page.next = {page.links.back().created_at, page.links.back().code};
            break;
        }
        if (!page.next || (filter.most_bytes && bytes >= *filter.most_bytes)) {
            break;
        }
        left -= std::min(length, left);
        length = std::min({length * 4, left, largest_list});
    }
    load_clicks(db, page.links);
    return page;
}

LinkPage load_page(Connection& db, const LinkFilter& filter, std::vector<ListCursor> places, std::size_t limit) {
    Stretch stretch{std::move(places), {}};
    if (stretch.candidates.size() > limit) {
        stretch.candidates.resize(limit);
        stretch.end = stretch.candidates.back();
    }
    std::size_t bytes = 0;
    weigh_stretch(db, filter, stretch, bytes);
    LinkPage page{load_matching(db, filter, stretch.candidates), std::move(stretch.end)};
    load_clicks(db, page.links);
    return page;
}

bool surely_lists_more_than(Connection& db, const LinkFilter& filter, bool with_deleted, std::size_t count) {
    const int conditions =
        (filter.tag.empty() ? 0 : 1) + (filter.campaign.empty() ? 0 : 1) + (filter.owners.are_all() ? 0 : 1);
    if (!filter.text.empty() || !filter.channel.empty() || !filter.external_id.empty() || conditions > 1) {
        return false;
    }
    Sql sql("SELECT 1");
    sql.add_sql(index_after(db.dialect(), filter, std::nullopt)).add(with_deleted ? "" : " AND created_us >= 0");
    return !db.query(sql.add(" LIMIT 1 OFFSET ?", count)).empty();
}

}  // namespace shortlink
