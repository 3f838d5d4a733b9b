#include "api/rest/links/link_replies.hpp"

#include <algorithm>
#include <iterator>
#include <nlohmann/json.hpp>

#include "api/formats/link_json.hpp"
#include "core/fields/reason_json.hpp"
#include "core/fields/version.hpp"

namespace shortlink {
namespace {

LinkReview review_for(const Call& call) { return call.services.link_review(call.request.scope, call.caller); }

Json with_standings(const Call& call, const std::vector<const Link*>& links) {
    const std::vector<Standing> standings = review_for(call).standings(links);
    Json list = Json::array();
    for (std::size_t i = 0; i < links.size(); ++i) {
        list.push_back(link_to_json(*links[i], call.request.scope, standings[i]));
    }
    return list;
}

Response response_with_etag(int status, const Json& json, const Link& link) {
    Response response = json_response(status, json);
    response.headers.push_back({"ETag", etag_of(link)});
    return response;
}

}  // namespace

Json links_to_json(const Call& call, std::span<const Link> links) {
    std::vector<const Link*> each;
    std::ranges::transform(links, std::back_inserter(each), [](const Link& link) { return &link; });
    return with_standings(call, each);
}

Json written_links_to_json(const Call& call, std::span<const WrittenLink> links) {
    std::vector<const Link*> each;
    std::ranges::transform(links, std::back_inserter(each), &WrittenLink::link);
    Json list = with_standings(call, each);
    const std::vector<std::vector<Warning>> warnings = review_for(call).warnings(links);
    for (std::size_t i = 0; i < links.size(); ++i) {
        for (const Warning& warning : warnings[i]) {
            Json json{{"field", warning.field}, {"detail", warning.detail}};
            add_reason(json, "warning", warning.reason);
            list[i]["warnings"].push_back(std::move(json));
        }
    }
    return list;
}

void fill_results(Json& results, Json links) {
    std::size_t next = 0;
    for (Json& result : results) {
        if (result.is_null()) {
            result = std::move(links.at(next++));
        }
    }
}

Response link_response(const Call& call, const Link& link) {
    return response_with_etag(200, links_to_json(call, {&link, 1}).front(), link);
}

Response written_link_response(const Call& call, int status, const WrittenLink& written) {
    return response_with_etag(status, written_links_to_json(call, {&written, 1}).front(), *written.link);
}

}  // namespace shortlink
