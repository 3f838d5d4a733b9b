#include "store/user_table.hpp"

namespace shortlink {
namespace {

std::vector<User> select_users(Connection& db, const Sql& condition) {
    std::vector<User> users;
    for (Row& row :
         db.query(Sql("SELECT name, password_hash, is_admin, blocked, deleted, created_at FROM shortlink_users WHERE ")
                      .add_sql(condition))) {
        users.push_back(
            {row.text(), row.text(), row.integer() != 0, row.integer() != 0, row.integer() != 0, row.time()});
    }
    return users;
}

}  // namespace

std::optional<User> load_user(Connection& db, std::string_view name) {
    // A name that cannot exist may not even be UTF-8.
    std::vector<User> users = check_user_name(name) ? std::vector<User>() : select_users(db, Sql("name = ?", name));
    return users.empty() ? std::nullopt : std::optional(std::move(users.front()));
}

std::vector<User> load_users(Connection& db, std::string_view after, std::size_t limit) {
    return select_users(db, Sql("name > ? AND deleted = 0 ORDER BY name LIMIT ?", after, limit));
}

void save_user(Connection& db, const User& user) {
    db.execute(
        Sql("INSERT INTO shortlink_users (name, password_hash, is_admin, blocked, deleted, created_at) VALUES ")
            .add_row(user.name, or_null(user.password_hash), user.admin, user.blocked, user.deleted, user.created_at)
            .add(db.dialect().on_conflict("name",
                                          "password_hash = {new:password_hash}, is_admin = {new:is_admin},"
                                          " blocked = {new:blocked}, deleted = {new:deleted}")));
}

}  // namespace shortlink
