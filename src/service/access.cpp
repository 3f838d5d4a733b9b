#include "service/access.hpp"

#include "core/crypto.hpp"
#include "core/password.hpp"
#include "core/url.hpp"
#include "service/attempt.hpp"
#include "store/key_table.hpp"
#include "store/user_table.hpp"

namespace shortlink {
namespace {

// Half of the API's threads, so that a flood of logins leaves the others free.
constexpr int most_waiting_logins = 32;
constexpr std::size_t account_prune_batch = 1000;

Problem blocked_user(const User& user) {
    return {Error::blocked, concat("the user ", quote(user.name), " is blocked")};
}

class QueuePlace {
public:
    explicit QueuePlace(std::atomic<int>& length) : length_(length), place_(++length) {}
    QueuePlace(const QueuePlace&) = delete;
    QueuePlace& operator=(const QueuePlace&) = delete;
    ~QueuePlace() { --length_; }

    int place() const { return place_; }

private:
    std::atomic<int>& length_;
    int place_;
};

}  // namespace

Access::Access(Node& node)
    : blocks(node),
      quotas(node),
      node_(node),
      holders_(node.zone.freshness()),
      signing_keys_(node.zone.freshness()),
      right_passwords_(node.zone.freshness()),
      print_secret_(random_bytes(digest_size)) {}

void Access::start() {
    blocks.start();
    quotas.start();
    node_.threads.repeat("sl-logins", std::chrono::minutes(10), [this] {
        return node_.store.read(Purpose::general, [](Connection& db) {
            const Time before = current_time() - std::chrono::hours(1);
            const bool more_logins = prune_logins(db, before, account_prune_batch);
            return prune_usage(db, before, account_prune_batch) || more_logins;
        });
    });
}

Result<Caller> Access::authenticate(std::string_view key, std::string_view client) {
    if (key.empty()) {
        return Problem{Error::missing_key, "send a key as Authorization: Bearer KEY, or as X-Api-Key: KEY"};
    }
    return limit_failures(key, client, [&] { return find_caller(key); });
}

Result<Caller> Access::authenticate_signature(const std::function<bool(std::string_view token)>& matches,
                                              std::string_view client) {
    const std::string token = find_signing_token(matches, client);
    return limit_failures(token, client, [&] {
        return token.empty() ? Problem{Error::wrong_key, "the signature fits no key that has timed_signatures"}
                             : find_caller(token);
    });
}

// Empty if there is none.
std::string Access::find_signing_token(const std::function<bool(std::string_view token)>& matches,
                                       std::string_view client) {
    if (const std::string& admin_key = node_.settings.admin_key; !admin_key.empty() && matches(admin_key)) {
        return admin_key;
    }
    const auto read = [&] { return std::optional(node_.store.read(Purpose::access, load_signing_keys)); };
    try {
        const auto keys = signing_keys_.find_or_fill("", read);
        const auto key =
            std::find_if(keys->begin(), keys->end(), [&](const ApiKey& k) { return matches(k.signing_token); });
        return key != keys->end() ? key->signing_token : "";
    } catch (const StoreError&) {
        // Even this answer tells that the signature is not the admin's.
        Attempt attempt = Attempt::at_key(node_.zone, client, "");
        if (attempt.admit()) {
            return "";
        }
        attempt.fail();
        throw;
    }
}

Result<Caller> Access::limit_failures(std::string_view key, std::string_view client,
                                      const std::function<Result<Caller>()>& find) {
    Attempt attempt = Attempt::at_key(node_.zone, client, key);
    if (Refusal refusal = attempt.admit()) {
        return *refusal;
    }
    try {
        Result<Caller> caller = find();
        // A key that has worked before is no guess, though it may have been revoked since.
        if (!caller && caller.problem().error == Error::wrong_key && !attempt.is_familiar()) {
            attempt.fail();
        } else if (caller) {
            attempt.succeed();
        }
        return caller;
    } catch (const StoreError&) {
        // Even this answer tells that the key is not the admin's.
        if (!attempt.is_familiar()) {
            attempt.fail();
        }
        throw;
    }
}

Result<Caller> Access::find_caller(std::string_view key) {
    if (is_admin_key(key)) {
        return Caller{std::string(admin_name), true};
    }
    const std::string wanted = key_digest(key);
    const std::shared_ptr<const Holder> holder = holders_.find_or_fill(wanted, [&] {
        return node_.store.read(Purpose::access, [&](Connection& db) {
            const std::optional<ApiKey> found = load_key(db, wanted);
            const std::optional<User> user = found ? load_user(db, found->owner) : std::nullopt;
            return user && !user->deleted ? std::optional(Holder{*found, *user}) : std::nullopt;
        });
    });
    if (!holder || (!holder->key.admin_proof.empty() && holder->key.admin_proof != admin_proof(key))) {
        return Problem{Error::wrong_key, "the key is not known"};
    }
    const auto& [stored, user] = *holder;
    if (stored.expires_at && current_time() >= *stored.expires_at) {
        return Problem{Error::wrong_key, concat("the key expired at ", format_time(*stored.expires_at))};
    }
    if (user.blocked) {
        return blocked_user(user);
    }
    const bool is_login = stored.kind == ApiKey::Kind::login;
    return Caller{user.name, user.admin, is_login ? 0 : stored.id, is_login ? stored.id : 0,
                  stored.quota.is_set() || (!is_login && stored.expires_at.has_value())};
}

Result<Caller> Access::sign_in(std::string_view name, std::string_view password, std::string_view client) {
    const Result<User> user = check_password(name, password, client);
    if (!user) {
        return user.problem();
    }
    return Caller{user->name, user->admin};
}

Result<User> Access::check_password(std::string_view name, std::string_view password, std::string_view client) {
    Attempt attempt = Attempt::at_password(node_.zone, client, name);
    if (Refusal refusal = attempt.admit()) {
        return *refusal;
    }
    const std::shared_ptr<const User> known = right_passwords_.find(password_print(name, password));
    Result<User> user = known ? *known : hash_and_compare(name, password, client);
    if (user) {
        attempt.succeed();
    }
    return user && user->blocked ? blocked_user(*user) : user;
}

// One at a time, so that each sees the failures of those before it.
Result<User> Access::hash_and_compare(std::string_view name, std::string_view password, std::string_view client) {
    const QueuePlace queued(waiting_to_hash_);
    if (queued.place() > most_waiting_logins) {
        return Problem{Error::unavailable, "too many logins are waiting"};
    }
    const std::lock_guard lock(hashing_);
    Attempt attempt = Attempt::at_password(node_.zone, client, name);
    if (Refusal refusal = attempt.admit()) {
        return *refusal;
    }
    if (name == admin_name && is_admin_key(password)) {
        return User{std::string(admin_name), "", true};
    }
    const auto read = [&] {
        const std::optional<User> user =
            node_.store.read(Purpose::access, [&](Connection& db) { return load_user(db, name); });
        return verify_password(password, user ? user->password_hash : "") ? user : std::nullopt;
    };
    try {
        if (const auto user = right_passwords_.find_or_fill(password_print(name, password), read)) {
            return *user;
        }
    } catch (const StoreError&) {
        // Even this answer tells that the password is not the admin key.
        if (name == admin_name) {
            attempt.fail();
        }
        throw;
    }
    attempt.fail();
    return Problem{Error::wrong_key, "the name or the password is wrong"};
}

std::string Access::password_print(std::string_view name, std::string_view password) const {
    return digest({print_secret_, name, password});
}

bool Access::is_admin_key(std::string_view key) const {
    return !node_.settings.admin_key.empty() && secrets_equal(key, node_.settings.admin_key);
}

bool Access::admits_admin_key(std::string_view key, std::string_view client) {
    const auto find = [&] { return is_admin_key(key) ? find_caller(key) : Problem{Error::wrong_key, ""}; };
    return !key.empty() && limit_failures(key, client, find);
}

std::string Access::admin_proof(std::string_view login_key) const {
    return digest({"login", login_key, node_.settings.admin_key});
}

Refusal Access::check_destination(std::string_view url) {
    const std::optional<UrlParts> parts = split_url(url);
    if (parts && blocks.blocks_url(url)) {
        return Problem{Error::invalid_url, concat("the host ", quote(parts->host), " is on a blocked domain")};
    }
    return {};
}

}  // namespace shortlink
