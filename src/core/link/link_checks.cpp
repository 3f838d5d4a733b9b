#include "core/link/link_checks.hpp"

#include <string>

#include "core/link/url.hpp"
#include "core/text/escapes.hpp"
#include "core/text/text.hpp"

namespace shortlink {

Refusal check_options(LinkOptions& options, const LinkOptions& before, const Policy& policy,
                      const DestinationCheck& further) {
    const auto check_destination = [&](std::string& url, std::string_view field) {
        Refusal refusal = assign(url, check_url(url, policy));
        if (!refusal && further) {
            refusal = further(url);
        }
        if (refusal) {
            refusal->detail = concat(quote(field), ": ", refusal->detail);
            refusal->field = field;
        }
        return refusal;
    };
    if (options.url != before.url || options.url.empty()) {
        if (Refusal refusal = check_destination(options.url, "url")) {
            return refusal;
        }
    }
    if (options.expired_url != before.expired_url && !options.expired_url.empty()) {
        if (Refusal refusal = check_destination(options.expired_url, "expired_url")) {
            return refusal;
        }
    }
    const std::size_t changed_rules = options.rules == before.rules ? 0 : options.rules.size();
    for (std::size_t i = 0; i < changed_rules; ++i) {
        Rule& rule = options.rules[i];
        for (std::size_t j = 0; j < rule.destinations.size(); ++j) {
            const std::string field = concat("rules[", i, "]", rule.split ? concat(".split[", j, "]") : "", ".url");
            if (Refusal refusal = check_destination(rule.destinations[j].url, field)) {
                return refusal;
            }
        }
    }
    if (options.starts_at && options.expires_at && *options.expires_at <= *options.starts_at) {
        return field_problem("expires_at", R"(must be later than "starts_at")").because("not_after_start");
    }
    return {};
}

}  // namespace shortlink
