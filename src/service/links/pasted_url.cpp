#include "service/links/pasted_url.hpp"

#include "core/code/code.hpp"
#include "core/code/pasted_code.hpp"
#include "core/link/url.hpp"
#include "core/text/text.hpp"
#include "core/text/utf8.hpp"

namespace shortlink {
namespace {

std::optional<ServedAddress> pasted_address(std::string_view text, const Scope& scope) {
    const std::string_view start = text.substr(0, text.find('/') + 1);
    if (start.empty()) {
        return std::nullopt;
    }
    const std::string url = start == "/" || start.ends_with(":/")
                                ? concat(ascii_lower(start), text.substr(start.size()))
                                : concat("https://", text);
    std::optional<ServedAddress> address = address_under(url, scope.base_url);
    for (auto prefix = scope.own_prefixes.begin(); !address && prefix != scope.own_prefixes.end(); ++prefix) {
        address = prefix->space == scope.space ? address_under(url, prefix->url) : std::nullopt;
    }
    return address;
}

}  // namespace

NamedLink link_named_by(std::string_view text, const Scope& scope) {
    const std::optional<ServedAddress> address = pasted_address(trim(text), scope);
    if (!address) {
        return {};
    }
    NamedLink named{.in_any_case = scope.policy->ignore_case};
    const std::string with_query = address->query.empty() ? "" : concat(address->path, '?', address->query);
    for (const std::string_view written :
         {std::string_view(with_query), std::string_view(address->path), strip_pasted_tail(address->path)}) {
        if (const Result<std::string> code = code_to_look_up(written);
            code.ok() && (named.codes.empty() || named.codes.back() != *code)) {
            named.codes.push_back(*code);
        }
    }
    return named;
}

}  // namespace shortlink
