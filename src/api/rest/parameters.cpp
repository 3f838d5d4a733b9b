#include "api/rest/parameters.hpp"

#include <nlohmann/json.hpp>

#include "api/http/query.hpp"
#include "core/base/json.hpp"
#include "core/text/text.hpp"
#include "core/text/utf8.hpp"

namespace shortlink {

LinkFilter read_link_filter(const Form& query) {
    return {.space = "",
            .owners = Owners::one_or_all(optional_parameter(query, "owner")),
            .tag = text_parameter(query, "tag"),
            .campaign = text_parameter(query, "campaign"),
            .channel = text_parameter(query, "channel"),
            .external_id = text_parameter(query, "external_id"),
            .text = text_parameter(query, "q"),
            .most_bytes = std::size_t{8} << 20U};
}

Refusal check_body_is_file(const Request& request) {
    if (ascii_lower(request.header("content-type")).starts_with("multipart/")) {
        return Problem{Error::invalid_request,
                       "send the file itself as the body, as curl --data-binary does, not a form"};
    }
    return {};
}

Refusal read_period(const Form& query, Period& period, const Calendar& calendar) {
    for (const auto& [name, time] : {std::pair("from", &period.from), std::pair("to", &period.to)}) {
        if (const std::optional<std::string_view> text = find_field(query, name)) {
            if (Refusal refusal = assign(*time, read_time(Json(*text), name))) {
                return refusal;
            }
            if (trim(*text).size() == std::string_view("2031-01-31").size()) {
                *time = calendar.start_of_date(std::chrono::floor<std::chrono::days>(*time));
            }
        }
    }
    return period.from <= period.to ? Refusal()
                                    : field_problem("from", "must not be later than \"to\"").because("not_before_end");
}

}  // namespace shortlink
