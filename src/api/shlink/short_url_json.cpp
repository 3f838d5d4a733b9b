#include "api/shlink/short_url_json.hpp"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "api/shlink/wire.hpp"
#include "core/text/escapes.hpp"
#include "core/text/text.hpp"
#include "core/text/utf8.hpp"

namespace shortlink::shlink {
namespace {

struct Counterpart {
    std::string_view name;
    std::string_view rest_name;
    bool is_literal;  // A number or a boolean, which some clients send as a string.
    bool is_editable;
    bool is_cleared_by_null = false;  // Otherwise a null in an edit changes nothing.
};

constexpr std::array<Counterpart, 10> counterparts{{
    {"longUrl", "url", false, true},
    {"title", "title", false, true, true},
    {"tags", "tags", false, true},
    {"validSince", "starts_at", false, true, true},
    {"validUntil", "expires_at", false, true, true},
    {"maxVisits", "max_clicks", true, true, true},
    {"forwardQuery", "forward_query", true, true},
    {"customSlug", "code", false, true},
    {"shortCodeLength", "code_length", true, false},
    {"findIfExists", "reuse", true, false},
}};

Json as_literal(const Json& value) {
    if (!value.is_string()) {
        return value;
    }
    const Result<Json> parsed = parse_json(value.get<std::string>());
    return parsed.ok() ? *parsed : value;
}

bool is_blank(const Json& value) {
    return value.is_null() || (value.is_string() && value.get_ref<const std::string&>().empty());
}

bool asks_for_nothing(const Json& value) { return value.empty() || is_blank(value) || as_literal(value) == false; }

// Forms such as Shlink's own web client send every field, so those that ask for nothing are accepted.
Refusal check_other_field(const std::string& name, const Json& value, const Scope& scope) {
    if (name == "domain" && value.is_string()) {
        return check_domain(value.get<std::string>(), scope);
    }
    const bool is_shlinks = name == "domain" || name == "crawlable" || name == "validateUrl" ||
                            name == "deviceLongUrls" || name == "pathPrefix";
    if (is_shlinks && asks_for_nothing(value)) {
        return {};
    }
    return field_problem(name, name == "pathPrefix" ? R"(is supported only together with "customSlug")"
                                                    : "is not supported by this server");
}

void normalise_names(Json& fields, const std::string& path_prefix) {
    if (fields.contains("code") && fields["code"].is_string()) {
        std::string slug = concat(trim(path_prefix), trim(fields["code"].get_ref<std::string&>()));
        std::replace(slug.begin(), slug.end(), ' ', '-');
        fields["code"] = slug;
    }
    if (fields.contains("tags") && fields["tags"].is_array()) {
        for (Json& tag : fields["tags"]) {
            tag = tag.is_string() ? Json(normal_tag(tag.get<std::string>())) : tag;
        }
    }
}

}  // namespace

Json short_url_to_json(const Link& link, const Scope& scope, std::uint64_t bot_clicks) {
    const auto date = [](std::optional<Time> time) { return time ? Json(format_date(*time)) : Json(); };
    return {{"shortCode", link.code},
            {"shortUrl", scope.short_url(link.code)},
            {"longUrl", link.url},
            {"dateCreated", format_date(whole_seconds(link.created_at))},
            {"visitsSummary", visits_summary(static_cast<std::uint64_t>(link.clicks()), bot_clicks)},
            {"tags", link.tags},
            {"meta",
             {{"validSince", date(link.starts_at)},
              {"validUntil", date(link.expires_at)},
              {"maxVisits", link.max_clicks > 0 ? Json(link.max_clicks) : Json()}}},
            {"domain", scope.space == scope.domains.front().space ? Json() : Json(domain_name(scope.base_url))},
            {"title", null_if_empty(link.title)},
            {"crawlable", false},
            {"forwardQuery", link.forward_query},
            {"hasRedirectRules", !link.rules.empty()}};
}

Result<Json> to_rest_fields(const Json& body, Intent intent, const Scope& scope) {
    const bool creating = intent == Intent::create;
    Json fields = creating ? Json{{"forward_query", true}, {"reuse", false}} : Json::object();
    const bool has_slug = creating && !is_blank(body.value("customSlug", Json()));
    std::string path_prefix;
    for (const auto& member : body.items()) {
        const std::string& name = member.key();
        const Json& value = member.value();
        const auto* known = std::find_if(counterparts.begin(), counterparts.end(),
                                         [&](const Counterpart& one) { return one.name == name; });
        const bool blank = is_blank(value);
        if (name == "pathPrefix" && has_slug && value.is_string()) {
            path_prefix = value.get<std::string>();
        } else if (known == counterparts.end()) {
            if (Refusal refusal = check_other_field(name, value, scope)) {
                return *refusal;
            }
        } else if (!blank && !creating && !known->is_editable) {
            return field_problem(name, "can be set only when a short URL is created");
        } else if (!blank) {
            fields[known->rest_name] = known->is_literal ? as_literal(value) : value;
        } else if (!creating && known->is_cleared_by_null) {
            fields[known->rest_name] = nullptr;
        }
    }
    // Shlink has only this way to forward a query.
    if (fields.contains("forward_query")) {
        fields["merge_query"] = fields["forward_query"] == true;
    }
    normalise_names(fields, path_prefix);
    return fields;
}

Problem with_shlink_names(Problem problem) {
    if (problem.error == Error::invalid_code) {
        problem.field = "code";
    }
    problem.field.resize(std::min(problem.field.size(), problem.field.find('[')));
    for (const Counterpart& known : counterparts) {
        if (problem.field == known.rest_name) {
            problem.field = known.name;
        }
        const std::string quoted = quote(known.rest_name);
        if (const std::size_t at = problem.detail.find(quoted); at != std::string::npos) {
            problem.detail.replace(at, quoted.size(), quote(known.name));
        }
    }
    return problem;
}

}  // namespace shortlink::shlink
