// A tag exists for as long as a link has it, so these routes read and edit the links.
#include <algorithm>
#include <array>
#include <map>
#include <nlohmann/json.hpp>

#include "api/formats/link_json.hpp"
#include "api/shlink/wire.hpp"
#include "core/text/escapes.hpp"
#include "core/text/folding.hpp"
#include "core/text/text.hpp"
#include "core/text/utf8.hpp"
#include "service/access/reach.hpp"

namespace shortlink::shlink {
namespace {

constexpr std::size_t links_retagged_at_once = 500;

struct TagUse {
    std::string tag;
    std::uint64_t links = 0;
    std::uint64_t clicks = 0;
};

// By name.
Result<std::vector<TagUse>> gather_tags(const Call& call, std::string_view search_term, bool with_clicks) {
    std::map<std::string, TagUse> by_name;
    const auto start = [&] { by_name.clear(); };
    const Refusal refusal = call.link_survey().for_each({}, with_clicks, start, [&](const Link& link) {
        for (const std::string& tag : link.tags) {
            TagUse& use = by_name[tag];
            use.tag = tag;
            ++use.links;
            use.clicks += static_cast<std::uint64_t>(link.clicks());
        }
    });
    const SearchText text(search_term);
    std::vector<TagUse> uses;
    for (auto& [tag, use] : by_name) {
        if (text.is_in("#" + fold_for_search(tag))) {
            uses.push_back(std::move(use));
        }
    }
    return refusal ? Result<std::vector<TagUse>>(*refusal) : std::move(uses);
}

void sort_tags(std::vector<TagUse>& uses, const Ordering& order) {
    const auto less = [&](const TagUse& a, const TagUse& b) {
        if (order.field.empty() || order.field == "tag") {
            return a.tag < b.tag;
        }
        return order.field == "shortUrlsCount" ? a.links < b.links : a.clicks < b.clicks;
    };
    std::stable_sort(uses.begin(), uses.end(),
                     [&](const TagUse& a, const TagUse& b) { return order.descending ? less(b, a) : less(a, b); });
}

template <bool WithStats>
Result<Response> list_tags(Call& call) {
    const Result<Form> query = read_query(call, {"page", "itemsPerPage", "searchTerm", "orderBy"});
    const Result<Paging> paging = query.ok() ? read_paging(*query, std::nullopt) : query.problem();
    const Result<Ordering> order =
        paging.ok() ? read_ordering(*query, {"tag", "shortUrlsCount", "visits", "nonBotVisits"}) : paging.problem();
    Result<std::vector<TagUse>> uses =
        order.ok() ? gather_tags(call, find_field(*query, "searchTerm").value_or(""),
                                 WithStats || order->field == "visits" || order->field == "nonBotVisits")
                   : order.problem();
    if (!uses.ok()) {
        return uses.problem();
    }
    sort_tags(*uses, *order);
    const Window window = paging->size || paging->page > 1 ? paging->window() : Window{0, uses->size()};
    Json items = Json::array();
    for (std::size_t i = window.skip; i < std::min(window.end(), uses->size()); ++i) {
        const TagUse& use = (*uses)[i];
        items.push_back(WithStats ? Json{{"tag", use.tag},
                                         {"shortUrlsCount", use.links},
                                         {"visitsSummary", visits_summary(use.clicks, 0)}}
                                  : Json(use.tag));
    }
    return page_response("tags", std::move(items), *paging, uses->size());
}

// Of the links that the caller may change.
Result<LinkPage> links_with_tag(const Call& call, const std::string& tag, std::size_t limit,
                                const std::optional<ListCursor>& after = {}) {
    const LinkFilter filter{.space = {}, .owners = owners_for(call.caller, Needs::write), .tag = tag};
    Result<LinkPage> page = call.links().list(filter, after, limit);
    // Others' links with the tag can leave a page empty.
    while (page.ok() && page->links.empty() && page->next) {
        page = call.links().list(filter, page->next, limit);
    }
    return page;
}

// Takes the `old` tag off all links, and puts `replacement` on unless it is empty.
Refusal retag(const Call& call, const std::string& old, const std::string& replacement) {
    const auto change = [&](Link& link) {
        std::vector<std::string> tags = link.tags;
        std::ranges::replace(tags, old, replacement);
        std::erase(tags, "");
        return apply_patch({{"tags", tags}}, call.caller, link);
    };
    std::optional<ListCursor> after;
    do {
        const Result<LinkPage> page = links_with_tag(call, old, links_retagged_at_once, after);
        if (!page.ok()) {
            return page.problem();
        }
        std::vector<std::string> codes;
        std::ranges::transform(page->links, std::back_inserter(codes), &Link::code);
        for (const Result<Link>& edited : call.links().edit_all(codes, change)) {
            if (!edited.ok() && edited.problem().error != Error::not_found) {
                return edited.problem();
            }
        }
        after = page->next;
    } while (after);
    return {};
}

Result<std::string> read_tag_name(const Json& body, std::string_view field) {
    Result<std::string> name = read_line(body.value(field, Json("")), field, 255);
    return name.ok() && trim(*name).empty() ? field_problem(field, "is required") : std::move(name);
}

Result<Response> rename_tag(Call& call) {
    const Result<Form> query = read_query(call, {});
    const Result<Json> body = query.ok() ? read_body(call) : query.problem();
    if (const Refusal refusal = body.ok() ? check_object(*body, "", {"oldName", "newName"}) : body.problem()) {
        return *refusal;
    }
    const Result<std::string> old_name = read_tag_name(*body, "oldName");
    const Result<std::string> new_name = old_name.ok() ? read_tag_name(*body, "newName") : old_name.problem();
    const Result<LinkPage> holders = new_name.ok() ? links_with_tag(call, *old_name, 1) : new_name.problem();
    const Result<LinkPage> rivals = holders.ok() ? links_with_tag(call, *new_name, 1) : holders.problem();
    if (!rivals.ok()) {
        return rivals.problem();
    }
    if (holders->links.empty()) {
        return tag_not_found(*old_name);
    }
    if (*new_name != *old_name && !rivals->links.empty()) {
        return typed_problem({409, "tag-conflict", "Tag conflict"}, concat("the tag ", quote(*new_name), " is in use"),
                             *body);
    }
    return no_content_unless(retag(call, *old_name, *new_name));
}

Result<Response> delete_tags(Call& call) {
    const Result<Form> query = read_query(call, {"tags"});
    if (!query.ok()) {
        return query.problem();
    }
    for (const std::string& tag : values_of(*query, "tags")) {
        if (Refusal refusal = tag.empty() ? Refusal() : retag(call, tag, "")) {
            return *refusal;
        }
    }
    return Response{204};
}

}  // namespace

std::span<const Route> tag_routes() {
    static constexpr std::array routes{
        Route{"GET", "tags", Needs::read, list_tags<false>},
        Route{"PUT", "tags", Needs::write, rename_tag},
        Route{"DELETE", "tags", Needs::write, delete_tags},
        Route{"GET", "tags/stats", Needs::read, list_tags<true>},
    };
    return routes;
}

}  // namespace shortlink::shlink
