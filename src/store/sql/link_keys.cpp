#include "store/sql/link_keys.hpp"

#include <map>

#include "core/link/link.hpp"
#include "core/text/text.hpp"

namespace shortlink {

void add_key_condition(Sql& sql, std::span<const std::string> keys) {
    std::map<std::string_view, std::vector<std::string_view>> codes;
    for (const std::string& key : keys) {
        codes[space_of(key)].push_back(code_of(key));
    }
    std::string_view lead = "(";
    for (const auto& [space, list] : codes) {
        sql.add(std::exchange(lead, " OR ")).add("namespace = ? AND code IN ", space).add_list(list);
    }
    sql.add(")");
}

void execute_for_keys(Connection& db, const Sql& start, std::span<const std::string> keys) {
    for_each_chunk(keys, keys_in_one_condition, [&](std::span<const std::string> chunk) {
        Sql sql = start;
        add_key_condition(sql, chunk);
        db.execute(sql);
    });
}

Sql before_cursor(std::string_view time_column, const ListCursor& cursor) {
    return Sql(concat(" AND ", time_column, " <= ? AND (", time_column, " < ? OR code < ?)"), cursor.created_at,
               cursor.created_at, cursor.code);
}

Sql owned_by(const Owners& owners) { return owners.are_all() ? Sql() : Sql(" AND owner IN ").add_list(owners.names()); }

std::string take_link_key(Row& row) {
    const std::string space = row.text();
    return link_key(space, row.text());
}

}  // namespace shortlink
