// Users, keys and blocks as the REST API reads and writes them. Any thread. No refusal repeats a secret.
#pragma once

#include "core/account.hpp"
#include "core/json.hpp"
#include "service/accounts.hpp"

namespace shortlink {

// A string that must be there, in an object.
Result<std::string> read_required_text(const Json& fields, const char* name);

// Leaves `name` to the caller.
Result<UserChange> read_user_change(const Json& fields);
Result<KeyRequest> read_key_request(const Json& fields);
Result<Block> read_block(const Json& fields);

Json user_to_json(const User& user);
Json key_to_json(const KeyUsage& usage);
Json block_to_json(const Block& block);

}  // namespace shortlink
