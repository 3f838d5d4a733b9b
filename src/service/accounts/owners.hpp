// What users and teams have in common: one space of names, links, and a quota. Not on the event loop.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/account/block.hpp"
#include "core/account/quota.hpp"
#include "core/account/team.hpp"
#include "core/account/user.hpp"
#include "store/tables/log/transaction.hpp"

namespace shortlink {

struct OwnerSummary {
    User owner;
    Roles roles{};            // A user's teams, or a team's members.
    std::uint64_t links = 0;  // In all namespaces.
    QuotaBalance balance{};
};

// The owners are all users, or all teams.
std::vector<OwnerSummary> summarise_owners(Connection& db, std::vector<User> owners);
OwnerSummary summarise_owner(Connection& db, User owner);

// For a name that check_user_name() has passed. Refuses one that a user or a team has, or has had.
Result<User> add_owner(Transaction& transaction, const std::string& actor, User owner, const Quota& quota = {});

Problem no_such_user(std::string_view name);

// Redirects know blocked and deleted users, teams and quotas from the list of blocks.
void save_user_block(Transaction& transaction, Block::Kind kind, const std::string& name, bool in_force);

// A quota that is not set removes the owner's. Returns the one that they had.
Quota set_owner_quota(Transaction& transaction, const std::string& owner, const Quota& quota);

}  // namespace shortlink
