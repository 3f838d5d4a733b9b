#include "store/tables/accounts/key_table.hpp"

#include "core/base/crypto.hpp"
#include "store/tables/accounts/quota_table.hpp"

namespace shortlink {
namespace {

constexpr std::string_view api_key_columns =
    "id, kind, owner, label, digest, created_at, expires_at, quota_creates, quota_redirects, quota_period,"
    " signing_token, admin_proof, scope";
constexpr int lasting_key = static_cast<int>(ApiKey::Kind::lasting);
constexpr int login_key = static_cast<int>(ApiKey::Kind::login);

std::vector<ApiKey> select_api_keys(Connection& db, const Sql& condition) {
    std::vector<ApiKey> keys;
    for (Row& row :
         db.query(Sql("SELECT ").add(api_key_columns).add(" FROM shortlink_keys WHERE ").add_sql(condition))) {
        keys.push_back({row.integer(), static_cast<ApiKey::Kind>(row.integer()), row.text(), row.text(), row.text(),
                        row.time(), row.optional_time(), take_quota(row), row.text(), row.text(),
                        static_cast<KeyScope>(row.integer())});
    }
    return keys;
}

Sql revocation_of(std::string_view owner) {
    return Sql("UPDATE shortlink_keys SET kind = ?, digest = NULL, signing_token = NULL WHERE owner = ? AND kind = ?",
               static_cast<int>(ApiKey::Kind::revoked), owner, lasting_key);
}

}  // namespace

std::optional<ApiKey> load_key(Connection& db, std::string_view digest) {
    std::vector<ApiKey> keys = select_api_keys(db, Sql("digest = ?", Blob{digest}));
    return keys.empty() ? std::nullopt : std::optional(std::move(keys.front()));
}

std::vector<ApiKey> load_signing_keys(Connection& db) { return select_api_keys(db, Sql("signing_token > ''")); }

std::vector<ApiKey> load_keys_of(Connection& db, std::string_view owner) {
    return select_api_keys(db, Sql("owner = ? AND kind = ? ORDER BY created_at DESC, id", owner, lasting_key));
}

void insert_key(Connection& db, ApiKey& key) {
    // Ids are in every cached record of the key's links, so they are short: five bytes there.
    do {
        key.id = static_cast<std::int64_t>(random_number() >> 30U) + 1;
    } while (!load_quotas(db, {&key.id, 1}).empty());
    db.execute(Sql("INSERT INTO shortlink_keys (")
                   .add(api_key_columns)
                   .add(") VALUES ")
                   .add_row(key.id, static_cast<int>(key.kind), key.owner, or_null(key.label), Blob{key.digest},
                            key.created_at, key.expires_at, key.quota.creates, key.quota.redirects,
                            static_cast<int>(key.quota.period), or_null(key.signing_token), Blob{key.made_with},
                            static_cast<int>(key.scope)));
}

void revoke_key(Connection& db, std::string_view owner, std::int64_t id) {
    db.execute(revocation_of(owner).add(" AND id = ?", id));
}

void revoke_keys_of(Connection& db, std::string_view owner) { db.execute(revocation_of(owner)); }

void delete_login(Connection& db, std::int64_t id) {
    db.execute(Sql("DELETE FROM shortlink_keys WHERE id = ? AND kind = ?", id, login_key));
}

void delete_logins_of(Connection& db, std::string_view owner, std::int64_t except_id) {
    db.execute(Sql("DELETE FROM shortlink_keys WHERE owner = ? AND kind = ? AND id <> ?", owner, login_key, except_id));
}

bool prune_logins(Connection& db, Time before, std::size_t limit) {
    std::vector<std::int64_t> ids;
    for (Row& row : db.query(Sql("SELECT id FROM shortlink_keys WHERE kind = ? AND expires_at < ? LIMIT ?", login_key,
                                 before, limit))) {
        ids.push_back(row.integer());
    }
    if (!ids.empty()) {
        db.execute(Sql("DELETE FROM shortlink_keys WHERE kind = ? AND id IN ", login_key).add_list(ids));
    }
    return ids.size() == limit;
}

}  // namespace shortlink
