// What the routes for listing and deleting links leave to those of their history. On an API thread.
#pragma once

#include "api/http/route.hpp"

namespace shortlink {

Result<Response> list_deleted_links(const Call& call, const LinkFilter& filter, const Form& query, std::size_t limit);

// One outcome for each code. It takes "erase" and "free" as they were read.
Result<std::vector<Refusal>> delete_links(const Call& call, const std::vector<std::string>& codes,
                                          const Result<bool>& erases, const Result<bool>& frees,
                                          std::string_view if_match = {});

}  // namespace shortlink
