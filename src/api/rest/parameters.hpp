// Query parameters that several routes of the REST API take. Any thread.
#pragma once

#include "api/http/http.hpp"
#include "core/link/listing.hpp"
#include "core/net/form.hpp"
#include "service/analytics/calendar.hpp"
#include "service/analytics/stats.hpp"

namespace shortlink {

// From `owner`, `tag`, `campaign` and `q`.
LinkFilter read_link_filter(const Form& query);

// Refuses a form, where the body must be a file.
Refusal check_body_is_file(const Request& request);

// From `from` and `to`. An end that is not given keeps its value.
Refusal read_period(const Form& query, Period& period, const Calendar& calendar = {});

}  // namespace shortlink
