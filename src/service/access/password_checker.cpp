#include "service/access/password_checker.hpp"

#include "core/base/crypto.hpp"
#include "core/base/password.hpp"
#include "service/access/attempt.hpp"
#include "store/tables/accounts/user_table.hpp"

namespace shortlink {
namespace {

// Half of the API's threads, so that a flood of logins leaves the others free.
constexpr int most_waiting_logins = 32;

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

PasswordChecker::PasswordChecker(Authenticator& authenticator, Store& store, Zone& zone)
    : authenticator_(authenticator),
      store_(store),
      zone_(zone),
      right_passwords_(zone.freshness()),
      cache_secret_(random_bytes(digest_size)) {}

Result<Caller> PasswordChecker::sign_in(std::string_view name, std::string_view password, std::string_view client) {
    const Result<User> user = check(name, password, client);
    if (!user.ok()) {
        return user.problem();
    }
    // The admin key needs no store.
    return user->name == admin_name ? Caller{user->name, true} : authenticator_.caller_of(*user);
}

Result<User> PasswordChecker::check(std::string_view name, std::string_view password, std::string_view client) {
    Attempt attempt = Attempt::at_password(zone_, client, name);
    if (Refusal refusal = attempt.admit()) {
        return *refusal;
    }
    const std::shared_ptr<const User> known = right_passwords_.find(cache_key(name, password));
    Result<User> user = known ? *known : hash_and_compare(name, password, client);
    if (user.ok()) {
        attempt.succeed();
    }
    return user.ok() && user->blocked ? blocked_user(*user) : user;
}

// Passwords are hashed one at a time, so that each attempt sees the failures of those before it.
Result<User> PasswordChecker::hash_and_compare(std::string_view name, std::string_view password,
                                               std::string_view client) {
    const QueuePlace queued(waiting_to_hash_);
    if (queued.place() > most_waiting_logins) {
        return Problem{Error::unavailable, "too many logins are waiting"};
    }
    const std::lock_guard lock(hashing_);
    Attempt attempt = Attempt::at_password(zone_, client, name);
    if (Refusal refusal = attempt.admit()) {
        return *refusal;
    }
    if (name == admin_name && authenticator_.is_admin_key(password)) {
        return User{std::string(admin_name), "", true};
    }
    const auto read = [&] {
        const std::optional<User> user = store_.run(Purpose::access, load_user, name);
        return verify_password(password, user ? user->password_hash : "") ? user : std::nullopt;
    };
    try {
        if (const auto user = right_passwords_.find_or_fill(cache_key(name, password), read)) {
            return *user;
        }
    } catch (const StoreError&) {
        // A failure of the store tells the client that the password is not the admin key, so it counts as a guess.
        if (name == admin_name) {
            attempt.fail();
        }
        throw;
    }
    attempt.fail();
    return Problem{Error::wrong_key, "the name or the password is wrong"}.because("wrong_password");
}

std::string PasswordChecker::cache_key(std::string_view name, std::string_view password) const {
    return digest({cache_secret_, name, password});
}

}  // namespace shortlink
