// What the routes of users and of teams read and answer alike. On an API thread.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "api/http/route.hpp"

namespace shortlink {

Result<Response> owner_response(int status, const Result<OwnerSummary>& owner);

using ListOwners =
    std::function<std::vector<OwnerSummary>(const std::string& after, const std::string& text, std::size_t limit)>;
// `name` is that of the list in the reply.
Result<Response> page_of_owners(const Call& call, const char* name, const ListOwners& list);

// The body, which may repeat the name in the path.
Result<Json> read_owner_patch(const Call& call);

Result<LinkFate> read_link_fate(const Call& call);
Result<Response> removal_response(const Result<LinksLeft>& left);

}  // namespace shortlink
