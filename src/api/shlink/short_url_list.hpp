// The filters and orders of Shlink's list of short URLs. On an API thread.
#pragma once

#include "api/http/route.hpp"

namespace shortlink::shlink {

Result<Response> list_short_urls(Call& call);

}  // namespace shortlink::shlink
