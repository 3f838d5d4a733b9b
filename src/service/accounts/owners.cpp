#include "service/accounts/owners.hpp"

#include "core/text/escapes.hpp"
#include "core/text/text.hpp"
#include "service/accounts/account_events.hpp"
#include "store/tables/accounts/block_table.hpp"
#include "store/tables/accounts/member_table.hpp"
#include "store/tables/accounts/quota_table.hpp"
#include "store/tables/accounts/usage_table.hpp"
#include "store/tables/accounts/user_table.hpp"
#include "store/tables/clicks/link_counts.hpp"

namespace shortlink {
namespace {

Refusal check_name_is_free(Connection& db, const std::string& name) {
    const std::optional<User> holder = load_user(db, name);
    if (!holder) {
        return {};
    }
    const std::string kind = holder->is_team ? "team" : "user";
    if (holder->deleted) {
        return field_problem("name", "belonged to a deleted " + kind + ", and is never given out again",
                             Error::conflict)
            .because("name_was_deleted");
    }
    return field_problem("name", "is taken by a " + kind, Error::conflict).because("name_taken");
}

}  // namespace

std::vector<OwnerSummary> summarise_owners(Connection& db, std::vector<User> owners) {
    if (owners.empty()) {
        return {};
    }
    std::vector<std::string> names;
    std::vector<std::int64_t> quota_ids;
    for (const User& owner : owners) {
        names.push_back(owner.name);
        quota_ids.push_back(owner_quota_id(owner.name));
    }
    RolesByName roles = (owners.front().is_team ? load_members_of_each : load_teams_of_each)(db, names);
    std::map<std::string, std::uint64_t> links = count_links_of_each(db, Owners(names));
    std::map<std::int64_t, Quota> quotas = load_quotas(db, quota_ids);
    std::vector<OwnerSummary> summaries;
    for (std::size_t i = 0; i < owners.size(); ++i) {
        summaries.push_back({std::move(owners[i]), std::move(roles[names[i]]), links[names[i]],
                             load_balance(db, quota_ids[i], quotas[quota_ids[i]], current_time())});
    }
    return summaries;
}

OwnerSummary summarise_owner(Connection& db, User owner) {
    return std::move(summarise_owners(db, {std::move(owner)}).front());
}

Result<User> add_owner(Transaction& transaction, const std::string& actor, User owner, const Quota& quota) {
    if (Refusal refusal = check_name_is_free(transaction.db, owner.name)) {
        return *refusal;
    }
    // An import can bring a block before its user.
    const std::int64_t block_id = Block{Block::Kind::user, owner.name}.id();
    owner.blocked = owner.blocked || !load_blocks(transaction.db, {&block_id, 1}).empty();
    owner.created_at = transaction.now();
    save_user(transaction.db, owner);
    if (owner.blocked) {
        save_user_block(transaction, Block::Kind::user, owner.name, true);
    }
    if (owner.is_team) {
        save_user_block(transaction, Block::Kind::team, owner.name, true);
    }
    set_owner_quota(transaction, owner.name, quota);
    AccountEvents(transaction, actor).owner_created({owner, quota});
    return owner;
}

Problem no_such_user(std::string_view name) {
    return Problem{Error::not_found, concat("there is no user ", quote(name))}.because("no_such_user",
                                                                                       {{"name", name}});
}

void save_user_block(Transaction& transaction, Block::Kind kind, const std::string& name, bool in_force) {
    const Block block{kind, name, "", transaction.now(), !in_force};
    save_blocks(transaction.db, {&block, 1}, transaction.position());
}

Quota set_owner_quota(Transaction& transaction, const std::string& owner, const Quota& quota) {
    const Quota before = load_quota(transaction.db, owner_quota_id(owner));
    if (before == quota) {
        return before;
    }
    save_owner_quota(transaction.db, owner, quota);
    if (before.redirects) {
        save_user_block(transaction, Block::Kind::quota, format_quota_block({owner, before}), false);
    }
    if (quota.redirects) {
        save_user_block(transaction, Block::Kind::quota, format_quota_block({owner, quota}), true);
    }
    return before;
}

}  // namespace shortlink
