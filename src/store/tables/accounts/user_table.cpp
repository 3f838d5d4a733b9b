#include "store/tables/accounts/user_table.hpp"

#include "core/account/vouched_user.hpp"
#include "core/text/text.hpp"

namespace shortlink {
namespace {

std::vector<User> select_users(Connection& db, const Sql& condition) {
    std::vector<User> users;
    for (Row& row : db.query(Sql("SELECT name, password_hash, is_admin, blocked, deleted, created_at, is_team FROM "
                                 "shortlink_users WHERE ")
                                 .add_sql(condition))) {
        users.push_back({row.text(), row.text(), row.integer() != 0, row.integer() != 0, row.integer() != 0, row.time(),
                         row.integer() != 0});
    }
    return users;
}

}  // namespace

std::optional<User> load_user(Connection& db, std::string_view name) {
    // A name that cannot exist may not even be UTF-8.
    std::vector<User> users = check_user_name(name) ? std::vector<User>() : select_users(db, Sql("name = ?", name));
    return users.empty() ? std::nullopt : std::optional(std::move(users.front()));
}

std::optional<User> load_vouched_user(Connection& db, std::string_view name) {
    std::optional<User> user = load_user(db, plain_spelling(name));
    if (user || !contains(name, "@") || check_user_name(name)) {
        return user;
    }
    std::vector<User> users =
        select_users(db, Sql("LOWER(CAST(name AS CHAR)) = ? ORDER BY name LIMIT 1", ascii_lower(name)));
    return users.empty() ? std::nullopt : std::optional(std::move(users.front()));
}

std::vector<User> load_users(Connection& db, const UserFilter& filter, std::size_t limit) {
    Sql condition("name > ? AND deleted = 0 AND COALESCE(is_team, 0) = ?", filter.after, filter.teams);
    if (filter.names) {
        condition.add(" AND name IN ").add_list(*filter.names);
    }
    if (!filter.text.empty()) {
        condition.add(" AND INSTR(LOWER(CAST(name AS CHAR)), ?) > 0", ascii_lower(filter.text));
    }
    return select_users(db, condition.add(" ORDER BY name LIMIT ?", limit));
}

void save_user(Connection& db, const User& user) {
    db.execute(Sql("INSERT INTO shortlink_users (name, password_hash, is_admin, blocked, deleted, created_at, is_team) "
                   "VALUES ")
                   .add_row(user.name, or_null(user.password_hash), user.admin, user.blocked, user.deleted,
                            user.created_at, user.is_team)
                   .add(db.dialect().on_conflict("name",
                                                 "password_hash = {new:password_hash}, is_admin = {new:is_admin},"
                                                 " blocked = {new:blocked}, deleted = {new:deleted}")));
}

}  // namespace shortlink
