// Users, teams, keys and blocks as the REST API reads and writes them. Any thread. No refusal repeats a secret.
#pragma once

#include "core/account/block.hpp"
#include "core/account/user.hpp"
#include "core/base/json.hpp"
#include "service/accounts/accounts.hpp"

namespace shortlink {

// A string that must be there, in an object.
Result<std::string> read_required_text(const Json& fields, const char* name);

// These two leave `name` to the caller.
Result<UserChange> read_user_change(const Json& fields);
Result<std::optional<Quota>> read_team_quota(const Json& fields);

Result<Role> read_member_role(const Json& fields);
Result<KeyRequest> read_key_request(const Json& fields);
Result<Block> read_block(const Json& fields);

Json roles_to_json(const Roles& roles);
Json owner_to_json(const OwnerSummary& summary);
Json key_to_json(const KeyUsage& usage);
Json block_to_json(const Block& block);

}  // namespace shortlink
