// A link as the REST API reads and writes it. Any thread.
#pragma once

#include <functional>

#include "core/base/json.hpp"
#include "core/fields/link_fields.hpp"
#include "core/net/form.hpp"
#include "service/access/scope.hpp"
#include "service/commit/creation.hpp"

namespace shortlink {

Json link_to_json(const Link& link, const Scope& scope, const Standing& standing);
// Without what changes while the link stays the same, but for its counts.
Json exported_fields(const Link& link, const Scope& scope);

// The fields of a new link. Types and ranges are checked here; URLs and the code are checked by Links.
// A password is hashed, which is slow, with the salt that `salt_for` gives, or else a random one.
Result<Draft> read_draft(const Json& fields, const Caller& caller,
                         const std::function<std::string(const Draft&)>& salt_for = {});

// Empty if the PATCH sets no password. Slow, so it comes before the transaction.
Result<std::string> hash_patched_password(const Json& fields);

// Applies a PATCH, in which null clears a field. `password_hash` is from hash_patched_password().
Refusal apply_patch(const Json& fields, const Caller& caller, Link& link, std::string_view password_hash = {});

bool sets_password(const Json& fields);

// A form's fields with the types that they have in JSON. An empty one counts as not sent.
Result<Json> form_to_json(const Form& form);

}  // namespace shortlink
