#include "api/yourls/actions.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "api/formats/link_json.hpp"
#include "core/link/url.hpp"
#include "core/text/escapes.hpp"
#include "core/text/text.hpp"
#include "core/text/utf8.hpp"
#include "service/analytics/stats.hpp"
#include "service/links/link_survey.hpp"

namespace shortlink::yourls {
namespace {

// The release whose API this is. Clients compare it with the least that they need.
constexpr std::string_view yourls_version = "1.10.4";
constexpr std::string_view yourls_schema_version = "507";

constexpr std::string_view no_simple_stats = "Need either XML or JSON format for stats";
constexpr std::string_view unknown_short_url = "Error: short URL not found";
constexpr std::int64_t most_ranked_links = 1000;

std::string date_of(const Link& link) { return format_time(whole_seconds(link.created_at), "%F %T"); }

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

// YOURLS makes no chains.
bool is_url_of_link(const Call& call, std::string_view text) {
    const Scope& scope = call.request.scope;
    const Result<std::string> url = check_url(text, *scope.policy);
    return url.ok() && std::ranges::any_of(scope.own_prefixes, [&](const OwnPrefix& prefix) {
               const std::optional<ServedAddress> address = address_under(*url, prefix.url);
               if (!address || prefix.space != scope.space) {
                   return false;
               }
               const Result<std::string> holder = call.links().stored_spellings({address->path}).front();
               return !holder.ok() || !holder->empty();
           });
}

Result<Answer> refuse_creation(const Form& parameters, const Problem& problem) {
    Answer answer;
    if (problem.error == Error::code_taken || problem.error == Error::invalid_code) {
        answer = creation_failure("error:keyword", concat("Short URL ", text_parameter(parameters, "keyword"),
                                                          " already exists in database or is reserved"));
    } else if (problem.error == Error::invalid_url || problem.field == "url") {
        answer = creation_failure("error:nourl", "Missing or malformed URL");
    } else {
        return problem;
    }
    answer.fields["detail"] = problem.detail;
    answer.cause = problem.detail;
    return answer;
}

Result<Answer> shorten(const Call& call, const Form& parameters) {
    Json fields{{"url", text_parameter(parameters, "url")}, {"title", text_parameter(parameters, "title")}};
    if (const std::string keyword = text_parameter(parameters, "keyword"); !trim(keyword).empty()) {
        fields["code"] = trim(keyword);
    }
    Result<Draft> draft = read_draft(fields, call.caller);
    if (!draft.ok()) {
        return refuse_creation(parameters, draft.problem());
    }
    if (is_url_of_link(call, draft->link.url)) {
        Answer answer = creation_failure("error:noloop", "URL is a short URL");
        answer.fields["detail"] = "the REST API can make a link to another link";
        return answer;
    }
    // YOURLS's plugin for WordPress counts on getting the link that it got before.
    const bool is_unique = call.request.scope.policy->unique_urls || find_field(parameters, "source") == "plugin";
    draft->reuse = is_unique ? Reuse::same_url : Reuse::never;
    const Result<Created> created = call.links().create(std::move(*draft));
    if (!created.ok()) {
        return refuse_creation(parameters, created.problem());
    }
    const Link& link = created->link;
    const std::string short_url = call.request.scope.short_url(link.code);
    Fields stored{{"keyword", link.code}, {"url", link.url}, {"title", title_of(link)}, {"date", date_of(link)}};
    Answer answer;
    if (created->reused) {
        answer = creation_failure(
            "error:url",
            concat(abridged(link.url), " already exists in database (short URL: ", without_scheme(short_url), ")"));
        stored.update({{"ip", ""}, {"clicks", link.clicks()}});
    } else {
        answer.fields = {{"status", "success"},
                         {"code", ""},
                         {"message", abridged(link.url) + " added to database"},
                         {"errorCode", ""},
                         {"statusCode", "200"}};
        stored["ip"] = call.request.client;
    }
    answer.fields.update({{"url", stored}, {"title", title_of(link)}, {"shorturl", short_url}});
    answer.simple = short_url;
    return answer;
}

// `shorturl` holds a keyword or a whole short URL.
std::string keyword_of(const Call& call, const Form& parameters) {
    std::string given = text_parameter(parameters, "shorturl");
    const std::string_view rest = without_scheme(given);
    std::size_t longest = 0;
    for (const OwnPrefix& prefix : call.request.scope.own_prefixes) {
        const std::string_view start = without_scheme(prefix.url);
        if (equals_ignoring_case(rest.substr(0, start.size()), start)) {
            longest = std::max(longest, start.size());
        }
    }
    return longest == 0 ? given : percent_decode(rest.substr(longest));
}

Result<Answer> expand(const Call& call, const Form& parameters) {
    const std::string keyword = keyword_of(call, parameters);
    const Result<Link> link = call.links().get(keyword);
    if (!link.ok()) {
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
    fields.update({{"statusCode", "200"}, {"message", "success"}});
    return {200, std::move(fields), std::string(no_simple_stats)};
}

Result<Answer> url_stats(const Call& call, const Form& parameters) {
    const Result<Link> link = call.links().get(keyword_of(call, parameters));
    if (!link.ok()) {
        return Answer{404,
                      {{"statusCode", "404"}, {"message", std::string(unknown_short_url)}},
                      std::string(no_simple_stats),
                      link.problem().detail};
    }
    return stats_answer({{"link", describe_link(*link, call.request.scope)}});
}

Fields totals(const Call& call) {
    return {{"total_links", call.links().count()}, {"total_clicks", call.stats().total_clicks()}};
}

Result<Answer> db_stats(const Call& call, const Form& /*parameters*/) {
    return stats_answer({{"db-stats", totals(call)}});
}

// YOURLS takes any other word for `top`.
LinkQuestion read_ranking(std::string_view filter) {
    LinkQuestion question;
    if (filter == "rand" || filter == "random") {
        question.order = LinkOrder::chance;
    } else if (filter != "last") {
        question.order = LinkOrder::clicks;
        question.descending = filter != "bottom";
    }
    return question;
}

Result<Fields> ranked_links(const Call& call, const Form& parameters) {
    Window window;
    const LinkQuestion question = read_ranking(text_parameter(parameters, "filter"));
    Refusal refusal = assign(window.limit, integer_parameter(parameters, "limit", 0, 0, most_ranked_links));
    refusal = refusal ? refusal : assign(window.skip, integer_parameter(parameters, "start", 0, 0, INT32_MAX));
    SurveyedLinks found;
    if (!refusal && window.limit > 0) {
        refusal = assign(found, call.link_survey().select(question, window));
    }
    if (refusal) {
        return *refusal;
    }
    Fields links = Fields::object();
    for (const Link& link : found.links) {
        const std::string name = concat("link_", links.size() + 1);
        links[name] = describe_link(link, call.request.scope);
    }
    return links;
}

Result<Answer> stats(const Call& call, const Form& parameters) {
    const Result<Fields> links = ranked_links(call, parameters);
    if (!links.ok()) {
        return links.problem();
    }
    const Fields sums = totals(call);
    return stats_answer(links->empty() ? Fields{{"stats", sums}} : Fields{{"links", *links}, {"stats", sums}});
}

Result<Answer> version(const Call& /*call*/, const Form& parameters) {
    Answer answer{200, {{"version", std::string(yourls_version)}}, std::string(yourls_version)};
    if (find_field(parameters, "db") == "1") {
        answer.fields["db_version"] = yourls_schema_version;
    }
    return answer;
}

}  // namespace

std::span<const Action> actions() {
    static constexpr std::array all{
        Action{"shorturl", {"url", "keyword", "title", "source"}, Needs::create_or_anonymous, shorten},
        Action{"expand", {"shorturl"}, Needs::read, expand},
        Action{"url-stats", {"shorturl"}, Needs::read, url_stats},
        Action{"stats", {"filter", "limit", "start"}, Needs::read, stats},
        Action{"db-stats", {}, Needs::read, db_stats},
        Action{"version", {"db"}, Needs::identity_or_anonymous, version},
    };
    return all;
}

}  // namespace shortlink::yourls
