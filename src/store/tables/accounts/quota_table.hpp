// The quotas of keys, users and teams, each by its holder's id: a key's own, or owner_quota_id(). Not on the event
// loop.
#pragma once

#include <map>
#include <span>

#include "core/account/quota.hpp"
#include "store/sql/connection.hpp"

namespace shortlink {

// Of the keys that exist, revoked or not, and of the owners that have a quota.
std::map<std::int64_t, Quota> load_quotas(Connection& db, std::span<const std::int64_t> holders);
Quota load_quota(Connection& db, std::int64_t holder);
bool has_redirect_quotas(Connection& db);

// A quota that is not set removes the owner's. Belongs inside a transaction that holds the log's head.
void save_owner_quota(Connection& db, std::string_view owner, const Quota& quota);

// Takes a row's next three columns.
Quota take_quota(Row& row);

}  // namespace shortlink
