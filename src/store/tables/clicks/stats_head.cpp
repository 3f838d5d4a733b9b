#include "store/tables/clicks/stats_head.hpp"

#include "core/base/crypto.hpp"
#include "core/text/text.hpp"

namespace shortlink {
namespace {

constexpr std::string_view upload_head_columns = "u.position, u.bytes, doubted_until_us, secret";
constexpr std::string_view fold_head_columns = "f.position, f.bytes, version, claimed_us, conversion, converted_to";

UploadHead take_upload_head(Row& row) { return {{row.natural(), row.natural()}, row.precise_time(), row.natural()}; }

FoldHead take_fold_head(Row& row) {
    return {{row.natural(), row.natural()},
            row.natural(),
            row.precise_time(),
            static_cast<Conversion>(row.integer()),
            row.text()};
}

Row select_stats_head(Connection& db, const std::string& select) {
    Rows rows = db.query(Sql(select));
    if (rows.empty()) {
        throw StoreError(StoreError::Kind::no_table, "the head of the statistics is missing, as during a restore");
    }
    return std::move(rows.front());
}

}  // namespace

StatsHead read_stats_head(Connection& db) {
    Row row = select_stats_head(db, concat("SELECT ", upload_head_columns, ", ", fold_head_columns,
                                           " FROM shortlink_upload_head u, shortlink_fold_head f"));
    return {take_upload_head(row), take_fold_head(row)};
}

UploadHead lock_upload_head(Connection& db) {
    Row row = select_stats_head(
        db, concat("SELECT ", upload_head_columns, " FROM shortlink_upload_head u", db.dialect().for_update()));
    return take_upload_head(row);
}

FoldHead lock_fold_head(Connection& db) {
    Row row = select_stats_head(
        db, concat("SELECT ", fold_head_columns, " FROM shortlink_fold_head f", db.dialect().for_update()));
    return take_fold_head(row);
}

void save_upload_head(Connection& db, const UploadHead& head) {
    db.execute(Sql("UPDATE shortlink_upload_head SET position = ?, bytes = ?, doubted_until_us = ? WHERE id = 1",
                   head.position, head.bytes, head.doubted_until));
}

// The version is random, so that a restored store repeats none.
void save_fold_head(Connection& db, const FoldHead& head) {
    db.execute(
        Sql("UPDATE shortlink_fold_head SET position = ?, bytes = ?, version = ?, conversion = ?, converted_to = ?,"
            " claimed_us = CASE WHEN claimed_us = 0 THEN 0 ELSE ? END WHERE id = 1",
            head.position, head.bytes, random_number() >> 1U, static_cast<int>(head.conversion), head.converted_to,
            current_precise_time()));
}

bool change_fold_claim(Connection& db, const FoldHead& seen, PreciseTime claimed_at) {
    return db.execute(Sql("UPDATE shortlink_fold_head SET claimed_us = ? WHERE id = 1 AND claimed_us = ?", claimed_at,
                          seen.claimed_at)) > 0;
}

}  // namespace shortlink
