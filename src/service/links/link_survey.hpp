// Numbered pages, other orders and totals over one caller's links, which the APIs of other shorteners promise. They go
// through the search index, so their time grows with the number of links that pass the filter. Any thread but the event
// loop; throws StoreError.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "service/links/links.hpp"

namespace shortlink {

inline constexpr std::size_t most_links_in_reply = 100'000;

struct Window {
    std::size_t skip = 0;
    std::size_t limit = 0;

    std::size_t end() const { return skip + limit; }
};

enum class LinkOrder { creation, code, url, title, clicks, chance };

// The functions are given only outlines of links: see SearchIndex::survey().
struct LinkQuestion {
    LinkFilter filter{};
    std::function<bool(const Link&)> keeps{};  // By default all.
    bool without_used_up = false;
    LinkOrder order = LinkOrder::creation;  // Among equals, newest first.
    bool descending = true;
};

struct SurveyedLinks {
    std::vector<Link> links;  // Those in the window.
    std::uint64_t total = 0;
};

class LinkSurvey {
public:
    LinkSurvey(const LinkParts& parts, const Scope& scope, const Caller& caller)
        : parts_(parts), scope_(scope), caller_(caller) {}

    Result<SurveyedLinks> select(LinkQuestion question, Window window) const;

    // Hands over the outlines of all links that pass, in any order. `start` is as for SearchIndex::survey().
    Refusal for_each(const LinkFilter& filter, bool with_clicks, const std::function<void()>& start,
                     const std::function<void(const Link&)>& take) const;

private:
    LinkParts parts_;
    const Scope& scope_;
    const Caller& caller_;
};

}  // namespace shortlink
