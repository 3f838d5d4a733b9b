#include "store/statistics/ranking.hpp"

#include <algorithm>
#include <limits>
#include <set>

#include "core/text/text.hpp"
#include "store/tables/clicks/link_counts.hpp"
#include "store/tables/clicks/link_stats.hpp"
#include "store/tables/links/link_table.hpp"

namespace shortlink {
namespace {

// A filter that few links pass could take the whole ranking to find them, so those links are sorted in memory. That
// is tried first for the smaller number, and for the larger one once the ranking has not filled a page.
constexpr std::size_t links_sorted_at_once = 2000;
constexpr std::size_t most_sorted_links = 50'000;

constexpr std::size_t longest_rank_stretch = 2000;
constexpr std::size_t most_ranks_read = 10'000;

constexpr std::string_view ranked_clicks = "clicks + COALESCE(imported_clicks, 0)";

// Nothing if more than `most` links would have to be read.
std::optional<RankedPage> sort_in_memory(Connection& db, SearchIndex& index, const LinkFilter& filter,
                                         const RankCursor& after, std::size_t limit, std::size_t most) {
    if (!filter.is_narrower_than_owner() && count_links(db, filter.space, filter.owners) > most) {
        return std::nullopt;
    }
    const auto place_of = [](const Link& link) { return RankCursor{link.clicks(), link.code}; };
    RankedPage page;
    std::optional<ListCursor> next;
    for (std::size_t read = 0; read == 0 || next; read += links_sorted_at_once) {
        if (read >= most) {
            return std::nullopt;
        }
        LinkPage listed = index.list(db, filter, next, links_sorted_at_once);
        next = listed.next;
        std::erase_if(listed.links, [&](const Link& link) { return place_of(link) >= after; });
        std::ranges::move(listed.links, std::back_inserter(page.links));
        std::ranges::sort(page.links, std::greater(), place_of);
        if (page.links.size() > limit) {
            page.links.resize(limit);
            page.next = place_of(page.links.back());
        }
    }
    return page;
}

// The ranking has three parts: the links in shortlink_ranks, those with one click, and those with none. No index holds
// the last two, so they are picked out of all codes.
struct RankStretch {
    std::vector<RankCursor> places;
    std::optional<RankCursor> end;  // Empty where the ranking ends.
};

// Sorts after every code, since no UTF-8 has this byte.
RankCursor start_of_rank(std::int64_t clicks) { return {clicks, "\xff"}; }

std::vector<RankCursor> read_ranks(Connection& db, const Sql& sql) {
    std::vector<RankCursor> places;
    for (Row& row : db.query(sql)) {
        places.push_back({row.integer(), row.text()});
    }
    return places;
}

// Two statements, since one with OR would read all ties from their start.
RankStretch ranked_stretch(Connection& db, std::string_view space, const RankCursor& after, std::size_t length) {
    const auto read = [&](const Sql& condition, std::size_t count) {
        Sql sql("SELECT clicks, code FROM shortlink_ranks WHERE namespace = ? AND ", space);
        return read_ranks(db, sql.add_sql(condition).add(" LIMIT ?", count));
    };
    RankStretch stretch{read(Sql("clicks = ? AND code < ? ORDER BY code DESC", after.clicks, after.code), length), {}};
    std::ranges::move(
        read(Sql("clicks < ? ORDER BY clicks DESC, code DESC", after.clicks), length - stretch.places.size()),
        std::back_inserter(stretch.places));
    stretch.end = stretch.places.size() == length ? stretch.places.back() : start_of_rank(1);
    return stretch;
}

std::vector<RankCursor> codes_before(Connection& db, std::string_view table, const Sql& condition,
                                     std::string_view space, const RankCursor& after, std::size_t length) {
    Sql sql(concat("SELECT ?, code FROM ", table, db.dialect().use_primary_key(), " WHERE "), after.clicks);
    sql.add_sql(condition).add(" AND namespace = ? AND code < ? ORDER BY code DESC LIMIT ?", space, after.code, length);
    return read_ranks(db, sql);
}

// The database passes over a row much faster than a link is loaded, so this stretch may be longer.
RankStretch single_click_stretch(Connection& db, std::string_view space, const RankCursor& after, std::size_t length) {
    constexpr std::size_t rows_for_each_link = 10;
    Rows last =
        db.query(Sql("SELECT code FROM shortlink_link_stats WHERE namespace = ? AND code < ?"
                     " ORDER BY code DESC LIMIT 1 OFFSET ?",
                     space, after.code, length * rows_for_each_link));
    const RankCursor end = last.empty() ? start_of_rank(0) : RankCursor{1, last.front().text()};
    const Sql condition(concat(ranked_clicks, " = 1 AND code >= ?"), last.empty() ? "" : end.code);
    RankStretch stretch{codes_before(db, "shortlink_link_stats", condition, space, after, length), end};
    if (stretch.places.size() == length) {
        stretch.end = stretch.places.back();
    }
    return stretch;
}

RankStretch unclicked_stretch(Connection& db, std::string_view space, const RankCursor& after, std::size_t length) {
    // The + keeps SQLite from going through a listing's index.
    RankStretch stretch{codes_before(db, "shortlink_links", Sql("+created_us IS NOT NULL"), space, after, length), {}};
    if (stretch.places.empty()) {
        return stretch;
    }
    std::set<std::string> clicked;
    for (Row& row : db.query(Sql(concat("SELECT code FROM shortlink_link_stats WHERE namespace = ? AND code < ?"
                                        " AND code >= ? AND ",
                                        ranked_clicks, " > 0"),
                                 space, after.code, stretch.places.back().code))) {
        clicked.insert(row.text());
    }
    stretch.end = stretch.places.size() == length ? std::optional(stretch.places.back()) : std::nullopt;
    std::erase_if(stretch.places, [&](const RankCursor& place) { return clicked.contains(place.code); });
    return stretch;
}

RankedPage walk_ranking(Connection& db, const LinkFilter& filter, const RankCursor& after, std::size_t limit) {
    const SearchText text(filter.text);
    RankedPage page{{}, after};
    std::optional<RankCursor> last_listed;
    for (std::size_t length = limit + 1, read = 0; page.next && read < most_ranks_read;) {
        const std::int64_t clicks = page.next->clicks;
        const auto next_stretch =
            clicks >= fewest_ranked_clicks ? ranked_stretch : (clicks == 1 ? single_click_stretch : unclicked_stretch);
        const RankStretch stretch = next_stretch(db, filter.space, *page.next, length);
        std::vector<std::string> keys;
        for (const RankCursor& place : stretch.places) {
            keys.push_back(link_key(filter.space, place.code));
        }
        LinksByKey links = load_links(db, keys);
        for (std::size_t i = 0; i < keys.size(); ++i) {
            const auto link = links.find(keys[i]);
            if (link == links.end() || !filter.passes(link->second, text)) {
                continue;
            }
            if (page.links.size() == limit) {
                page.next = last_listed;
                return page;
            }
            page.links.push_back(std::move(link->second));
            last_listed = stretch.places[i];
        }
        page.next = stretch.end;
        read += std::exchange(length, std::min(length * 4, longest_rank_stretch));
    }
    return page;
}

}  // namespace

RankedPage rank_links(Connection& db, SearchIndex& index, const LinkFilter& filter,
                      const std::optional<RankCursor>& after, std::size_t limit) {
    const RankCursor start = after.value_or(start_of_rank(std::numeric_limits<std::int64_t>::max()));
    if (std::optional<RankedPage> sorted = sort_in_memory(db, index, filter, start, limit, links_sorted_at_once)) {
        return std::move(*sorted);
    }
    RankedPage page = walk_ranking(db, filter, start, limit);
    if (page.links.size() < limit && page.next) {
        if (std::optional<RankedPage> sorted = sort_in_memory(db, index, filter, start, limit, most_sorted_links)) {
            return std::move(*sorted);
        }
    }
    load_clicks(db, page.links);
    return page;
}

}  // namespace shortlink
