#include "core/fields/utm.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>
#include <vector>

#include "core/text/escapes.hpp"
#include "core/text/text.hpp"
#include "core/text/utf8.hpp"
#include "core/visitor/routing.hpp"

namespace shortlink {
namespace {

constexpr std::size_t longest_utm_value = 1000;

// Repeats of the parameter go, since a site might read any one of them.
std::string with_parameter(std::string_view url, const std::string& name, std::string_view value) {
    const std::string parameter = concat(name, "=", percent_encode(value));
    const std::string_view head = url.substr(0, url.find('#'));
    const std::string_view path = head.substr(0, head.find('?'));
    bool is_found = false;
    std::vector<std::string> kept;
    for (const std::string_view old : split(head.substr(std::min(path.size() + 1, head.size())), '&')) {
        if (percent_decode(old.substr(0, old.find('='))) != name) {
            kept.emplace_back(old);
        } else if (!std::exchange(is_found, true) && !value.empty()) {
            kept.push_back(parameter);
        }
    }
    if (is_found) {
        return concat(path, kept.empty() ? "" : "?", join(kept, "&"), url.substr(head.size()));
    }
    const auto [before, separator, added, after] = with_query(url, parameter);
    return value.empty() ? std::string(url) : concat(before, separator, added, after);
}

}  // namespace

Result<std::string> with_utm(std::string_view url, const Json& utm) {
    if (Refusal refusal = check_object(utm, "utm", {"source", "medium", "campaign", "term", "content"})) {
        return *refusal;
    }
    std::string tagged(trim(url));
    for (const std::string_view part : split(utm_parts, ' ')) {
        const auto given = utm.find(part);
        if (given == utm.end()) {
            continue;
        }
        const Result<std::string> value =
            given->is_null() ? std::string() : read_line(*given, concat("utm.", part), longest_utm_value);
        if (!value.ok()) {
            return value.problem();
        }
        tagged = with_parameter(tagged, concat("utm_", part), *value);
    }
    return tagged;
}

}  // namespace shortlink
