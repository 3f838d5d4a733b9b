// The part of Links that decides to whom a link may be handed.
#include <algorithm>
#include <array>

#include "service/access/permission.hpp"
#include "service/commit/owner_check.hpp"
#include "service/commit/quota_ledger.hpp"
#include "service/links/links.hpp"
#include "store/tables/accounts/member_table.hpp"

namespace shortlink {
namespace {

bool is_teammate(Connection& db, const Caller& caller, const std::string& name) {
    const auto is_shared = [&](const auto& membership) { return caller.teams.contains(membership.first); };
    return !check_user_name(name) && std::ranges::any_of(load_teams_of(db, name), is_shared);
}

}  // namespace

// An owner answers for their links, so nobody but an admin can give one to a stranger.
Refusal Links::admit_hand_over(Transaction& transaction, const std::string& owner) const {
    Connection& db = transaction.db;
    if (caller_.admin) {
        return owner.empty() || accepts_any_owner_ ? Refusal() : check_owner_exists(db, owner, "owner");
    }
    if (owner == caller_.name) {
        return {};
    }
    if (Refusal refusal = is_teammate(db, caller_, owner) ? Refusal() : authorize(caller_, Needs::write, owner)) {
        refusal->field = "owner";
        return refusal;
    }
    if (Refusal refusal = check_owner_exists(db, owner, "owner")) {
        return refusal;
    }
    // Or else a link that was made elsewhere would get round the new owner's quota.
    QuotaLedger quotas;
    Refusal refusal = quotas.spend_create(db, std::array{owner_quota_id(owner)}, transaction.now());
    quotas.save(db);
    return refusal;
}

}  // namespace shortlink
