// Reads and writes the fields of a link whose JSON does not follow from their type. For link_fields.cpp; any thread.
#pragma once

#include "core/fields/link_fields.hpp"

namespace shortlink {

Refusal set_code(const Json& value, std::string_view name, Draft& draft);
Refusal set_redirect_status(const Json& value, std::string_view name, Draft& draft);
Refusal set_enabled(const Json& value, std::string_view name, Draft& draft);
Refusal set_expires_in(const Json& value, std::string_view name, Draft& draft);
Refusal check_link_password(const Json& value, std::string_view name, Draft& draft);
Refusal set_clicks(const Json& value, std::string_view name, Draft& draft);
Refusal set_created_at(const Json& value, std::string_view name, Draft& draft);
Refusal set_code_length(const Json& value, std::string_view name, Draft& draft);
Refusal set_generator(const Json& value, std::string_view name, Draft& draft);
Refusal set_reuse(const Json& value, std::string_view name, Draft& draft);
Refusal set_utm(const Json& value, std::string_view name, Draft& draft);

Json get_short_url(const Link& link, const LinkContext& context);
Json get_has_password(const Link& link, const LinkContext& context);
Json get_clicks(const Link& link, const LinkContext& context);
Json get_state(const Link& link, const LinkContext& context);
Json get_state_cause(const Link& link, const LinkContext& context);
Json get_clicks_left(const Link& link, const LinkContext& context);

}  // namespace shortlink
