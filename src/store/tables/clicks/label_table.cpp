#include "store/tables/clicks/label_table.hpp"

#include "core/text/text.hpp"
#include "store/sql/row_inserter.hpp"

namespace shortlink {

void save_click_labels(Connection& db, const std::map<std::uint64_t, std::string>& labels) {
    RowInserter rows(db, concat(db.dialect().insert_ignore(), " INTO shortlink_click_labels (id, labels)"));
    for (const auto& [id, bytes] : labels) {
        rows.add(id, Blob{bytes});
    }
    rows.finish();
}

std::string load_click_labels(Connection& db, std::uint64_t id) {
    Rows rows = db.query(Sql("SELECT labels FROM shortlink_click_labels WHERE id = ?", id));
    return rows.empty() ? std::string() : rows.front().text();
}

void delete_click_labels(Connection& db, std::uint64_t id) {
    db.execute(Sql("DELETE FROM shortlink_click_labels WHERE id = ?", id));
}

}  // namespace shortlink
