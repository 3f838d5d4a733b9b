// Listing links, newest first, by keyset paging. Not on the event loop.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/link.hpp"
#include "store/connection.hpp"

namespace shortlink {

// Empty strings do not filter.
struct LinkFilter {
    std::string space;
    std::optional<std::string> owner{};
    std::string tag{};
    std::string campaign{};
    std::string text{};  // Part of the code, the URL, the title or a tag, in any case.
};

// The last link that a page looked at.
struct ListCursor {
    PreciseTime created_at;
    std::string code;
};

// As text that needs no escaping in a query string.
std::string format_cursor(const ListCursor& cursor);
std::optional<ListCursor> parse_cursor(std::string_view text);

struct LinkPage {
    std::vector<Link> links;
    std::optional<ListCursor> next;
};

// Filters that no index serves make a call look at this many links at most. So a page can be short, or
// empty, and still have a next one.
inline constexpr std::size_t most_links_searched = 100'000;

LinkPage search_links(Connection& db, const LinkFilter& filter, std::optional<ListCursor> after, std::size_t limit);

}  // namespace shortlink
