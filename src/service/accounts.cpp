#include "service/accounts.hpp"

#include "core/crypto.hpp"
#include "core/password.hpp"
#include "service/access.hpp"
#include "service/access_change.hpp"
#include "store/key_table.hpp"
#include "store/user_table.hpp"

namespace shortlink {
namespace {

constexpr std::size_t key_characters = 40;
constexpr std::size_t most_keys_per_user = 1000;
constexpr std::chrono::hours login_lifetime{12};

// The prefix lets scanners for leaked secrets know it.
std::string new_api_key() { return "slk_" + random_text(key_characters); }

// Made before the transaction, which holds up all other writers.
std::string hash_of_new_password(const UserChange& change) {
    return change.password.value_or("").empty() ? "" : hash_password(*change.password);
}

// Redirects know blocked users from the list of blocks.
void save_user_block(Transaction& transaction, Block::Kind kind, const User& user, bool in_force) {
    const Block block{kind, user.name, "", transaction.now(), !in_force};
    save_blocks(transaction.db, {&block, 1}, transaction.position());
}

}  // namespace

Result<User> Accounts::add_user(const std::string& name, const UserChange& settings) {
    if (Refusal refusal = check_user_name(name)) {
        return *refusal;
    }
    User user{name, hash_of_new_password(settings), settings.admin.value_or(false), settings.blocked.value_or(false)};
    return commit_access_change(node_, [&](Transaction& transaction) -> Result<User> {
        if (const std::optional<User> existing = load_user(transaction.db, name)) {
            return field_problem(
                "name", existing->deleted ? "belonged to a deleted user, and is never given out again" : "is taken",
                Error::conflict);
        }
        user.created_at = transaction.now();
        save_user(transaction.db, user);
        if (user.blocked) {
            save_user_block(transaction, Block::Kind::user, user, true);
        }
        return user;
    });
}

std::vector<User> Accounts::list_users(std::string_view after, std::size_t limit) {
    return node_.store.read(Purpose::general, [&](Connection& db) { return load_users(db, after, limit); });
}

Refusal Accounts::delete_user(const std::string& name) {
    if (name == admin_name) {
        return Problem{Error::forbidden, R"(the user "admin" cannot be deleted)"};
    }
    return commit_access_change(node_, [&](Transaction& transaction) -> Refusal {
        Result<User> user = load_reachable(transaction.db, name);
        if (!user) {
            return user.problem();
        }
        user->deleted = true;
        user->password_hash.clear();
        save_user(transaction.db, *user);
        save_user_block(transaction, Block::Kind::deleted_user, *user, true);
        revoke_keys_of(transaction.db, name);
        delete_logins_of(transaction.db, name, 0);
        return {};
    });
}

Result<User> Accounts::get_user(const std::string& name) {
    return node_.store.read(Purpose::general, [&](Connection& db) { return load_reachable(db, name); });
}

Result<User> Accounts::edit_user(const std::string& name, const UserChange& change) {
    if (Refusal refusal = check_reach(name)) {
        return *refusal;
    }
    if (Refusal refusal = check_may_add_credentials()) {
        return *refusal;
    }
    if (!caller_.admin && (change.admin || change.blocked)) {
        return field_problem(change.admin ? "admin" : "blocked", "can be set only by an admin", Error::forbidden);
    }
    if (name == admin_name && (change.admin == false || change.blocked == true)) {
        return Problem{Error::forbidden, R"(the user "admin" is always an admin, and cannot be blocked)"};
    }
    const std::string hash = hash_of_new_password(change);
    return commit_access_change(node_, [&](Transaction& transaction) -> Result<User> {
        Result<User> user = load_reachable(transaction.db, name);
        if (!user) {
            return user;
        }
        if (change.password) {
            user->password_hash = hash;
            delete_logins_of(transaction.db, name, caller_.login_id);
        }
        if (change.blocked) {
            user->blocked = *change.blocked;
            save_user_block(transaction, Block::Kind::user, *user, user->blocked);
        }
        user->admin = change.admin.value_or(user->admin);
        save_user(transaction.db, *user);
        return user;
    });
}

Result<IssuedKey> Accounts::add_key(const std::string& name, const KeyRequest& request) {
    if (Refusal refusal = check_may_add_credentials()) {
        return *refusal;
    }
    if (!request.existing_key.empty() && !caller_.admin) {
        return field_problem("key", "can be chosen only by an admin", Error::forbidden);
    }
    const std::string key = request.existing_key.empty() ? new_api_key() : request.existing_key;
    ApiKey stored{.owner = name,
                  .label = request.label,
                  .digest = key_digest(key),
                  .expires_at = request.expires_at,
                  .quota = request.quota,
                  .signing_token = request.timed_signatures ? key : ""};
    return commit_access_change(node_, [&](Transaction& transaction) -> Result<IssuedKey> {
        if (const Result<User> user = load_reachable(transaction.db, name); !user) {
            return user.problem();
        }
        if (node_.access->is_admin_key(key) || load_key(transaction.db, stored.digest)) {
            return field_problem("key", "is in use", Error::conflict);
        }
        if (load_keys_of(transaction.db, name).size() >= most_keys_per_user) {
            return Problem{Error::conflict, concat("a user has ", most_keys_per_user, " keys at most; revoke one")};
        }
        stored.created_at = transaction.now();
        insert_key(transaction.db, stored);
        return IssuedKey{stored, key};
    });
}

Result<std::vector<KeyUsage>> Accounts::list_keys(const std::string& name) {
    return node_.store.read(Purpose::general, [&](Connection& db) -> Result<std::vector<KeyUsage>> {
        if (const Result<User> user = load_reachable(db, name); !user) {
            return user.problem();
        }
        std::vector<KeyUsage> keys;
        for (const ApiKey& key : load_keys_of(db, name)) {
            const Time end = end_of(key.quota.period, current_time());
            keys.push_back({key, key.quota.creates ? load_usage(db, key.id, Meter::creates, end) : 0,
                            key.quota.redirects ? load_usage(db, key.id, Meter::redirects, end) : 0});
        }
        return keys;
    });
}

Refusal Accounts::revoke(const std::string& name, std::int64_t id) {
    return commit_access_change(node_, [&](Transaction& transaction) -> Refusal {
        if (const Result<User> user = load_reachable(transaction.db, name); !user) {
            return user.problem();
        }
        if (!revoke_key(transaction.db, name, id)) {
            return Problem{Error::not_found, concat("the user ", quote(name), " has no key with this id")};
        }
        return {};
    });
}

// Nothing that a node has cached is outdated by a new login, so it is not announced.
Result<IssuedKey> Accounts::log_in(const User& user) {
    const std::string key = new_api_key();
    const bool by_admin_key = user.password_hash.empty();
    ApiKey stored{.kind = ApiKey::Kind::login,
                  .owner = user.name,
                  .digest = key_digest(key),
                  .admin_proof = by_admin_key ? node_.access->admin_proof(key) : ""};
    bool password_holds = false;
    node_.committer->commit([&](Transaction& transaction) {
        const std::optional<User> now = load_user(transaction.db, user.name);
        password_holds = now && (by_admin_key || now->password_hash == user.password_hash);
        if (password_holds) {
            stored.created_at = transaction.now();
            stored.expires_at = transaction.now() + login_lifetime;
            insert_key(transaction.db, stored);
        }
    });
    if (!password_holds) {
        return Problem{Error::wrong_key, "the password has just been changed"};
    }
    return IssuedKey{stored, key};
}

void Accounts::log_out() {
    if (caller_.login_id != 0) {
        commit_access_change(node_, [&](Transaction& transaction) {
            delete_login(transaction.db, caller_.login_id);
            return Refusal();
        });
    }
}

Refusal Accounts::check_reach(std::string_view name) const {
    if (!caller_.admin && name != caller_.name) {
        return Problem{Error::forbidden, "only an admin can reach another user"};
    }
    return {};
}

Refusal Accounts::check_may_add_credentials() const {
    if (caller_.is_restricted && !caller_.admin) {
        return Problem{Error::forbidden,
                       "a key with a quota or an expiry cannot make keys or set a password, which would evade it"};
    }
    return {};
}

Result<User> Accounts::load_reachable(Connection& db, const std::string& name) const {
    if (Refusal refusal = check_reach(name)) {
        return *refusal;
    }
    std::optional<User> user = load_user(db, name);
    if (!user || user->deleted) {
        return Problem{Error::not_found, concat("there is no user ", quote(name))};
    }
    return std::move(*user);
}

}  // namespace shortlink
