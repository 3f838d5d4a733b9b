#include "store/link_search.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "store/link_table.hpp"

namespace shortlink {
namespace {

// How many links one statement may name, and how many it may search for text.
constexpr std::size_t largest_list = 2000;
constexpr std::size_t first_text_stretch = 2000;

// SQLite limits a pattern's length.
constexpr std::size_t longest_pattern = 1000;

// A filter's text. The database discards most links by it, and is_in() has the last word.
class SearchText {
public:
    explicit SearchText(std::string_view text) : lower_(unicode_lower(text)) {
        for (const char c : text) {
            if (is_ascii(c) && c != ' ') {
                in_url_ += c;
            } else {
                append_percent_escape(in_url_, c);
            }
        }
        in_url_ = ascii_lower(in_url_);
    }

    Sql condition(const Dialect& dialect) const {
        const std::string_view part = truncate_utf8(lower_, longest_pattern);
        std::string in_json;
        for (const char c : part) {
            in_json += c == '"' || c == '\\' ? std::string{'\\', c} : std::string{c};
        }
        Sql sql(" AND (");
        sql.add_sql(holds(dialect, "url", truncate_utf8(in_url_, longest_pattern))).add(" OR ");
        sql.add_sql(holds(dialect, "title", part)).add(" OR ");
        sql.add_sql(holds(dialect, "tags", in_json)).add(" OR ");
        return sql.add_sql(holds(dialect, "CAST(code AS CHAR)", part)).add(")");
    }

    bool is_in(const Link& link) const {
        const auto has_it = [&](const std::string& text) { return contains(unicode_lower(text), lower_); };
        return has_it(link.code) || has_it(link.title) || contains(ascii_lower(link.url), in_url_) ||
               std::any_of(link.tags.begin(), link.tags.end(), has_it);
    }

private:
    static Sql holds(const Dialect& dialect, std::string_view column, std::string_view part) {
        // Spider passes neither INSTR nor ESCAPE on correctly, so a wildcard stands in for the special characters.
        std::string pattern(part);
        std::replace_if(
            pattern.begin(), pattern.end(), [](char c) { return c == '%' || c == '\\'; }, '_');
        // SQLite's LIKE ignores the case of ASCII letters without making a copy of each value.
        const bool ignores_case = !dialect.is_mysql() && std::all_of(part.begin(), part.end(), is_ascii);
        return Sql(ignores_case ? concat(column, " LIKE ?") : concat("LOWER(", column, ") LIKE ?"),
                   concat("%", pattern, "%"));
    }

    std::string lower_;
    std::string in_url_;  // Destinations are stored percent-encoded.
};

bool filters_by_label(const LinkFilter& filter) { return !filter.tag.empty() || !filter.campaign.empty(); }

// `FROM ... WHERE ...` for the links after a cursor, in the best index for the filter.
Sql index_after(const Dialect& dialect, const LinkFilter& filter, const std::optional<ListCursor>& after) {
    Sql sql(" FROM ");
    if (filters_by_label(filter)) {
        const std::string label = filter.tag.empty() ? label_digest(LabelKind::campaign, filter.campaign)
                                                     : label_digest(LabelKind::tag, filter.tag);
        sql.add("shortlink_labels WHERE label = ? AND", Blob{label});
    } else if (filter.owner) {
        sql.add("shortlink_links").add(dialect.use_index("shortlink_links_owner"));
        sql.add(" WHERE owner = ? AND", *filter.owner);
    } else {
        sql.add("shortlink_links").add(dialect.use_index("shortlink_links_newest")).add(" WHERE");
    }
    sql.add(" namespace = ?", filter.space);
    if (after) {
        sql.add(" AND created_us <= ? AND (created_us < ? OR code < ?)", after->created_at, after->created_at,
                after->code);
    }
    return sql;
}

std::vector<ListCursor> newest_in(Connection& db, const Sql& from, std::size_t count, std::size_t skipped = 0) {
    Sql sql("SELECT created_us, code");
    sql.add_sql(from).add(" ORDER BY created_us DESC, code DESC LIMIT ? OFFSET ?", count, skipped);
    std::vector<ListCursor> places;
    for (Row& row : db.query(sql)) {
        places.push_back({row.precise_time(), row.text()});
    }
    return places;
}

// A run of an index's entries.
struct Stretch {
    std::vector<ListCursor> candidates;
    std::optional<ListCursor> end;  // Empty where the index ends.
};

Stretch list_stretch(Connection& db, Sql index, std::size_t length) {
    Stretch stretch{newest_in(db, index.add(" AND created_us >= 0"), length), {}};
    if (stretch.candidates.size() == length) {
        stretch.end = stretch.candidates.back();
    }
    return stretch;
}

// The index alone gives the stretch's end, and then only links that hold the text leave the database.
Stretch search_stretch(Connection& db, const LinkFilter& filter, Sql index, std::size_t length, std::size_t wanted) {
    Stretch stretch;
    const std::vector<ListCursor> last = newest_in(db, Sql(index).add(" AND created_us >= 0"), 1, length - 1);
    if (last.empty()) {
        index.add(" AND created_us >= 0");
    } else {
        const ListCursor& end = stretch.end.emplace(last.front());
        index.add(" AND created_us >= ? AND (created_us > ? OR code >= ?)", end.created_at, end.created_at, end.code);
    }
    if (!db.dialect().is_mysql()) {
        // This visits the rows in the table's order, not the index's, and so reads each page of the file once.
        // The + keeps SQLite from choosing the index for the outer ORDER BY.
        index = Sql(" FROM shortlink_links WHERE namespace = ? AND code IN (SELECT code", filter.space)
                    .add_sql(index)
                    .add(")");
        index = Sql(" FROM (SELECT +created_us AS created_us, code, url, title, tags").add_sql(index).add(") WHERE 1");
    }
    stretch.candidates = newest_in(db, index.add_sql(SearchText(filter.text).condition(db.dialect())), wanted);
    if (stretch.candidates.size() == wanted) {
        stretch.end = stretch.candidates.back();
    }
    return stretch;
}

std::vector<Link> load_matching(Connection& db, const LinkFilter& filter, const std::vector<ListCursor>& candidates) {
    if (candidates.empty()) {
        return {};
    }
    std::vector<std::string_view> codes;
    codes.reserve(candidates.size());
    for (const ListCursor& candidate : candidates) {
        codes.push_back(candidate.code);
    }
    const SearchText text(filter.text);
    Sql sql("namespace = ? AND code IN ", filter.space);
    sql.add_list(codes);
    if (!filter.text.empty()) {
        sql.add_sql(text.condition(db.dialect()));
    }
    std::vector<Link> links = select_links(db, sql);
    std::erase_if(links, [&](const Link& link) {
        return link.state == LinkState::deleted || (filter.owner && link.owner != *filter.owner) ||
               (!filter.campaign.empty() && link.campaign != filter.campaign) || !text.is_in(link);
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
    if (!is_utf8(filter.text) || has_control(filter.text)) {
        return {};
    }
    LinkPage page{{}, std::move(after)};
    // One link more than the page holds shows whether there is a next page.
    const std::size_t wanted = limit + 1;
    bool searches = !filter.text.empty() && !filters_by_label(filter);
    std::size_t length = searches ? first_text_stretch : wanted;
    for (std::size_t left = most_links_searched; left > 0;) {
        const Sql index = index_after(db.dialect(), filter, page.next);
        const Stretch stretch =
            searches ? search_stretch(db, filter, index, length, wanted) : list_stretch(db, index, length);
        std::vector<Link> links = load_matching(db, filter, stretch.candidates);
        std::move(links.begin(), links.end(), std::back_inserter(page.links));
        page.next = stretch.end;
        if (page.links.size() > limit) {
            page.links.resize(limit);
            page.next = {page.links.back().created_at, page.links.back().code};
            break;
        }
        if (!page.next) {
            break;
        }
        if (searches && stretch.candidates.size() == wanted) {
            // Wildcards have let other links through and cut the stretch short, as they would again.
            searches = false;
            length = wanted;
        }
        left -= std::min(length, left);
        // Text that the first stretch does not hold at all is rare, and then one long stretch is the quickest.
        length = searches && page.links.empty() ? left : length * 4;
        length = std::min(length, searches ? left : std::min(left, largest_list));
    }
    std::vector<Link*> found;
    for (Link& link : page.links) {
        found.push_back(&link);
    }
    load_clicks(db, found);
    return page;
}

}  // namespace shortlink
