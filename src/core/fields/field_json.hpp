// One field of a link, to and from its JSON value. Any thread.
#pragma once

#include "core/fields/link_fields.hpp"

namespace shortlink {

// Checks the value's type and range, and puts it into the draft. Null puts back the default.
// The caller has checked that the field is settable.
Refusal field_from_json(const LinkField& field, const Json& value, Draft& draft);

// For a field that is shown. Text, a limit or a time that is not set is null.
Json field_to_json(const LinkField& field, const Link& link, const LinkContext& context);

// As read_line(), but it may also hold line breaks and tabs.
Result<std::string> read_text(const Json& value, std::string_view field, std::size_t longest);

Result<std::string> read_link_password(const Json& value);

}  // namespace shortlink
