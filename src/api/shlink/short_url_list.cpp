#include "api/shlink/short_url_list.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "api/shlink/short_url_json.hpp"
#include "api/shlink/wire.hpp"
#include "core/link/listing.hpp"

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

Result<std::vector<LinkTest>> read_time_tests(const Form& query, Period period) {
    const Result<bool> without_expired = boolean_parameter(query, "excludePastValidUntil", false);
    if (!without_expired.ok()) {
        return without_expired.problem();
    }
    std::vector<LinkTest> tests;
    if (find_field(query, "startDate") || find_field(query, "endDate")) {
        tests.emplace_back([period](const Link& link) {
            return whole_seconds(link.created_at) >= period.from && whole_seconds(link.created_at) < period.to;
        });
    }
    if (*without_expired) {
        tests.emplace_back(
            [now = current_time()](const Link& link) { return !link.expires_at || now < *link.expires_at; });
    }
    return tests;
}

Refusal read_filters(const Form& query, LinkQuestion& question) {
    Period period;
    TagTest wanted;
    TagTest unwanted;
    for (const Refusal& refusal :
         {assign(period, read_period(query)), assign(wanted, read_tag_test(query, "tags")),
          assign(unwanted, read_tag_test(query, "excludeTags")),
          assign(question.without_used_up, boolean_parameter(query, "excludeMaxVisitsReached", false))}) {
        if (refusal) {
            return refusal;
        }
    }
    std::vector<LinkTest> tests;
    if (Refusal refusal = assign(tests, read_time_tests(query, period))) {
        return refusal;
    }
    question.filter.text = text_parameter(query, "searchTerm");
    if (!wanted.tags.empty()) {
        const std::string& first = wanted.tags.front();
        question.filter.tag = (wanted.needs_all || wanted.tags.size() == 1) && first == normal_tag(first) ? first : "";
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

LinkOrder order_by_field(std::string_view field) {
    if (field == "dateCreated") {
        return LinkOrder::creation;
    }
    if (field == "shortCode") {
        return LinkOrder::code;
    }
    if (field == "longUrl") {
        return LinkOrder::url;
    }
    return field == "title" ? LinkOrder::title : LinkOrder::clicks;
}

Refusal read_order(const Form& query, LinkQuestion& question) {
    const Result<Ordering> order =
        read_ordering(query, {"dateCreated", "shortCode", "longUrl", "title", "visits", "nonBotVisits"});
    if (!order.ok()) {
        return order.problem();
    }
    if (!order->field.empty()) {
        question.order = order_by_field(order->field);
        question.descending = order->descending;
    }
    return {};
}

}  // namespace

Result<Response> list_short_urls(Call& call) {
    const Result<Form> query =
        read_query(call, {"page", "itemsPerPage", "searchTerm", "tags", "tagsMode", "excludeTags", "excludeTagsMode",
                          "orderBy", "startDate", "endDate", "excludeMaxVisitsReached", "excludePastValidUntil"});
    if (!query.ok()) {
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
    const Result<SurveyedLinks> found = call.link_survey().select(question, paging.window());
    if (!found.ok()) {
        return found.problem();
    }
    Json items = Json::array();
    for (const Link& link : found->links) {
        items.push_back(short_url_to_json(link, call.request.scope, 0));
    }
    return page_response("shortUrls", std::move(items), paging, found->total);
}

}  // namespace shortlink::shlink
