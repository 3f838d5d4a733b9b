// The part of Accounts that makes, lists and revokes keys.
#include <algorithm>

#include "core/base/crypto.hpp"
#include "core/text/escapes.hpp"
#include "core/text/text.hpp"
#include "service/access/access_change.hpp"
#include "service/access/permission.hpp"
#include "service/accounts/account_events.hpp"
#include "service/accounts/accounts.hpp"
#include "store/tables/accounts/key_table.hpp"
#include "store/tables/accounts/usage_table.hpp"

namespace shortlink {
namespace {

constexpr std::size_t most_keys_per_user = 1000;

}  // namespace

Result<IssuedKey> Accounts::add_key(const std::string& name, const KeyRequest& request) {
    if (Refusal refusal = check_may_grant(caller_, request.expires_at)) {
        return *refusal;
    }
    if (!request.existing_key.empty() && !caller_.admin) {
        return field_problem("key", "can be chosen only by an admin", Error::forbidden).because("only_for_admins");
    }
    const std::string key = request.existing_key.empty() ? new_api_key() : request.existing_key;
    ApiKey stored{.owner = name,
                  .label = request.label,
                  .digest = key_digest(key),
                  .expires_at = request.expires_at,
                  .quota = request.quota,
                  .signing_token = request.timed_signatures ? key : "",
                  .scope = request.scope};
    return commit_access_change(committer_, [&](Transaction& transaction) -> Result<IssuedKey> {
        if (const Result<User> user = load_reachable(transaction.db, name); !user.ok()) {
            return user.problem();
        }
        if (authenticator_.is_admin_key(key) || load_key(transaction.db, stored.digest)) {
            return field_problem("key", "is in use", Error::conflict).because("taken");
        }
        if (load_keys_of(transaction.db, name).size() >= most_keys_per_user) {
            return Problem{Error::conflict, concat("a user has ", most_keys_per_user, " keys at most; revoke one")}
                .because("too_many_keys", {{"limit", most_keys_per_user}});
        }
        stored.created_at = transaction.now();
        insert_key(transaction.db, stored);
        AccountEvents(transaction, caller_.name).key_created(stored);
        return IssuedKey{stored, key};
    });
}

Result<std::vector<KeyUsage>> Accounts::list_keys(const std::string& name) {
    return store_.run(Purpose::general, [&](Connection& db) -> Result<std::vector<KeyUsage>> {
        if (const Result<User> user = load_reachable(db, name); !user.ok()) {
            return user.problem();
        }
        std::vector<KeyUsage> keys;
        for (const ApiKey& key : load_keys_of(db, name)) {
            keys.push_back({key, load_balance(db, key.id, key.quota, current_time())});
        }
        return keys;
    });
}

Refusal Accounts::revoke(const std::string& name, std::int64_t id) {
    return commit_access_change(committer_, [&](Transaction& transaction) -> Refusal {
        if (const Result<User> user = load_reachable(transaction.db, name); !user.ok()) {
            return user.problem();
        }
        const std::vector<ApiKey> keys = load_keys_of(transaction.db, name);
        const auto key = std::ranges::find(keys, id, &ApiKey::id);
        if (key == keys.end()) {
            return Problem{Error::not_found, concat("the user ", quote(name), " has no key with this id")};
        }
        revoke_key(transaction.db, name, id);
        AccountEvents(transaction, caller_.name).key_revoked(*key);
        return {};
    });
}

}  // namespace shortlink
