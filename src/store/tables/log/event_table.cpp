#include "store/tables/log/event_table.hpp"

#include "store/sql/link_keys.hpp"
#include "store/sql/row_inserter.hpp"

namespace shortlink {

void insert_events(Connection& db, std::span<const Event> events) {
    RowInserter rows(db,
                     "INSERT INTO shortlink_events"
                     " (position, number, happened_at, type, actor, subject, changes, namespace, code)");
    for (const Event& event : events) {
        const std::string_view link = event.is_about_link() ? event.subject : std::string_view();
        rows.add(event.id.position, event.id.number, event.time, event.type, or_null(event.actor), event.subject,
                 or_null(event.changes), or_null(space_of(link)), or_null(code_of(link)));
    }
    rows.finish();
}

void rename_link_events(Connection& db, std::string_view key, std::string_view new_code) {
    db.execute(Sql("UPDATE shortlink_events SET code = ? WHERE namespace = ? AND code = ? AND is_former IS NULL",
                   new_code, space_of(key), code_of(key)));
}

void retire_link_events(Connection& db, std::span<const std::string> keys) {
    execute_for_keys(db, Sql("UPDATE shortlink_events SET is_former = 1 WHERE "), keys);
}

void delete_link_events(Connection& db, std::span<const std::string> keys) {
    execute_for_keys(db, Sql("DELETE FROM shortlink_events WHERE "), keys);
}

}  // namespace shortlink
