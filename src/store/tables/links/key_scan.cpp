#include "store/tables/links/key_scan.hpp"

#include <algorithm>
#include <iterator>

#include "core/link/link.hpp"
#include "core/text/text.hpp"

namespace shortlink {

// Reads two plain ranges, since not every engine makes one range of `(namespace, code) > (?, ?)`.
Rows read_links_after(Connection& db, std::string_view columns, const std::string& after, std::size_t limit) {
    const auto select = [&](const Sql& range, std::size_t most) {
        Sql sql("SELECT ");
        sql.add(columns).add(" FROM shortlink_links").add(db.dialect().use_primary_key());
        return db.query(sql.add(" WHERE ").add_sql(range).add(" LIMIT ?", most));
    };
    Rows rows = select(Sql("namespace = ? AND code > ? ORDER BY code", space_of(after), code_of(after)), limit);
    if (rows.size() < limit) {
        Rows later = select(Sql("namespace > ? ORDER BY namespace, code", space_of(after)), limit - rows.size());
        std::move(later.begin(), later.end(), std::back_inserter(rows));
    }
    return rows;
}

Rows read_links_with_keys(Connection& db, std::string_view columns, std::span<const std::string> keys) {
    Rows rows;
    for_each_chunk(keys, 1000, [&](std::span<const std::string> chunk) {
        Sql sql(concat("SELECT ", columns, " FROM shortlink_links WHERE "));
        add_key_condition(sql, chunk);
        std::ranges::move(db.query(sql), std::back_inserter(rows));
    });
    return rows;
}

std::string when_links_table_was_made(Connection& db) {
    if (!db.dialect().restores_by_table()) {
        return {};
    }
    Rows rows =
        db.query(Sql("SELECT CAST(create_time AS CHAR) FROM information_schema.tables"
                     " WHERE table_schema = DATABASE() AND table_name = 'shortlink_links'"));
    return rows.empty() ? std::string() : rows.front().text();
}

std::vector<std::string> read_keys_after(Connection& db, const std::string& after, std::size_t limit) {
    std::vector<std::string> keys;
    for (Row& row : read_links_after(db, "namespace, code", after, limit)) {
        keys.push_back(take_link_key(row));
    }
    return keys;
}

}  // namespace shortlink
