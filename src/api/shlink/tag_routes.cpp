// A tag exists for as long as a link has it, so these routes read and edit the links.
#include <algorithm>
#include <array>
#include <map>
#include <nlohmann/json.hpp>

#include "api/link_json.hpp"
#include "api/shlink/wire.hpp"

namespace shortlink::shlink {
namespace {

// Each link takes a commit of its own.
constexpr std::size_t most_links_retagged = 2000;

struct TagUse {
    std::string tag;
    std::uint64_t links = 0;
    std::uint64_t clicks = 0;
};

// By name.
Result<std::vector<TagUse>> gather_tags(const Call& call, std::string_view search_term) {
    std::map<std::string, TagUse> by_name;
    const Refusal refusal = LinkSurvey(call.node, call.request.scope, call.caller).for_each({}, [&](const Link& link) {
        for (const std::string& tag : link.tags) {
            TagUse& use = by_name.try_emplace(tag, TagUse{tag}).first->second;
            ++use.links;
            use.clicks += static_cast<std::uint64_t>(link.clicks());
        }
    });
    std::vector<TagUse> uses;
    for (auto& [tag, use] : by_name) {
        if (contains(unicode_lower(tag), unicode_lower(search_term))) {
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
    const Result<Paging> paging = query ? read_paging(*query, std::nullopt) : query.problem();
    const Result<Ordering> order =
        paging ? read_ordering(*query, {"tag", "shortUrlsCount", "visits", "nonBotVisits"}) : paging.problem();
    Result<std::vector<TagUse>> uses =
        order ? gather_tags(call, find_field(*query, "searchTerm").value_or("")) : order.problem();
    if (!uses) {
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

// Up to one more than `most`, which shows that there are too many.
Result<LinkPage> links_with_tag(const Call& call, const std::string& tag, std::size_t most = most_links_retagged) {
    LinkFilter filter;
    filter.tag = tag;
    return call.links().list(filter, std::nullopt, most + 1);
}

// Takes the `old` tags off the links, and puts `replacement` on unless it is empty.
Result<Response> retag(const Call& call, const std::vector<Link>& links, const std::vector<std::string>& old,
                       const std::string& replacement) {
    if (links.size() > most_links_retagged) {
        return unsupported(concat("changing the tags of more than ", most_links_retagged,
                                  " links at once is not supported; edit the links through the REST API"));
    }
    const auto change = [&](Link& link) {
        std::vector<std::string> tags = link.tags;
        std::replace_if(
            tags.begin(), tags.end(),
            [&](const std::string& tag) { return std::find(old.begin(), old.end(), tag) != old.end(); }, replacement);
        std::erase(tags, "");
        return apply_patch({{"tags", tags}}, call.caller, link);
    };
    for (const Link& link : links) {
        const Result<Link> edited = call.links().edit(link.code, change);
        if (!edited && edited.problem().error != Error::not_found) {
            return edited.problem();
        }
    }
    return Response{204};
}

Result<std::string> read_tag_name(const Json& body, std::string_view field) {
    Result<std::string> name = read_line(body.value(field, Json("")), field, 255);
    return name && trim(*name).empty() ? field_problem(field, "is required") : std::move(name);
}

Result<Response> rename_tag(Call& call) {
    const Result<Form> query = read_query(call, {});
    const Result<Json> body = query ? read_body(call) : query.problem();
    if (const Refusal refusal = body ? check_object(*body, "", {"oldName", "newName"}) : body.problem()) {
        return *refusal;
    }
    const Result<std::string> old_name = read_tag_name(*body, "oldName");
    const Result<std::string> new_name = old_name ? read_tag_name(*body, "newName") : old_name.problem();
    const Result<LinkPage> holders = new_name ? links_with_tag(call, *old_name) : new_name.problem();
    const Result<LinkPage> rivals = holders ? links_with_tag(call, *new_name, 0) : holders.problem();
    if (!rivals) {
        return rivals.problem();
    }
    if (holders->links.empty()) {
        return tag_not_found(*old_name);
    }
    if (*new_name != *old_name && !rivals->links.empty()) {
        return typed_problem({409, "tag-conflict", "Tag conflict"}, concat("the tag ", quote(*new_name), " is in use"),
                             *body);
    }
    return retag(call, holders->links, {*old_name}, *new_name);
}

Result<Response> delete_tags(Call& call) {
    const Result<Form> query = read_query(call, {"tags"});
    if (!query) {
        return query.problem();
    }
    const std::vector<std::string> tags = values_of(*query, "tags");
    std::vector<Link> links;
    for (std::size_t i = 0; i < tags.size() && links.size() <= most_links_retagged; ++i) {
        const Result<LinkPage> holders = links_with_tag(call, tags[i]);
        if (!holders) {
            return holders.problem();
        }
        links.insert(links.end(), holders->links.begin(), holders->links.end());
    }
    return retag(call, links, tags, "");
}

}  // namespace

std::span<const Route> tag_routes() {
    static constexpr std::array routes{
        Route{"GET", "tags", Needs::key, list_tags<false>},
        Route{"PUT", "tags", Needs::key, rename_tag},
        Route{"DELETE", "tags", Needs::key, delete_tags},
        Route{"GET", "tags/stats", Needs::key, list_tags<true>},
    };
    return routes;
}

}  // namespace shortlink::shlink
