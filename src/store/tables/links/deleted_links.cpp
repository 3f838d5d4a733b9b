#include "store/tables/links/deleted_links.hpp"

#include "store/tables/links/link_table.hpp"

namespace shortlink {

// Deleted links have no creation time, so they lie together at the start of both listings' indexes.
std::vector<Link> list_deleted_links(Connection& db, std::string_view space, const Owners& owners,
                                     std::string_view after_code, std::size_t limit) {
    Sql sql("SELECT code FROM shortlink_links");
    sql.add(db.dialect().use_index(owners.are_all() ? "shortlink_links_newest" : "shortlink_links_owner"));
    sql.add(" WHERE namespace = ? AND created_us IS NULL AND code > ?", space, after_code).add_sql(owned_by(owners));
    std::vector<std::string> codes;
    for (Row& row : db.query(sql.add(" ORDER BY created_us, code LIMIT ?", limit))) {
        codes.push_back(row.text());
    }
    if (codes.empty()) {
        return {};
    }
    return select_links(db, Sql("namespace = ? AND code IN ", space).add_list(codes).add(" ORDER BY code"));
}

}  // namespace shortlink
