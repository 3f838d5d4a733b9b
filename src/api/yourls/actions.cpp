#include "api/yourls/actions.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "api/link_json.hpp"
#include "core/crypto.hpp"
#include "core/url.hpp"
#include "service/link_survey.hpp"
#include "service/stats.hpp"

namespace shortlink::yourls {
namespace {

// The release whose API this is. Clients compare it with the least that they need.
constexpr std::string_view yourls_version = "1.10.4";
constexpr std::string_view yourls_schema_version = "507";

constexpr std::string_view no_simple_stats = "Need either XML or JSON format for stats";
constexpr std::string_view unknown_short_url = "Error: short URL not found";
constexpr std::int64_t most_ranked_links = 1000;

std::string parameter(const Form& parameters, std::string_view name) {
    return std::string(find_field(parameters, name).value_or(""));
}

std::string date_of(const Link& link) {
    const std::string text = format_time(whole_seconds(link.created_at));
    return concat(text.substr(0, 10), ' ', text.substr(11, 8));
}

// YOURLS shows the URL where it has no title.
const std::string& title_of(const Link& link) { return link.title.empty() ? link.url : link.title; }

std::string abridged(std::string_view url) {
    return url.size() > 60 ? concat(truncate_utf8(url, 55), "[...]") : std::string(url);
}

std::string_view without_scheme(std::string_view url) {
    const std::size_t mark = url.find("://");
    return mark == std::string_view::npos ? url : url.substr(mark + 3);
}

Answer creation_failure(std::string code, const std::string& message) {
    return {400,
            {{"status", "fail"},
             {"code", std::move(code)},
             {"message", message},
             {"errorCode", "400"},
             {"statusCode", "400"}},
            {},
            message};
}

bool is_own_short_url(std::string_view text, const Scope& scope) {
    const Result<std::string> url = check_url(text, *scope.policy);
    return url && std::any_of(scope.own_prefixes.begin(), scope.own_prefixes.end(),
                              [&](const std::string& prefix) { return is_short_url(*url, prefix, *scope.policy); });
}

Result<Answer> refuse_creation(const Call& call, const Form& parameters, const Problem& problem) {
    Answer answer;
    if (problem.error == Error::code_taken || problem.error == Error::invalid_code) {
        answer = creation_failure("error:keyword", concat("Short URL ", parameter(parameters, "keyword"),
                                                          " already exists in database or is reserved"));
    } else if (is_own_short_url(parameter(parameters, "url"), call.request.scope)) {
        answer = creation_failure("error:noloop", "URL is a short URL");
    } else if (problem.error == Error::invalid_url || problem.field == "url") {
        answer = creation_failure("error:nourl", "Missing or malformed URL");
    } else {
        return problem;
    }
    answer.fields.push_back({"detail", problem.detail});
    answer.cause = problem.detail;
    return answer;
}

Result<Answer> shorten(const Call& call, const Form& parameters) {
    Json fields{{"url", parameter(parameters, "url")}, {"title", parameter(parameters, "title")}};
    if (const std::string keyword = parameter(parameters, "keyword"); !trim(keyword).empty()) {
        fields["code"] = trim(keyword);
    }
    Result<Draft> draft = read_draft(fields, call.caller);
    if (!draft) {
        return refuse_creation(call, parameters, draft.problem());
    }
    draft->reuse = Reuse::same_url;
    const Result<Created> created = call.links().create(std::move(*draft));
    if (!created) {
        return refuse_creation(call, parameters, created.problem());
    }
    const Link& link = created->link;
    const std::string short_url = call.request.scope.short_url(link.code);
    Fields stored{{"keyword", link.code}, {"url", link.url}, {"title", title_of(link)}, {"date", date_of(link)}};
    Answer answer;
    if (created->reused) {
        answer = creation_failure(
            "error:url",
            concat(abridged(link.url), " already exists in database (short URL: ", without_scheme(short_url), ")"));
        const Result<Link> counted = call.links().get(link.code);
        stored.insert(stored.end(), {{"ip", ""}, {"clicks", counted ? counted->clicks() : link.clicks()}});
    } else {
        answer.fields = {{"status", "success"},
                         {"code", ""},
                         {"message", abridged(link.url) + " added to database"},
                         {"errorCode", ""},
                         {"statusCode", "200"}};
        stored.push_back({"ip", call.request.client});
    }
    answer.fields.insert(answer.fields.end(), {{"url", stored}, {"title", title_of(link)}, {"shorturl", short_url}});
    answer.simple = short_url;
    return answer;
}

// `shorturl` holds a keyword or a whole short URL.
std::string keyword_of(const Call& call, const Form& parameters) {
    std::string given = parameter(parameters, "shorturl");
    const std::string_view rest = without_scheme(given);
    std::size_t longest = 0;
    for (const std::string& prefix : call.request.scope.own_prefixes) {
        const std::string_view start = without_scheme(prefix);
        if (equals_ignoring_case(rest.substr(0, start.size()), start)) {
            longest = std::max(longest, start.size());
        }
    }
    return longest == 0 ? given : percent_decode(rest.substr(longest));
}

Result<Answer> expand(const Call& call, const Form& parameters) {
    const std::string keyword = keyword_of(call, parameters);
    const Result<Link> link = call.links().get(keyword);
    if (!link) {
        return Answer{404,
                      {{"keyword", keyword}, {"message", std::string(unknown_short_url)}, {"errorCode", "404"}},
                      "not found",
                      link.problem().detail};
    }
    return Answer{200,
                  {{"keyword", link->code},
                   {"shorturl", call.request.scope.short_url(link->code)},
                   {"longurl", link->url},
                   {"title", title_of(*link)},
                   {"message", "success"},
                   {"statusCode", "200"}},
                  link->url};
}

Fields describe_link(const Link& link, const Scope& scope) {
    return {{"shorturl", scope.short_url(link.code)},
            {"url", link.url},
            {"title", title_of(link)},
            {"timestamp", date_of(link)},
            {"ip", ""},
            {"clicks", link.clicks()}};
}

Answer stats_answer(Fields fields) {
    fields.insert(fields.end(), {{"statusCode", "200"}, {"message", "success"}});
    return {200, std::move(fields), std::string(no_simple_stats)};
}

Result<Answer> url_stats(const Call& call, const Form& parameters) {
    const Result<Link> link = call.links().get(keyword_of(call, parameters));
    if (!link) {
        return Answer{404,
                      {{"statusCode", "404"}, {"message", std::string(unknown_short_url)}},
                      std::string(no_simple_stats),
                      link.problem().detail};
    }
    return stats_answer({{"link", describe_link(*link, call.request.scope)}});
}

// Only the links themselves know their imported clicks. Where they are too many to read, the summaries serve.
Result<Fields> totals(const Call& call) {
    LinkSurvey survey(call.node, call.request.scope, call.caller);
    std::int64_t clicks = 0;
    if (survey.for_each({}, [&](const Link& link) { clicks += link.clicks(); })) {
        const Result<OverallReport> report = Stats(call.node, call.request.scope, call.caller).overall({}, {}, 1);
        if (!report) {
            return report.problem();
        }
        clicks = static_cast<std::int64_t>(report->clicks);
    }
    return Fields{{"total_links", static_cast<std::int64_t>(survey.count())}, {"total_clicks", clicks}};
}

Result<Answer> db_stats(const Call& call, const Form& /*parameters*/) {
    const Result<Fields> sums = totals(call);
    return sums ? Result<Answer>(stats_answer({{"db-stats", *sums}})) : sums.problem();
}

Result<LinkQuestion> read_ranking(std::string_view filter) {
    LinkQuestion question;
    if (filter == "top") {
        question.less = [](const Link& a, const Link& b) { return a.clicks() > b.clicks(); };
    } else if (filter == "bottom") {
        question.less = [](const Link& a, const Link& b) { return a.clicks() < b.clicks(); };
    } else if (filter == "rand" || filter == "random") {
        question.less = [salt = random_number()](const Link& a, const Link& b) {
            return std::hash<std::string>()(concat(salt, a.code)) < std::hash<std::string>()(concat(salt, b.code));
        };
    } else if (filter != "last") {
        return field_problem("filter", "must be top, bottom, rand or last");
    }
    return question;
}

Result<Fields> ranked_links(const Call& call, const Form& parameters) {
    Window window;
    LinkQuestion question;
    Refusal refusal = assign(window.limit, integer_parameter(parameters, "limit", 0, 0, most_ranked_links));
    refusal =
        refusal ? refusal : assign(window.skip, integer_parameter(parameters, "start", 0, 0, most_links_surveyed));
    refusal = refusal ? refusal : assign(question, read_ranking(find_field(parameters, "filter").value_or("top")));
    SurveyedLinks found;
    if (!refusal && window.limit > 0) {
        refusal = assign(found, LinkSurvey(call.node, call.request.scope, call.caller).select(question, window));
    }
    if (refusal) {
        return *refusal;
    }
    Fields links;
    for (const Link& link : found.links) {
        links.push_back({concat("link_", links.size() + 1), describe_link(link, call.request.scope)});
    }
    return links;
}

Result<Answer> stats(const Call& call, const Form& parameters) {
    const Result<Fields> links = ranked_links(call, parameters);
    const Result<Fields> sums = links ? totals(call) : links.problem();
    if (!sums) {
        return sums.problem();
    }
    return stats_answer(links->empty() ? Fields{{"stats", *sums}} : Fields{{"links", *links}, {"stats", *sums}});
}

Result<Answer> version(const Call& /*call*/, const Form& parameters) {
    Answer answer{200, {{"version", std::string(yourls_version)}}, std::string(yourls_version)};
    if (find_field(parameters, "db") == "1") {
        answer.fields.push_back({"db_version", std::string(yourls_schema_version)});
    }
    return answer;
}

}  // namespace

std::span<const Action> actions() {
    static constexpr std::array all{
        Action{"shorturl", {"url", "keyword", "title"}, true, shorten},
        Action{"expand", {"shorturl"}, false, expand},
        Action{"url-stats", {"shorturl"}, false, url_stats},
        Action{"stats", {"filter", "limit", "start"}, false, stats},
        Action{"db-stats", {}, false, db_stats},
        Action{"version", {"db"}, true, version},
    };
    return all;
}

}  // namespace shortlink::yourls
