// Numbered pages, other orders and totals over one caller's links, which the APIs of other shorteners promise and no
// index serves. The work is bounded, and more is refused. Any thread but the event loop; throws StoreError.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "service/links.hpp"

namespace shortlink {

inline constexpr std::size_t most_links_surveyed = 50'000;

struct Window {
    std::size_t skip = 0;
    std::size_t limit = most_links_surveyed;

    std::size_t end() const { return skip + limit; }
};

struct LinkQuestion {
    std::string tag{};                                     // If set, only links that have it are read.
    std::function<bool(const Link&)> keeps{};              // By default all.
    std::function<bool(const Link&, const Link&)> less{};  // By default, and among equals, newest first.
};

struct SurveyedLinks {
    std::vector<Link> links;  // Those in the window.
    std::uint64_t total = 0;
};

class LinkSurvey {
public:
    LinkSurvey(Node& node, const Scope& scope, const Caller& caller) : node_(node), scope_(scope), caller_(caller) {}

    // Reads no link.
    std::uint64_t count();

    // With no tag, filter or order it reads only up to the window's end, so it works on any number of links.
    Result<SurveyedLinks> select(const LinkQuestion& question, Window window);

    // Hands over every link, or every link with `tag`, newest first.
    Refusal for_each(const std::string& tag, const std::function<void(Link&)>& take);

private:
    // Stops after `most`, and tells whether that was all.
    Result<bool> walk(const std::string& tag, std::size_t most, const std::function<void(Link&)>& take);

    Node& node_;
    const Scope& scope_;
    const Caller& caller_;
};

}  // namespace shortlink
