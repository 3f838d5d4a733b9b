#include "service/access.hpp"

#include "core/crypto.hpp"

namespace shortlink {

Result<Caller> Access::authenticate(std::string_view key, std::string_view /*client*/) {
    if (key.empty()) {
        return Problem{Error::missing_key, "send a key as Authorization: Bearer KEY, or as X-Api-Key: KEY"};
    }
    if (node_.settings.admin_key.empty() || !secrets_equal(key, node_.settings.admin_key)) {
        return Problem{Error::wrong_key, "the key is not known"};
    }
    return Caller{"admin", true};
}

Refusal Access::check_destination(std::string_view /*url*/) { return {}; }

}  // namespace shortlink
