// Reading and writing API keys and logins. Not on the event loop.
// Writes, apart from pruning, belong inside a transaction that holds the log's head.
#pragma once

#include "core/account/api_key.hpp"
#include "store/sql/connection.hpp"

namespace shortlink {

// These three leave out revoked keys.
std::optional<ApiKey> load_key(Connection& db, std::string_view digest);
std::vector<ApiKey> load_signing_keys(Connection& db);
// Newest first, and without logins.
std::vector<ApiKey> load_keys_of(Connection& db, std::string_view owner);

// Gives the key a free id.
void insert_key(Connection& db, ApiKey& key);
void revoke_key(Connection& db, std::string_view owner, std::int64_t id);
void revoke_keys_of(Connection& db, std::string_view owner);

void delete_login(Connection& db, std::int64_t id);
void delete_logins_of(Connection& db, std::string_view owner, std::int64_t except_id);
// Deletes up to `limit` logins that expired before `before`. True if there may be more.
bool prune_logins(Connection& db, Time before, std::size_t limit);

}  // namespace shortlink
