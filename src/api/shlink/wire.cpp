#include "api/shlink/wire.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

namespace shortlink::shlink {
namespace {

std::string without_index(const std::string& name) {
    return name.ends_with(']') ? name.substr(0, name.find('[')) : name;
}

Refusal read_date(const Form& query, std::string_view name, Time& time) {
    const std::optional<std::string_view> given = find_field(query, name);
    if (!given) {
        return {};
    }
    // An offset's `+` that was not escaped has become a space.
    std::string text(*given);
    if (const std::size_t space = text.rfind(' '); space != std::string::npos && space > 10) {
        text[space] = '+';
    }
    return assign(time, read_time(text, name));
}

}  // namespace

Response typed_problem(ProblemType type, const std::string& detail, const Json& extra) {
    Json body = extra;
    body["type"] = concat("https://shlink.io/api/error/", type.name);
    body["title"] = type.title;
    body["status"] = type.status;
    body["detail"] = detail;
    Response response = json_response(type.status, body);
    response.content_type = "application/problem+json";
    response.cause = detail;
    return response;
}

Response render_problem(const Problem& problem) {
    const ErrorText text = describe(problem.error);
    const std::string& detail = problem.detail;
    if (problem.error == Error::missing_key) {
        return typed_problem({401, "missing-authentication", "Invalid authorization"}, detail,
                             {{"expectedHeaders", Json::array({"X-Api-Key"})}});
    }
    if (problem.error == Error::wrong_key) {
        return typed_problem({401, "invalid-api-key", "Invalid API key"}, detail, {});
    }
    if (problem.error == Error::not_found && !problem.field.empty()) {
        return typed_problem({404, "short-url-not-found", "Short URL not found"}, detail,
                             {{"shortCode", problem.field}});
    }
    if (text.status == 400) {
        return typed_problem(
            {400, "invalid-data", "Invalid data"}, detail,
            {{"invalidElements", problem.field.empty() ? Json::array() : Json::array({problem.field})}});
    }
    std::string name(text.name);
    std::replace(name.begin(), name.end(), '_', '-');
    Response response = typed_problem({text.status, name, text.title}, detail, {});
    if (text.status == 429 || text.status == 503 || problem.retry_after.count() > 0) {
        response.headers.push_back({"Retry-After", concat(std::max<std::int64_t>(problem.retry_after.count(), 1))});
    }
    return response;
}

Response unsupported(const std::string& detail) {
    return typed_problem({501, "not-supported", "Not supported"}, detail, {});
}

Response tag_not_found(const std::string& tag) {
    return typed_problem({404, "tag-not-found", "Tag not found"}, concat("no link has the tag ", quote(tag)),
                         {{"tag", tag}});
}

Result<Link> find_short_url(const Call& call) {
    const std::string& code = call.arguments.at(0);
    Result<Link> link = call.links().get(code);
    return link ? std::move(link) : Problem{Error::not_found, link.problem().detail, code};
}

std::string own_domain(const Scope& scope) {
    const std::vector<std::string_view> parts = split(scope.base_url, '/');
    return parts.size() > 2 ? std::string(parts[2]) : "";
}

Refusal check_domain(std::string_view domain, const Scope& scope) {
    if (domain.empty() || domain == "DEFAULT" || equals_ignoring_case(domain, own_domain(scope))) {
        return {};
    }
    return field_problem("domain", concat("can only be ", own_domain(scope), " here; call the API on ", quote(domain),
                                          " for the links of that domain"));
}

Result<Form> read_query(const Call& call, std::initializer_list<std::string_view> known) {
    Result<Form> query = parse_query(call.request.query);
    if (!query) {
        return query;
    }
    for (FormField& field : *query) {
        field.name = without_index(field.name);
        if (field.name != "domain" && std::find(known.begin(), known.end(), field.name) == known.end()) {
            return field_problem(field.name, "is not a supported query parameter");
        }
        if (!is_utf8(field.value) || has_control(field.value)) {
            return field_problem(field.name, "must be UTF-8 text without control characters");
        }
    }
    std::erase_if(*query, [](const FormField& field) { return field.value.empty(); });
    const Refusal refusal = check_domain(find_field(*query, "domain").value_or(""), call.request.scope);
    return refusal ? *refusal : std::move(query);
}

std::vector<std::string> values_of(const Form& form, std::string_view name) {
    std::vector<std::string> values;
    for (const FormField& field : form) {
        if (field.name == name) {
            values.push_back(field.value);
        }
    }
    return values;
}

Result<Json> read_body(const Call& call) {
    const std::string_view type = call.request.header("content-type");
    if (!contains(ascii_lower(type), "form") || trim(call.request.body).starts_with('{')) {
        Result<Json> body = call.json();
        return !body || body->is_object() ? std::move(body) : Problem{Error::invalid_request, "send a JSON object"};
    }
    const Result<Form> form = parse_form(type, call.request.body);
    if (!form) {
        return form.problem();
    }
    Json body = Json::object();
    for (const auto& [name, value] : *form) {
        Json& member = body[without_index(name)];
        if (!name.ends_with(']')) {
            member = value;
        } else if (member.is_array()) {
            member.push_back(value);
        } else {
            member = Json::array({value});
        }
    }
    return body;
}

Result<Period> read_period(const Form& query) {
    Period period;
    Refusal refusal = read_date(query, "startDate", period.from);
    refusal = refusal ? refusal : read_date(query, "endDate", period.to);
    // Shlink's end is part of the period.
    period.to = std::min(period.to + std::chrono::seconds(1), latest_time);
    return refusal ? Result<Period>(*refusal) : period;
}

Result<Ordering> read_ordering(const Form& query, std::initializer_list<std::string_view> fields) {
    const std::optional<std::string_view> given = find_field(query, "orderBy");
    if (!given) {
        return Ordering{};
    }
    for (const std::string_view field : fields) {
        if (*given == field || *given == concat(field, "-ASC") || *given == concat(field, "-DESC")) {
            return Ordering{std::string(field), given->ends_with("-DESC")};
        }
    }
    return field_problem("orderBy", concat("must be one of ", join({fields.begin(), fields.end()}, ", "),
                                           ", followed by -ASC or -DESC"));
}

Result<Paging> read_paging(const Form& query, std::optional<std::size_t> default_size) {
    const Result<std::int64_t> page = integer_parameter(query, "page", 1, 1, 1'000'000'000);
    const Result<std::int64_t> size = integer_parameter(query, "itemsPerPage", 0, -1, 1'000'000'000);
    if (!page || !size) {
        return page ? size.problem() : page.problem();
    }
    Paging paging{static_cast<std::size_t>(*page), default_size};
    if (*size != 0) {
        paging.size = *size < 0 ? std::nullopt : std::optional(static_cast<std::size_t>(*size));
    }
    return paging;
}

Response page_response(std::string_view name, Json items, Paging paging, std::uint64_t total) {
    const std::uint64_t size = paging.size.value_or(std::max<std::uint64_t>(total, 1));
    Json body;
    body[name]["pagination"] = {{"currentPage", paging.page},
                                {"pagesCount", std::max<std::uint64_t>((total + size - 1) / size, 1)},
                                {"itemsPerPage", size},
                                {"itemsInCurrentPage", items.size()},
                                {"totalItems", total}};
    body[name]["data"] = std::move(items);
    return json_response(200, body);
}

Json visits_summary(std::uint64_t clicks, std::uint64_t bot_clicks) {
    return {{"total", clicks + bot_clicks}, {"nonBots", clicks}, {"bots", bot_clicks}};
}

std::string format_date(Time time) { return format_time(time).substr(0, 19) + "+00:00"; }

std::string normal_tag(std::string_view tag) {
    std::string normal = is_utf8(tag) ? unicode_lower(trim(tag)) : std::string(tag);
    std::replace(normal.begin(), normal.end(), ' ', '-');
    return normal;
}

bool has_tag(const Link& link, std::string_view tag) {
    return std::find(link.tags.begin(), link.tags.end(), tag) != link.tags.end();
}

}  // namespace shortlink::shlink
