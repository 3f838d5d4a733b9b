#include "api/rest/links/row_answers.hpp"

#include <nlohmann/json.hpp>

#include "api/formats/link_json.hpp"
#include "core/code/code.hpp"
#include "core/fields/reason_json.hpp"
#include "core/fields/warnings.hpp"
#include "core/link/url.hpp"
#include "core/text/escapes.hpp"
#include "core/text/text.hpp"
#include "transfer/sheets/sheet_task.hpp"

namespace shortlink {
namespace {

// Other writes wait for the commit of this many.
constexpr std::size_t rows_per_commit = 2000;

class LinkMaker {
public:
    LinkMaker(const Call& call, Json fields, std::string password_hash)
        : call_(call), fields_(std::move(fields)), password_hash_(std::move(password_hash)) {}

    Json operator()(const Json& questions) {
        Json answers = Json::array();
        for (std::size_t start = 0; start < questions.size(); start += rows_per_commit) {
            const std::span<const Json> rest = std::span(questions.get_ref<const Json::array_t&>()).subspan(start);
            answer_part(rest.first(std::min(rest.size(), rows_per_commit)), answers);
        }
        return answers;
    }

private:
    Result<Draft> draft_for(const Json& question) {
        if (Refusal refusal = check_object(question, "links[]", {"url", "external_id"})) {
            return *refusal;
        }
        fields_["url"] = question.value("url", Json());
        fields_["external_id"] = question.value("external_id", Json());
        Result<Draft> draft = read_draft(fields_, call_.caller);
        if (draft.ok() && draft->link.external_id.empty()) {
            return field_problem("external_id", "is required");
        }
        if (draft.ok()) {
            draft->link.password_hash = password_hash_;
        }
        return draft;
    }

    void answer_part(std::span<const Json> questions, Json& answers) {
        std::vector<Draft> drafts;
        std::vector<std::pair<std::size_t, std::string>> wanted;  // Each draft's place among the answers, and its URL.
        drafts.reserve(questions.size());
        for (const Json& question : questions) {
            Result<Draft> draft = draft_for(question);
            if (draft.ok()) {
                wanted.emplace_back(answers.size(), draft->link.url);
                drafts.push_back(std::move(*draft));
            }
            answers.push_back(draft.ok() ? Json() : refused_row(draft.problem()));
        }
        for (std::size_t i = 0; const Result<Created>& outcome : call_.links().create(std::move(drafts))) {
            const auto& [place, url] = wanted[i++];
            answers[place] = outcome.ok() ? answer_for(*outcome, url) : refused_row(outcome.problem());
        }
    }

    Json answer_for(const Created& created, std::string_view wanted_url) const {
        const Link& link = created.link;
        if (link.state == LinkState::deleted) {
            return refused_row({Error::gone, concat("the row's link ", quote(link.code),
                                                    " was deleted; undelete it, or erase it to get a new one")});
        }
        Json answer;
        answer["short_url"] = call_.request.scope.short_url(link.code);
        if (created.reused) {
            const Result<std::string> url = check_url(wanted_url, *call_.request.scope.policy);
            answer["found"] = url.ok() && *url == link.url ? "same" : "elsewhere";
        }
        for (const Warning& warning : warnings_about(link, nullptr, *call_.request.scope.policy, now_)) {
            answer["warnings"].push_back({{"field", warning.field}, {"detail", warning.detail}});
            add_reason(answer["warnings"].back(), "warning", warning.reason);
        }
        return answer;
    }

    const Call& call_;
    const Time now_ = current_time();
    Json fields_;
    std::string password_hash_;
};

// Another shortener's `abc` is not ours, so the host counts. It may lack its scheme, as in a text message.
Result<std::string> code_in_short_url(const Json& question, const Scope& scope) {
    const std::string text = question.is_string() ? question.get<std::string>() : "";
    const std::string url = contains(text, "://") || text.starts_with('/') ? text : "https://" + text;
    std::optional<ServedAddress> address = address_under(url, scope.base_url);
    for (const OwnPrefix& prefix : scope.own_prefixes) {
        address = address || prefix.space != scope.space ? address : address_under(url, prefix.url);
    }
    if (!address || address->path.empty()) {
        return Problem{Error::not_found, concat(quote(text), " is no short URL under ", scope.base_url)};
    }
    const bool keeps_query = scope.policy->charset == Charset::path && !address->query.empty();
    return keeps_query ? concat(address->path, "?", address->query)
                       : std::string(code_from_file(address->path, *scope.policy));
}

Json clicks_json(const Link& link) {
    const auto time = [](std::optional<Time> at) { return at ? Json(format_time(*at)) : Json(); };
    Json answer;
    answer["clicks"] = link.clicks();
    answer["first_clicked_at"] = time(link.first_clicked_at);
    answer["last_clicked_at"] = time(link.last_clicked_at);
    return answer;
}

}  // namespace

Result<RowAnswerer> link_maker(const Call& call, Json shared_fields) {
    if (!shared_fields.is_object()) {
        return field_problem("set", "must be an object of a link's fields");
    }
    for (const char* name : {"url", "external_id", "code"}) {
        if (shared_fields.contains(name)) {
            return field_problem(name, "cannot be set for all rows, since each has a link of its own");
        }
    }
    // Reading it also hashes the password, once for all rows.
    shared_fields["url"] = "/";
    Result<Draft> sample = read_draft(shared_fields, call.caller);
    if (!sample.ok()) {
        return sample.problem();
    }
    shared_fields.erase("password");
    return RowAnswerer(LinkMaker(call, std::move(shared_fields), std::move(sample->link.password_hash)));
}

RowAnswerer click_counter(const Call& call) {
    return [&call](const Json& questions) {
        Json answers = Json::array();
        std::vector<std::string> codes;
        std::vector<std::size_t> places;
        for (const Json& question : questions) {
            Result<std::string> code = code_in_short_url(question, call.request.scope);
            if (code.ok()) {
                places.push_back(answers.size());
                codes.push_back(std::move(*code));
            }
            answers.push_back(code.ok() ? Json() : refused_row(code.problem()));
        }
        for (std::size_t i = 0; const Result<Link>& link : call.links().get_all(codes)) {
            answers[places[i++]] = link.ok() ? clicks_json(*link) : refused_row(link.problem());
        }
        return answers;
    };
}

}  // namespace shortlink
