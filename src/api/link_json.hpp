// A link as the REST API reads and writes it. Any thread.
#pragma once

#include "core/form.hpp"
#include "core/json.hpp"
#include "service/creation.hpp"
#include "service/scope.hpp"

namespace shortlink {

Json link_to_json(const Link& link, const Scope& scope);

// The fields of a new link. Types and ranges are checked here; URLs and the code are checked by Links.
Result<Draft> read_draft(const Json& fields, const Caller& caller);

// Applies a PATCH, in which null clears a field.
Refusal apply_patch(const Json& fields, const Caller& caller, Link& link);

// A form's fields with the types that they have in JSON. An empty one counts as not sent.
Result<Json> form_to_json(const Form& form);

}  // namespace shortlink
