#include "store/key_scan.hpp"

#include "core/link.hpp"

namespace shortlink {

// Two plain ranges, since not every engine makes one range of `(namespace, code) > (?, ?)`.
std::vector<std::string> read_keys_after(Connection& db, const std::string& after, std::size_t limit) {
    const auto select = [&] {
        return Sql("SELECT namespace, code FROM shortlink_links").add(db.dialect().use_primary_key());
    };
    Rows rows = db.query(select().add(" WHERE namespace = ? AND code > ? ORDER BY code LIMIT ?", space_of(after),
                                      code_of(after), limit));
    if (rows.empty()) {
        rows = db.query(select().add(" WHERE namespace > ? ORDER BY namespace, code LIMIT ?", space_of(after), limit));
    }
    std::vector<std::string> keys;
    keys.reserve(rows.size());
    for (Row& row : rows) {
        const std::string space = row.text();
        keys.push_back(link_key(space, row.text()));
    }
    return keys;
}

}  // namespace shortlink
