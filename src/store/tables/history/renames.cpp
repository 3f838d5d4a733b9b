#include "store/tables/history/renames.hpp"

#include "store/sql/link_keys.hpp"
#include "store/tables/clicks/click_tables.hpp"

namespace shortlink {

void note_rename(Connection& db, const Link& link, std::string_view new_code, PreciseTime now) {
    db.execute(Sql("DELETE FROM shortlink_renames WHERE namespace = ? AND code = ? AND new_code = ?", link.space,
                   new_code, link.code));
    db.execute(Sql("UPDATE shortlink_renames SET new_code = ? WHERE namespace = ? AND new_code = ?", new_code,
                   link.space, link.code));
    db.execute(Sql(db.dialect().insert_ignore())
                   .add(" INTO shortlink_renames (namespace, code, created_us, new_code, renamed_us) VALUES ")
                   .add_row(link.space, link.code, link.created_at, new_code, now));
}

std::vector<HeldCode> load_former_codes(Connection& db, const Link& link) {
    std::vector<HeldCode> codes;
    for (Row& row : db.query(Sql("SELECT namespace, code, created_us, renamed_us FROM shortlink_renames"
                                 " WHERE namespace = ? AND new_code = ?",
                                 link.space, link.code))) {
        codes.push_back({take_link_key(row), row.precise_time(), row.precise_time()});
    }
    return codes;
}

void gather_logged_clicks(Connection& db, const Link& link) {
    Link former = link;
    for (const HeldCode& held : load_former_codes(db, link)) {
        former.code = code_of(held.key);
        while (move_logged_clicks(db, former, link.code, held.until)) {
        }
    }
}

std::vector<Rename> load_renames_from(Connection& db, std::span<const std::string> old_keys) {
    std::vector<Rename> renames;
    // Most stores have none, and an upload may have 100,000 links.
    if (old_keys.empty() || db.query(Sql("SELECT 1 FROM shortlink_renames LIMIT 1")).empty()) {
        return renames;
    }
    for_each_chunk(old_keys, keys_in_one_condition, [&](std::span<const std::string> chunk) {
        Sql sql("SELECT namespace, code, namespace, new_code, created_us FROM shortlink_renames WHERE ");
        add_key_condition(sql, chunk);
        for (Row& row : db.query(sql)) {
            renames.push_back({take_link_key(row), take_link_key(row), row.precise_time()});
        }
    });
    return renames;
}

void forget_renames_to(Connection& db, std::string_view space, std::span<const std::string> codes) {
    for_each_chunk(codes, keys_in_one_condition, [&](std::span<const std::string> chunk) {
        db.execute(Sql("DELETE FROM shortlink_renames WHERE namespace = ? AND new_code IN ", space).add_list(chunk));
    });
}

bool prune_renames(Connection& db, PreciseTime before, std::size_t limit) {
    std::vector<std::string> keys;
    for (Row& row :
         db.query(Sql("SELECT namespace, code FROM shortlink_renames WHERE renamed_us < ? LIMIT ?", before, limit))) {
        keys.push_back(take_link_key(row));
    }
    execute_for_keys(db, Sql("DELETE FROM shortlink_renames WHERE renamed_us < ? AND ", before), keys);
    return keys.size() == limit;
}

}  // namespace shortlink
