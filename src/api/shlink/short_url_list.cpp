#include "api/shlink/short_url_list.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "api/shlink/short_url_json.hpp"
#include "api/shlink/wire.hpp"

namespace shortlink::shlink {
namespace {

using LinkTest = std::function<bool(const Link&)>;

struct TagTest {
    std::vector<std::string> tags;
    bool needs_all = false;

    // Tags that came through the REST API are not in Shlink's normal form, so both spellings count.
    bool operator()(const Link& link) const {
        const auto has = [&](const std::string& tag) { return has_tag(link, tag) || has_tag(link, normal_tag(tag)); };
        return needs_all ? std::all_of(tags.begin(), tags.end(), has) : std::any_of(tags.begin(), tags.end(), has);
    }
};

Result<TagTest> read_tag_test(const Form& query, const std::string& name) {
    const std::string_view mode = find_field(query, name + "Mode").value_or("any");
    if (mode != "any" && mode != "all") {
        return field_problem(name + "Mode", "must be any or all");
    }
    return TagTest{values_of(query, name), mode == "all"};
}

bool mentions(const Link& link, const std::string& lower_term) {
    const auto has_term = [&](const std::string& text) { return contains(unicode_lower(text), lower_term); };
    return has_term(link.code) || has_term(link.url) || has_term(link.title) ||
           std::any_of(link.tags.begin(), link.tags.end(), has_term);
}

std::vector<LinkTest> plain_tests(const Form& query, Period period) {
    std::vector<LinkTest> tests;
    if (const std::optional<std::string_view> term = find_field(query, "searchTerm")) {
        tests.emplace_back([lower = unicode_lower(*term)](const Link& link) { return mentions(link, lower); });
    }
    if (find_field(query, "startDate") || find_field(query, "endDate")) {
        tests.emplace_back([period](const Link& link) {
            return whole_seconds(link.created_at) >= period.from && whole_seconds(link.created_at) < period.to;
        });
    }
    if (find_field(query, "excludeMaxVisitsReached").value_or("false") != "false") {
        tests.emplace_back([](const Link& link) { return !link.is_used_up(); });
    }
    if (find_field(query, "excludePastValidUntil").value_or("false") != "false") {
        tests.emplace_back(
            [now = current_time()](const Link& link) { return !link.expires_at || now < *link.expires_at; });
    }
    return tests;
}

Refusal read_filters(const Form& query, LinkQuestion& question) {
    Period period;
    TagTest wanted;
    TagTest unwanted;
    for (const Refusal& refusal : {assign(period, read_period(query)), assign(wanted, read_tag_test(query, "tags")),
                                   assign(unwanted, read_tag_test(query, "excludeTags"))}) {
        if (refusal) {
            return refusal;
        }
    }
    std::vector<LinkTest> tests = plain_tests(query, period);
    if (!wanted.tags.empty()) {
        const std::string& first = wanted.tags.front();
        question.tag = (wanted.needs_all || wanted.tags.size() == 1) && first == normal_tag(first) ? first : "";
        tests.emplace_back(wanted);
    }
    if (!unwanted.tags.empty()) {
        tests.emplace_back(std::not_fn(unwanted));
    }
    if (!tests.empty()) {
        question.keeps = [tests = std::move(tests)](const Link& link) {
            return std::all_of(tests.begin(), tests.end(), [&](const LinkTest& test) { return test(link); });
        };
    }
    return {};
}

bool comes_before(std::string_view field, const Link& a, const Link& b) {
    if (field == "dateCreated") {
        return a.created_at < b.created_at;
    }
    if (field == "shortCode") {
        return a.code < b.code;
    }
    if (field == "longUrl") {
        return a.url < b.url;
    }
    return field == "title" ? a.title < b.title : a.clicks() < b.clicks();
}

Refusal read_order(const Form& query, LinkQuestion& question) {
    const Result<Ordering> order =
        read_ordering(query, {"dateCreated", "shortCode", "longUrl", "title", "visits", "nonBotVisits"});
    if (!order) {
        return order.problem();
    }
    if (!order->field.empty() && !(order->field == "dateCreated" && order->descending)) {
        question.less = [by = *order](const Link& a, const Link& b) {
            return by.descending ? comes_before(by.field, b, a) : comes_before(by.field, a, b);
        };
    }
    return {};
}

}  // namespace

Result<Response> list_short_urls(Call& call) {
    const Result<Form> query =
        read_query(call, {"page", "itemsPerPage", "searchTerm", "tags", "tagsMode", "excludeTags", "excludeTagsMode",
                          "orderBy", "startDate", "endDate", "excludeMaxVisitsReached", "excludePastValidUntil"});
    if (!query) {
        return query.problem();
    }
    Paging paging;
    LinkQuestion question;
    for (const Refusal& refusal :
         {assign(paging, read_paging(*query, 10)), read_filters(*query, question), read_order(*query, question)}) {
        if (refusal) {
            return *refusal;
        }
    }
    const Result<SurveyedLinks> found =
        LinkSurvey(call.node, call.request.scope, call.caller).select(question, paging.window());
    if (!found) {
        return found.problem();
    }
    Json items = Json::array();
    for (const Link& link : found->links) {
        items.push_back(short_url_to_json(link, call.request.scope, 0));
    }
    return page_response("shortUrls", std::move(items), paging, found->total);
}

}  // namespace shortlink::shlink
