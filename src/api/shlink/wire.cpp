#include "api/shlink/wire.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/link/url.hpp"
#include "core/text/escapes.hpp"
#include "core/text/text.hpp"
#include "core/text/utf8.hpp"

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

std::string sent_domain_name(const Call& call) {
    const std::vector<std::string>& path = call.request.path;
    if (path.size() >= 3 && path.end()[-3] == "domains" && call.arguments == std::vector{path.end()[-2]}) {
        return call.arguments[0];
    }
    if (const Result<Form> query = parse_query(call.request.query); query.ok() && find_field(*query, "domain")) {
        return text_parameter(*query, "domain");
    }
    const Result<Json> body = read_body(call);
    const Json name = body.ok() ? body->value("domain", Json()) : Json();
    return name.is_string() ? name.get<std::string>() : "";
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

Response render_problem(const Request& /*request*/, const Problem& problem) {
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
    return typed_problem({text.status, name, text.title}, detail, {});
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
    return link.ok() ? std::move(link) : Problem{Error::not_found, link.problem().detail, code};
}

std::string domain_name(std::string_view base_url) {
    const std::optional<UrlParts> parts = split_url(base_url);
    return parts ? concat(parts->host, parts->port) : "";
}

const Domain* named_domain(const Call& call) {
    const std::vector<Domain>& domains = call.request.scope.domains;
    const std::string name = domains.size() > 1 ? sent_domain_name(call) : "";
    const auto found = std::ranges::find_if(
        domains, [&](const Domain& domain) { return equals_ignoring_case(name, domain_name(domain.base_url)); });
    return found != domains.end() ? &*found : nullptr;
}

Refusal check_domain(std::string_view domain, const Scope& scope) {
    const std::string own = domain_name(scope.base_url);
    if (domain.empty() || domain == "DEFAULT" || equals_ignoring_case(domain, own)) {
        return {};
    }
    return field_problem("domain", concat("is ", quote(domain), ", but this request is for ", own,
                                          "; the API reaches other domains only by shortlink_domain"));
}

Result<Form> read_query(const Call& call, std::initializer_list<std::string_view> known) {
    Result<Form> query = parse_query(call.request.query);
    if (!query.ok()) {
        return query;
    }
    for (FormField& field : *query) {
        field.name = without_index(field.name);
    }
    std::vector<std::string_view> names(known);
    names.emplace_back("domain");
    query = check_query(std::move(*query), names, "is not a supported query parameter");
    if (!query.ok()) {
        return query;
    }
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
        return !body.ok() || body->is_object() ? std::move(body)
                                               : Problem{Error::invalid_request, "send a JSON object"};
    }
    const Result<Form> form = parse_form(type, call.request.body);
    if (!form.ok()) {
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
    if (!page.ok() || !size.ok()) {
        return page.ok() ? size.problem() : page.problem();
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

std::string format_date(Time time) { return format_time(time, "%FT%T+00:00"); }

std::string normal_tag(std::string_view tag) {
    std::string normal = is_utf8(tag) ? unicode_lower(trim(tag)) : std::string(tag);
    std::replace(normal.begin(), normal.end(), ' ', '-');
    return normal;
}

bool has_tag(const Link& link, std::string_view tag) {
    return std::find(link.tags.begin(), link.tags.end(), tag) != link.tags.end();
}

}  // namespace shortlink::shlink
