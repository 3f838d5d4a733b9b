#include "core/fields/version.hpp"

#include <nlohmann/json.hpp>

#include "core/base/crypto.hpp"
#include "core/fields/field_json.hpp"
#include "core/text/escapes.hpp"
#include "core/text/text.hpp"
#include "core/text/utf8.hpp"

namespace shortlink {

std::string etag_of(const Link& link) {
    constexpr std::size_t etag_bytes = 12;
    Json options = Json::array();
    for (const LinkField& field : link_fields()) {
        if (field.is_option()) {
            options.push_back(field_to_json(field, link, {}));
        }
    }
    const std::string whole =
        digest({"etag", link.key(), link.owner, concat(link.created_at.time_since_epoch().count()), link.password_hash,
                dump_json(options)});
    return concat('"', to_hex(whole.substr(0, etag_bytes)), '"');
}

Refusal check_version(const Link& link, std::string_view if_match) {
    if (if_match.empty()) {
        return {};
    }
    const std::string etag = etag_of(link);
    for (std::string_view sent : split(if_match, ',')) {
        sent = trim(sent);
        // A proxy that compresses a reply marks its tag as weak, and the link is still the same.
        sent.remove_prefix(sent.starts_with("W/") ? 2 : 0);
        if (sent == "*" || sent == etag) {
            return {};
        }
    }
    return Problem{Error::out_of_date,
                   concat("the link ", quote(link.code), " has been changed since its ETag was read; read it again")}
        .because("changed_since_read");
}

}  // namespace shortlink
