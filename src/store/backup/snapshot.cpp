#include "store/backup/snapshot.hpp"

#include <string>
#include <vector>

#include "core/text/text.hpp"
#include "store/migrations/schema.hpp"
#include "store/tables/clicks/stats_head.hpp"
#include "store/tables/log/change_log.hpp"

namespace shortlink {

Refusal check_tables_are_known(Connection& db) {
    const std::int64_t last = db.query(Sql("SELECT MAX(number) FROM shortlink_migrations")).at(0).integer();
    if (last > migrations().back().number) {
        return Problem{Error::conflict,
                       concat("the store has migration ", last, " of a newer ngx_shortlink; ask a node that runs it")};
    }
    return {};
}

Snapshot::Snapshot(std::unique_ptr<Connection> db) : db_(std::move(db)) {
    for (const std::string_view statement : db_->dialect().begin_snapshot()) {
        db_->execute(Sql(statement));
    }
    position_ = read_log_head(*db_).position;
}

Refusal Snapshot::check_is_whole() {
    if (read_stats_head(*db_).folded.conversion != Conversion::done) {
        return Problem{Error::conflict,
                       "the statistics of 1.0.0 are still being migrated; the error log says when that is done"};
    }
    return check_tables_are_known(*db_);
}

void Snapshot::read(const SavedTable& table, const std::function<void(const RawRow&)>& visit) {
    std::vector<std::string> columns;
    for (const SavedTable::Column& column : table.columns) {
        columns.push_back(column.name);
    }
    db_->for_each_row(
        Sql(concat("SELECT ", join(columns, ", "), " FROM ", table.name, db_->dialect().use_primary_key())), visit);
    // MySQL's library can take a broken connection for the end of the rows.
    db_->query(Sql("SELECT 1"));
}

}  // namespace shortlink
