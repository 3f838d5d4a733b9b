#include "store/tables/accounts/member_table.hpp"

#include "core/text/text.hpp"

namespace shortlink {
namespace {

RolesByName select_roles(Connection& db, std::string_view by, std::string_view other,
                         std::span<const std::string> names) {
    RolesByName roles;
    for_each_chunk(names, 1000, [&](std::span<const std::string> chunk) {
        Sql sql(concat("SELECT ", by, ", ", other, ", role FROM shortlink_members WHERE ", by, " IN "));
        for (Row& row : db.query(sql.add_list(chunk))) {
            Roles& of_name = roles[row.text()];
            const std::string name = row.text();
            of_name[name] = static_cast<Role>(row.integer());
        }
    });
    return roles;
}

}  // namespace

Roles load_teams_of(Connection& db, std::string_view user) {
    const std::string name(user);
    return std::move(load_teams_of_each(db, {&name, 1})[name]);
}

RolesByName load_teams_of_each(Connection& db, std::span<const std::string> users) {
    return select_roles(db, "user_name", "team", users);
}

RolesByName load_members_of_each(Connection& db, std::span<const std::string> teams) {
    return select_roles(db, "team", "user_name", teams);
}

void save_member(Connection& db, std::string_view team, std::string_view user, Role role) {
    db.execute(Sql("INSERT INTO shortlink_members (user_name, team, role) VALUES ")
                   .add_row(user, team, static_cast<int>(role))
                   .add(db.dialect().on_conflict("user_name, team", "role = {new:role}")));
}

void delete_member(Connection& db, std::string_view team, std::string_view user) {
    db.execute(Sql("DELETE FROM shortlink_members WHERE user_name = ? AND team = ?", user, team));
}

void delete_memberships_of(Connection& db, std::string_view name) {
    db.execute(Sql("DELETE FROM shortlink_members WHERE user_name = ? OR team = ?", name, name));
}

}  // namespace shortlink
