#include "api/http/cut_url.hpp"

#include <algorithm>
#include <span>

#include "core/text/escapes.hpp"
#include "core/text/text.hpp"

namespace shortlink {
namespace {

// Some encoders leave `?` alone, but those that escape `=` also escape `&`.
bool has_unescaped_parameters(std::string_view sent_url) {
    return contains(sent_url, "=") || (contains(sent_url, "?") && !contains(ascii_lower(sent_url), "%3d"));
}

Problem url_may_be_cut(std::string_view name, std::string_view follower) {
    return field_problem(name,
                         concat("is not escaped, so ", quote(follower),
                                " may be a part of it; percent-encode the URL, with %26 for its & and %3D for its ="));
}

}  // namespace

Refusal check_url_is_whole(std::string_view encoded, std::string_view name,
                           const std::function<Follower(const FormField&)>& judge) {
    const Result<Form> form = parse_query(encoded);
    if (!form.ok()) {
        return form.problem();
    }
    // Without the empty ones, these are the form's fields as they were sent.
    std::vector<std::string_view> sent = split(encoded, '&');
    std::erase(sent, "");
    const auto url = std::find_if(form->begin(), form->end(), [&](const FormField& f) { return f.name == name; });
    const auto place = static_cast<std::size_t>(url - form->begin());
    if (place + 1 >= sent.size()) {
        return {};
    }
    const std::string_view sent_url = sent[place].substr(sent[place].find('=') + 1);
    if (!has_unescaped_parameters(sent_url)) {
        // A path may hold an `&` too, as in /wiki/Q&A. What follows that is no `name=value`.
        const bool is_cut_in_path = contains(sent_url, "://") && !contains(sent[place + 1], "=");
        return is_cut_in_path ? Refusal(url_may_be_cut(name, url[1].name)) : Refusal();
    }
    for (const FormField& field : std::span(*form).subspan(place + 1)) {
        const auto is_namesake = [&](const FormField& other) { return other.name == field.name; };
        const bool is_repeated = std::count_if(form->begin(), form->end(), is_namesake) > 1;
        const Follower follower = judge && !is_repeated ? judge(field) : Follower::doubtful;
        if (follower != Follower::harmless) {
            return follower == Follower::ends_url ? Refusal() : url_may_be_cut(name, field.name);
        }
    }
    return {};
}

Refusal check_posted_url_is_whole(std::string_view content_type, std::string_view body, std::string_view name,
                                  const std::function<Follower(const FormField&)>& judge) {
    const bool is_multipart = ascii_lower(content_type).starts_with("multipart/form-data");
    return is_multipart ? Refusal() : check_url_is_whole(body, name, judge);
}

}  // namespace shortlink
