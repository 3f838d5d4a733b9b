#include "service/sign_in/logins.hpp"

#include <algorithm>

#include "store/tables/accounts/key_table.hpp"
#include "store/tables/accounts/user_table.hpp"

namespace shortlink {
namespace {

IssuedKey new_login_of(const std::string& name) {
    const std::string key = new_api_key();
    return {{.kind = ApiKey::Kind::login, .owner = name, .digest = key_digest(key)}, key};
}

// Nothing that a node has cached is outdated by a new login, so it is not announced.
void insert_login(Transaction& transaction, ApiKey& login, Time latest_end = latest_time) {
    login.created_at = transaction.now();
    login.expires_at = std::min<Time>(transaction.now() + login_lifetime, latest_end);
    insert_key(transaction.db, login);
}

}  // namespace

Result<IssuedKey> Logins::start_with_password(const User& user, std::string_view password) {
    IssuedKey login = new_login_of(user.name);
    const bool by_admin_key = user.password_hash.empty();
    login.stored.made_with = by_admin_key ? Authenticator::admin_proof(login.key, password) : "";
    bool password_holds = false;
    committer_.commit([&](Transaction& transaction) {
        const std::optional<User> now = load_user(transaction.db, user.name);
        password_holds = now && (by_admin_key || now->password_hash == user.password_hash);
        if (password_holds) {
            insert_login(transaction, login.stored);
        }
    });
    if (!password_holds) {
        return Problem{Error::wrong_key, "the password has just been changed"};
    }
    return login;
}

Result<IssuedKey> Logins::start_with_key(const Caller& caller, std::string_view key) {
    if (caller.login_id != 0) {
        return field_problem("key", "is that of a login, which cannot prolong itself", Error::forbidden);
    }
    IssuedKey login = new_login_of(caller.name);
    login.stored.made_with =
        authenticator_.is_admin_key(key) ? Authenticator::admin_proof(login.key, key) : key_digest(key);
    committer_.commit([&](Transaction& transaction) {
        insert_login(transaction, login.stored, caller.key_expires_at.value_or(latest_time));
    });
    return login;
}

void Logins::end(std::string_view key) {
    committer_.commit([&](Transaction& transaction) {
        const std::optional<ApiKey> login = load_key(transaction.db, key_digest(key));
        if (login && login->kind == ApiKey::Kind::login) {
            delete_login(transaction.db, login->id);
            transaction.announce({Change::Kind::access});
        }
    });
}

}  // namespace shortlink
