// Links as the REST API answers with them: with their state, and after a write with warnings. On an API thread.
#pragma once

#include <span>
#include <vector>

#include "api/http/route.hpp"
#include "service/links/link_review.hpp"

namespace shortlink {

// Each returns a list, in the order of the links.
Json links_to_json(const Call& call, std::span<const Link> links);
Json written_links_to_json(const Call& call, std::span<const WrittenLink> links);

// Fills the places in a batch's results that are null, in order.
void fill_results(Json& results, Json links);

// Both have the link's ETag.
Response link_response(const Call& call, const Link& link);
Response written_link_response(const Call& call, int status, const WrittenLink& written);

}  // namespace shortlink
