// Answers the questions that a sheet's rows ask, for shortlinkctl's batches and for whole sheets alike.
// On an API thread; throws StoreError.
#pragma once

#include <functional>

#include "api/http/route.hpp"

namespace shortlink {

// Takes a list, and gives an answer or a problem for each item, in order.
using RowAnswerer = std::function<Json(const Json& questions)>;

// For `{"url", "external_id"}`, with the fields that all the links share. Refuses those that no link could have.
Result<RowAnswerer> link_maker(const Call& call, Json shared_fields);

// For short URLs.
RowAnswerer click_counter(const Call& call);

}  // namespace shortlink
