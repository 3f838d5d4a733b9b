#include "service/access/disclosure.hpp"

#include <algorithm>

#include "core/fields/identity.hpp"
#include "core/fields/link_fields.hpp"
#include "service/access/permission.hpp"

namespace shortlink {

Refusal withhold_from_creator(const Caller& caller, const Link& wanted, Link& found) {
    if (found.owner != wanted.owner && !role_in(caller, found.owner)) {
        return Problem{Error::gone, "this request made a link, which has been handed to another owner since"};
    }
    if (!authorize(caller, Needs::read)) {
        return {};
    }
    found.imported_clicks = found.counted_clicks = 0;
    found.first_clicked_at = found.last_clicked_at = std::nullopt;
    if (found.key_id == caller.key_id) {
        return {};
    }
    const bool leads_alike = found.url == wanted.url && found.rules == wanted.rules &&
                             std::ranges::is_permutation(found.viewers, wanted.viewers);
    if (!leads_alike && !wanted.external_id.empty()) {
        return identity_taken(wanted, "");
    }
    const auto keep_if_sent = [&](std::string Link::*text) {
        found.*text = found.*text == wanted.*text ? wanted.*text : "";
    };
    for (const LinkField& field : link_fields()) {
        const auto* text = std::get_if<std::string Link::*>(&field.member);
        if (text != nullptr && (field.type == FieldType::line || field.type == FieldType::text)) {
            keep_if_sent(*text);
        }
    }
    keep_if_sent(&Link::expired_url);
    std::erase_if(found.tags, [&](const std::string& tag) { return std::ranges::count(wanted.tags, tag) == 0; });
    found.preview = found.preview == wanted.preview ? wanted.preview : Card();
    return {};
}

}  // namespace shortlink
