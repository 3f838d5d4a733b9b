#include "core/fields/card_json.hpp"

#include <nlohmann/json.hpp>

#include "core/fields/field_json.hpp"
#include "core/link/url.hpp"
#include "core/text/escapes.hpp"
#include "core/text/text.hpp"
#include "core/text/utf8.hpp"

namespace shortlink {
namespace {

// Together they stay within the largest record that shared memory takes.
constexpr std::size_t longest_card_title = 300;
constexpr std::size_t longest_card_description = 1000;
constexpr std::size_t longest_card_image = 2048;

// A crawler fetches it, so the location's schemes do not count, and a bare path would not be found.
Result<std::string> read_card_image(const Json& value) {
    constexpr std::string_view field = "preview.image";
    Result<std::string> text = read_string(value, field);
    if (!text.ok() || text->empty()) {
        return text;
    }
    if (trim(*text).starts_with('/')) {
        return field_problem(field, "must be a whole http or https URL", Error::invalid_url).because("not_a_web_url");
    }
    Result<std::string> url = check_url(*text, {.url_max_length = longest_card_image});
    if (url.ok()) {
        return url;
    }
    Problem problem = url.problem();
    problem.detail = concat(quote(field), ": ", problem.detail);
    problem.field = field;
    return problem;
}

}  // namespace

Result<Card> read_card_json(const Json& value) {
    Card card;
    if (value.is_null()) {
        return card;
    }
    const auto member = [&](const char* name) { return value.value(name, Json()).is_null() ? Json("") : value[name]; };
    Refusal refusal = check_object(value, "preview", {"title", "description", "image"});
    if (!refusal) {
        refusal = assign(card.title, read_text(member("title"), "preview.title", longest_card_title));
    }
    if (!refusal) {
        refusal =
            assign(card.description, read_text(member("description"), "preview.description", longest_card_description));
    }
    if (!refusal) {
        refusal = assign(card.image, read_card_image(member("image")));
    }
    return refusal ? Result<Card>(*refusal) : card;
}

Json card_to_json(const Card& card) {
    Json json;
    const auto add = [&](const char* name, const std::string& text) {
        if (!text.empty()) {
            json[name] = text;
        }
    };
    add("title", card.title);
    add("description", card.description);
    add("image", card.image);
    return json;
}

}  // namespace shortlink
