#include "service/links/link_survey.hpp"

#include <algorithm>
#include <tuple>

#include "core/base/crypto.hpp"
#include "core/text/text.hpp"
#include "service/access/reach.hpp"
#include "service/links/pasted_url.hpp"
#include "store/statistics/ranking.hpp"
#include "store/tables/clicks/link_counts.hpp"
#include "store/tables/links/link_search.hpp"
#include "store/tables/links/link_table.hpp"

namespace shortlink {
namespace {

constexpr std::size_t survey_step = 1000;
// Bounds the memory for a page far down a list, which is reached in several passes.
constexpr std::size_t most_places_in_pass = 200'000;
// Among more links than this, the most clicked are taken from the ranking of the last fold.
constexpr std::uint64_t most_links_ranked_exactly = 200'000;

// Fills in what only the store knows, for many outlines at a time.
void survey_outlines(Connection& db, SearchIndex& index, const LinkQuestion& question, bool with_clicks,
                     const std::function<void()>& start, const std::function<void(const Link&)>& take) {
    std::vector<Link> held;
    const auto flush = [&] {
        std::vector<std::string> limited;
        for (const Link& link : held) {
            if (question.without_used_up && link.max_clicks > 0) {
                limited.push_back(link.key());
            }
        }
        const LinksByKey stored = load_links(db, limited);
        std::erase_if(held, [&](const Link& link) {
            const auto found = stored.find(link.key());
            return found != stored.end() && found->second.is_used_up();
        });
        if (with_clicks && !held.empty()) {
            load_clicks(db, held);
        }
        std::ranges::for_each(std::exchange(held, {}), std::cref(take));
    };
    const auto start_over = [&] {
        held.clear();
        start();
    };
    index.survey(db, question.filter, start_over, [&](const Link& link) {
        if (question.keeps && !question.keeps(link)) {
            return;
        }
        if (!with_clicks && !(question.without_used_up && link.max_clicks > 0)) {
            return take(link);
        }
        held.push_back(link);
        if (held.size() == survey_step) {
            flush();
        }
    });
    flush();
}

// Where a link stands in an order.
struct SortPlace {
    std::int64_t number = 0;
    std::string text{};
    PreciseTime created_at;
    std::string code;
};

SortPlace sort_place_of(const Link& link, const LinkQuestion& question, std::uint64_t lot) {
    SortPlace place{.created_at = link.created_at, .code = link.code};
    switch (question.order) {
        case LinkOrder::creation: {
            const bool is_named = question.descending && std::ranges::count(question.filter.named.codes, link.code) > 0;
            place.number = is_named ? INT64_MAX : link.created_at.time_since_epoch().count();
            break;
        }
        case LinkOrder::code: place.text = link.code; break;
        case LinkOrder::url: place.text = link.url; break;
        case LinkOrder::title: place.text = link.title; break;
        case LinkOrder::clicks: place.number = link.clicks(); break;
        case LinkOrder::chance:
            place.number = static_cast<std::int64_t>(std::hash<std::string>()(concat(lot, link.code)));
            break;
    }
    return place;
}

// The codes in the window, and how many links there are in all.
std::pair<std::vector<std::string>, std::uint64_t> sort_codes(Connection& db, SearchIndex& index,
                                                              const LinkQuestion& question, Window window) {
    const auto comes_before = [&](const SortPlace& a, const SortPlace& b) {
        if (const auto order = std::tie(a.number, a.text) <=> std::tie(b.number, b.text); order != 0) {
            return question.descending ? order > 0 : order < 0;
        }
        return std::tie(a.created_at, a.code) > std::tie(b.created_at, b.code);
    };
    const std::uint64_t lot = random_number();
    for (std::optional<SortPlace> passed;;) {
        const bool is_last_pass = window.skip < most_places_in_pass;
        const std::size_t wanted = is_last_pass ? window.end() : most_places_in_pass;
        std::vector<SortPlace> best;  // A heap, with the last in the order on top.
        std::uint64_t total = 0;
        const auto start = [&] {
            best.clear();
            total = 0;
        };
        survey_outlines(db, index, question, question.order == LinkOrder::clicks, start, [&](const Link& link) {
            ++total;
            SortPlace place = sort_place_of(link, question, lot);
            if ((!passed || comes_before(*passed, place)) &&
                (best.size() < wanted || comes_before(place, best.front()))) {
                best.push_back(std::move(place));
                std::ranges::push_heap(best, comes_before);
            }
            if (best.size() > wanted) {
                std::ranges::pop_heap(best, comes_before);
                best.pop_back();
            }
        });
        if (!is_last_pass && best.size() == wanted) {
            passed = std::move(best.front());
            window.skip -= wanted;
            continue;
        }
        std::ranges::sort_heap(best, comes_before);
        std::vector<std::string> codes;
        for (std::size_t i = window.skip; i < best.size(); ++i) {
            codes.push_back(std::move(best[i].code));
        }
        return {std::move(codes), total};
    }
}

std::vector<Link> load_in_order(Connection& db, const LinkFilter& filter, const std::vector<std::string>& codes) {
    std::vector<std::string> keys;
    for (const std::string& code : codes) {
        keys.push_back(link_key(filter.space, code));
    }
    LinksByKey stored = load_links(db, keys);
    std::vector<Link> links;
    for (const std::string& key : keys) {
        const auto found = stored.find(key);
        if (found != stored.end() && found->second.state != LinkState::deleted &&
            filter.owners.include(found->second.owner)) {
            links.push_back(std::move(found->second));
        }
    }
    load_clicks(db, links);
    return links;
}

// The first pages of two orders, where no filter applies, come from the store's own indexes.
std::optional<SurveyedLinks> read_first_pages(Connection& db, SearchIndex& index, const LinkQuestion& question,
                                              Window window) {
    const LinkFilter& filter = question.filter;
    if (filter.is_narrower_than_owner() || question.keeps || question.without_used_up || !question.descending ||
        window.end() > 2 * survey_step) {
        return std::nullopt;
    }
    SurveyedLinks found{{}, count_links(db, filter.space, filter.owners)};
    if (question.order == LinkOrder::creation) {
        found.links = search_links(db, filter, std::nullopt, window.end()).links;
    } else if (question.order == LinkOrder::clicks && found.total > most_links_ranked_exactly) {
        found.links = rank_links(db, index, filter, std::nullopt, window.end()).links;
    }
    if (found.links.size() < std::min<std::uint64_t>(found.total, window.end())) {
        return std::nullopt;
    }
    found.links.erase(found.links.begin(),
                      found.links.begin() + static_cast<std::ptrdiff_t>(std::min(window.skip, found.links.size())));
    return found;
}

}  // namespace

Result<SurveyedLinks> LinkSurvey::select(LinkQuestion question, Window window) const {
    if (Refusal refusal = assign(question.filter, narrowed(question.filter, scope_, caller_))) {
        return *refusal;
    }
    question.filter.named = link_named_by(question.filter.text, scope_);
    window.limit = std::min(window.limit, most_links_in_reply + 1);
    return parts_.store.run(Purpose::general, [&](Connection& db) -> Result<SurveyedLinks> {
        if (std::optional<SurveyedLinks> found = read_first_pages(db, parts_.index, question, window)) {
            return std::move(*found);
        }
        const auto [codes, total] = sort_codes(db, parts_.index, question, window);
        if (codes.size() > most_links_in_reply) {
            return Problem{Error::invalid_request, concat("one reply cannot hold more than ", most_links_in_reply,
                                                          " links; ask for smaller pages")};
        }
        return SurveyedLinks{load_in_order(db, question.filter, codes), total};
    });
}

Refusal LinkSurvey::for_each(const LinkFilter& filter, bool with_clicks, const std::function<void()>& start,
                             const std::function<void(const Link&)>& take) const {
    LinkQuestion question;
    if (Refusal refusal = assign(question.filter, narrowed(filter, scope_, caller_))) {
        return refusal;
    }
    parts_.store.run(Purpose::general,
                     [&](Connection& db) { survey_outlines(db, parts_.index, question, with_clicks, start, take); });
    return {};
}

}  // namespace shortlink
