// A link as the Shlink API reads and writes it. Any thread.
#pragma once

#include "core/base/json.hpp"
#include "service/access/scope.hpp"
#include "service/commit/creation.hpp"

namespace shortlink::shlink {

Json short_url_to_json(const Link& link, const Scope& scope, std::uint64_t bot_clicks);

enum class Intent { create, edit };

// Shlink's fields as those of the REST API, whose reader then checks them. Refuses what has no counterpart.
Result<Json> to_rest_fields(const Json& body, Intent intent, const Scope& scope);

// Makes a problem with one of the REST API's fields name the field that the client sent.
Problem with_shlink_names(Problem problem);

}  // namespace shortlink::shlink
