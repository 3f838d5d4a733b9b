// Which links a listing holds, and how text is searched for in a link. Any thread.
#pragma once

#include <compare>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/link/link.hpp"

namespace shortlink {

class SearchText;

// Users and teams. The empty name stands for the links that have no owner.
class Owners {
public:
    // All of them.
    Owners() = default;
    // There is at least one name, and none is repeated.
    explicit Owners(std::vector<std::string> names) : names_(std::move(names)) {}
    static Owners one_or_all(const std::optional<std::string>& name) { return name ? Owners({*name}) : Owners(); }

    bool are_all() const { return names_.empty(); }
    bool include(std::string_view owner) const;
    const std::vector<std::string>& names() const { return names_; }

private:
    std::vector<std::string> names_;
};

// The link of a short URL that was given as the text to look for: the first of these codes that there is.
struct NamedLink {
    std::vector<std::string> codes{};
    bool in_any_case = false;
};

// Empty strings do not filter.
struct LinkFilter {
    std::string space;
    Owners owners{};
    std::string tag{};
    std::string campaign{};
    std::string channel{};
    std::string external_id{};
    std::string url{};
    std::string text{};  // Part of the code, the URL, the title or a tag.
    NamedLink named{};   // It passes without holding the text.
    bool oldest_first = false;
    std::optional<std::size_t> most_bytes{};  // A page of large links ends early, after about this much.

    bool is_narrower_than_owner() const {
        return !tag.empty() || !campaign.empty() || !channel.empty() || !url.empty() || !external_id.empty() ||
               !text.empty();
    }
    // For a link of the namespace. `search` is made of `text`. A deleted link never passes.
    bool passes(const Link& link, const SearchText& search) const;
};

// The last link that a page looked at.
struct ListCursor {
    PreciseTime created_at;
    std::string code;
};

// Stands before the first link in the filter's order.
ListCursor start_of_listing(const LinkFilter& filter);

struct LinkPage {
    std::vector<Link> links;
    std::optional<ListCursor> next;
};

// The same two for a listing by clicks.
struct RankCursor {
    std::int64_t clicks = 0;
    std::string code;

    auto operator<=>(const RankCursor&) const = default;
};

struct RankedPage {
    std::vector<Link> links;
    std::optional<RankCursor> next;
};

// All of a link that a search looks at, without the differences of case and accents.
struct SearchableText {
    explicit SearchableText(const Link& link);

    std::string url;  // As people read it: with no escapes, and with its host in Unicode.
    std::string title;
    std::string other;  // A line each for the code, for `#tag`, and for a URL with its host in punycode.
};

// Text to look for in a link.
class SearchText {
public:
    explicit SearchText(std::string_view text);

    bool is_in(const Link& link) const;
    // For one member of a SearchableText.
    bool is_in(std::string_view searchable) const;

    // Any of these may match: the text as it was typed, and without its percent escapes.
    const std::vector<std::string>& forms() const { return forms_; }

private:
    std::vector<std::string> forms_;
};

}  // namespace shortlink
