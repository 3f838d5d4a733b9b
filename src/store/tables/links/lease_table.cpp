#include "store/tables/links/lease_table.hpp"

#include <unordered_set>

#include "core/link/link.hpp"
#include "core/text/text.hpp"
#include "store/tables/links/spellings.hpp"

namespace shortlink {

std::uint64_t lease_range(Connection& db, std::string_view name, std::uint64_t count, std::uint64_t least) {
    const std::string advance = concat("next_free = ", db.dialect().greatest(), "(next_free + ?, {new:next_free})");
    db.execute(Sql("INSERT INTO shortlink_leases (name, next_free) VALUES (?, ?)", name, least + count)
                   .add(db.dialect().on_conflict("name", advance), count));
    return db.query(Sql("SELECT next_free FROM shortlink_leases WHERE name = ?", name)).at(0).natural() - count;
}

void drop_taken_codes(Connection& db, std::string_view space, std::vector<std::string>& codes, bool in_any_case) {
    if (in_any_case) {
        std::vector<std::string> keys;
        for (const std::string& code : codes) {
            keys.push_back(link_key(space, code));
        }
        const Spellings spellings(db, keys);
        std::erase_if(codes, [&](const std::string& code) { return !spellings.of(link_key(space, code)).empty(); });
        return;
    }
    std::unordered_set<std::string> taken;
    for_each_chunk(std::span(codes), 1000, [&](std::span<std::string> chunk) {
        for (Row& row : db.query(
                 Sql("SELECT code FROM shortlink_links WHERE namespace = ? AND code IN ", space).add_list(chunk))) {
            taken.insert(row.text());
        }
    });
    std::erase_if(codes, [&](const std::string& code) { return taken.contains(code); });
}

}  // namespace shortlink
