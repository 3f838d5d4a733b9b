#include "service/access/authenticator.hpp"

#include <algorithm>

#include "core/base/crypto.hpp"
#include "core/text/escapes.hpp"
#include "core/text/text.hpp"
#include "service/access/attempt.hpp"
#include "store/tables/accounts/key_table.hpp"
#include "store/tables/accounts/member_table.hpp"
#include "store/tables/accounts/quota_table.hpp"
#include "store/tables/accounts/user_table.hpp"

namespace shortlink {

Problem blocked_user(const User& user) {
    return {Error::blocked, concat("the user ", quote(user.name), " is blocked")};
}

Authenticator::Authenticator(std::vector<std::string> admin_keys, Store& store, Zone& zone)
    : admin_keys_(std::move(admin_keys)),
      store_(store),
      zone_(zone),
      known_keys_(zone.freshness()),
      signing_keys_(zone.freshness()),
      standings_(zone.freshness()) {}

Result<Caller> Authenticator::authenticate(std::string_view key, std::string_view client) {
    if (key.empty()) {
        return Problem{Error::missing_key, "send a key as Authorization: Bearer KEY, or as X-Api-Key: KEY"};
    }
    return limit_failures(key, client, [&] { return find_caller(key); });
}

Result<Caller> Authenticator::authenticate_new(std::string_view key, std::string_view client) {
    Attempt::at_key(zone_, client, key).succeed();
    const std::optional<KeyWithUser> stored = read_key(key_digest(key));
    return judge_key(key, stored ? &*stored : nullptr);
}

Result<Caller> Authenticator::authenticate_signature(const std::function<bool(std::string_view token)>& matches,
                                                     std::string_view client) {
    const std::string token = find_signing_token(matches, client);
    return limit_failures(token, client, [&] {
        return token.empty() ? Problem{Error::wrong_key, "the signature fits no key that has timed_signatures"}
                             : find_caller(token);
    });
}

// Empty if there is none.
std::string Authenticator::find_signing_token(const std::function<bool(std::string_view token)>& matches,
                                              std::string_view client) {
    if (const auto admin_key = std::ranges::find_if(admin_keys_, matches); admin_key != admin_keys_.end()) {
        return *admin_key;
    }
    const auto read = [&] { return std::optional(store_.run(Purpose::access, load_signing_keys)); };
    try {
        const auto keys = signing_keys_.find_or_fill("", read);
        const auto key =
            std::find_if(keys->begin(), keys->end(), [&](const ApiKey& k) { return matches(k.signing_token); });
        return key != keys->end() ? key->signing_token : "";
    } catch (const StoreError&) {
        // A failure of the store tells the client that the signature is not the admin's, so it counts as a guess.
        Attempt attempt = Attempt::at_key(zone_, client, "");
        if (attempt.admit()) {
            return "";
        }
        attempt.fail();
        throw;
    }
}

Result<Caller> Authenticator::limit_failures(std::string_view key, std::string_view client,
                                             const std::function<Result<Caller>()>& find) {
    Attempt attempt = Attempt::at_key(zone_, client, key);
    if (Refusal refusal = attempt.admit()) {
        return *refusal;
    }
    try {
        Result<Caller> caller = find();
        // A key that has worked before is no guess, though it may have been revoked since.
        if (!caller.ok() && caller.problem().error == Error::wrong_key && !attempt.is_familiar()) {
            attempt.fail();
        } else if (caller.ok()) {
            attempt.succeed();
        }
        return caller;
    } catch (const StoreError&) {
        // A failure of the store tells the client that the key is not the admin's, so it counts as a guess.
        if (!attempt.is_familiar()) {
            attempt.fail();
        }
        throw;
    }
}

Result<Caller> Authenticator::find_caller(std::string_view key) {
    if (is_admin_key(key)) {
        return Caller{std::string(admin_name), true};
    }
    const std::string wanted = key_digest(key);
    return judge_key(key, known_keys_.find_or_fill(wanted, [&] { return read_key(wanted); }).get());
}

std::optional<Authenticator::KeyWithUser> Authenticator::read_key(const std::string& digest) {
    return store_.run(Purpose::access, [&](Connection& db) {
        const std::optional<ApiKey> found = load_key(db, digest);
        const std::optional<User> user = found ? load_user(db, found->owner) : std::nullopt;
        const bool may_have_parent = found && !found->made_with.empty();
        const std::optional<ApiKey> parent = may_have_parent ? load_key(db, found->made_with) : std::nullopt;
        return user && !user->deleted ? std::optional(KeyWithUser{*found, *user, parent}) : std::nullopt;
    });
}

Result<Caller> Authenticator::judge_key(std::string_view key, const KeyWithUser* known) {
    if (known == nullptr || (!known->parent && has_lost_its_key(known->key, key))) {
        return Problem{Error::wrong_key, "the key is not known"};
    }
    const auto& [stored, user, parent] = *known;
    if (stored.expires_at && current_time() >= *stored.expires_at) {
        return Problem{Error::wrong_key, concat("the key expired at ", format_time(*stored.expires_at))}.because(
            "key_expired");
    }
    if (user.blocked) {
        return blocked_user(user);
    }
    const bool is_login = stored.kind == ApiKey::Kind::login;
    Caller caller = caller_of(user);
    caller.login_id = is_login ? stored.id : 0;
    caller.signed_in_until = stored.expires_at;
    if (!is_login || parent) {
        const ApiKey& lasting = parent ? *parent : stored;
        caller.key_id = lasting.id;
        caller.scope = lasting.scope;
        caller.key_has_quota = lasting.quota.is_set();
        caller.key_expires_at = lasting.expires_at;
    }
    return caller;
}

// A member's roles are read for every call, so that leaving a team counts before the node has read the log.
Caller Authenticator::caller_of(const User& user) {
    Caller caller{user.name, user.admin};
    std::shared_ptr<const Standing> standing = standings_.find(user.name);
    if (standing && standing->is_member) {
        caller.teams = store_.run(Purpose::access, load_teams_of, user.name);
    } else if (!standing) {
        standing = standings_.fill(user.name, [&] {
            return store_.run(Purpose::access, [&](Connection& db) {
                caller.teams = load_teams_of(db, user.name);
                return std::optional(
                    Standing{!caller.teams.empty(), load_quota(db, owner_quota_id(user.name)).is_set()});
            });
        });
    }
    caller.quota_id = standing->has_quota ? owner_quota_id(user.name) : 0;
    return caller;
}

// For a login without a parent. One that was made with an admin key ends when that key leaves the file.
bool Authenticator::has_lost_its_key(const ApiKey& stored, std::string_view key) const {
    const auto is_proved = [&](const std::string& admin_key) {
        return stored.made_with == admin_proof(key, admin_key);
    };
    return !stored.made_with.empty() && std::ranges::none_of(admin_keys_, is_proved);
}

bool Authenticator::is_admin_key(std::string_view key) const {
    return std::ranges::any_of(admin_keys_,
                               [&](const std::string& admin_key) { return secrets_equal(key, admin_key); });
}

bool Authenticator::admits_admin_key(std::string_view key, std::string_view client) {
    const auto find = [&] { return is_admin_key(key) ? find_caller(key) : Problem{Error::wrong_key, ""}; };
    return !key.empty() && limit_failures(key, client, find).ok();
}

std::string Authenticator::admin_proof(std::string_view login_key, std::string_view admin_key) {
    return digest({"login", login_key, admin_key});
}

}  // namespace shortlink
